package apiserver

import (
	"context"
	"fmt"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/olmspec/olmspec/cluster/internal/poll"
	"github.com/olmspec/olmspec/internal/object"
)

// AllowConfig gives ClusterExtensions the field spec.config, or takes it away. Upstream has it in an experimental
// CRD, beside fields for other gates. It is for a cluster that the back end has made.
func AllowConfig(ctx context.Context, config *rest.Config, allowed bool) error {
	client, err := clientset.NewForConfig(config)
	if err != nil {
		return err
	}
	definitions := client.ApiextensionsV1().CustomResourceDefinitions()
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		crd, err := definitions.Get(ctx, object.ClusterExtension.Resource().GroupResource().String(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		fields := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties
		if delete(fields, "config"); allowed {
			fields["config"] = configSchema()
		}
		_, err = definitions.Update(ctx, crd, metav1.UpdateOptions{})
		return err
	})
	if err == nil {
		err = awaitConfig(ctx, config, allowed)
	}
	if err != nil {
		return fmt.Errorf("changing the CRD of ClusterExtensions: %w", err)
	}
	return nil
}

func configSchema() apiextensionsv1.JSONSchemaProps {
	return apiextensionsv1.JSONSchemaProps{
		Type: "object", Required: []string{"configType"},
		Properties: map[string]apiextensionsv1.JSONSchemaProps{
			"configType": {Type: "string", Enum: []apiextensionsv1.JSON{{Raw: []byte(`"Inline"`)}}},
			"inline":     {Type: "object", MinProperties: new(int64(1)), XPreserveUnknownFields: new(true)},
		},
		XValidations: apiextensionsv1.ValidationRules{
			{Rule: "has(self.inline)", Message: "inline is required when configType is Inline, and forbidden otherwise"},
		},
	}
}

// awaitConfig tries a dry run until the new schema is in force. An unknown field makes a bad request, and a known
// one leaves an object that is merely invalid.
func awaitConfig(ctx context.Context, config *rest.Config, allowed bool) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	probe := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"config": map[string]any{}}}}
	probe.SetGroupVersionKind(object.ClusterExtension.GroupVersionKind)
	probe.SetName("olmspec-probe")
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	return poll.Until(ctx, "the new schema", 50*time.Millisecond, time.Minute, func(ctx context.Context) (string, error) {
		_, err := client.Resource(object.ClusterExtension.Resource()).Create(ctx, probe, dryRun)
		switch {
		case !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err):
			return "", err
		case apierrors.IsInvalid(err) != allowed:
			return "the old one is still in force", nil
		default:
			return "", nil
		}
	})
}
