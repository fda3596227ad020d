package object

import (
	"encoding/json"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"
)

// PropertiesAnnotation holds, on a CSV that OLM created, the properties of its bundle.
const PropertiesAnnotation = "operatorframework.io/properties"

// BlocksOnFailure is true of a CSV's admission webhook that refuses requests while nothing answers for it.
func BlocksOnFailure(webhook v1alpha1.WebhookDescription) bool {
	return webhook.Type != v1alpha1.ConversionWebhook && ptr.Deref(webhook.FailurePolicy, admissionv1.Fail) == admissionv1.Fail
}

// WatchedBy returns the namespace that an extension's spec.config names, or nothing.
func WatchedBy(ext *ocv1.ClusterExtension) string {
	var config struct {
		WatchNamespace string `json:"watchNamespace"`
	}
	if ext.Spec.Config != nil && ext.Spec.Config.Inline != nil {
		_ = json.Unmarshal(ext.Spec.Config.Inline.Raw, &config) // OLM reports one that is malformed.
	}
	return config.WatchNamespace
}
