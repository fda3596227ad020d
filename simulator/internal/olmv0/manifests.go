package olmv0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
)

// handling is what OLM does with one of a bundle's manifests beyond its CSV and v1 CRDs.
type handling int

const (
	unsupported handling = iota
	// asCoreKind manifests are created in the current version of their kind, whatever apiVersion they have.
	asCoreKind
	asOwnedCoreKind
	// asWritten manifests need the cluster to serve their apiVersion.
	asWritten
)

// Upstream: pkg/controller/operators/catalog/supportedresources.go, isSupported.
func handlingOf(kind string) handling {
	switch kind {
	case "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "ServiceAccount":
		return asCoreKind
	case "ConfigMap", "Secret", "Service":
		return asOwnedCoreKind
	case "ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin", "ConsoleQuickStart", "ConsoleYAMLSample", "CustomResourceDefinition",
		"NetworkPolicy", "PodDisruptionBudget", "PriorityClass", "PrometheusRule", "ServiceMonitor", "VerticalPodAutoscaler":
		return asWritten
	default:
		return unsupported
	}
}

// Upstream: pkg/controller/operators/catalog/operator.go, apiresourceFromGVK.
func (o *OLM) checkManifest(manifest *unstructured.Unstructured) error {
	gvk := manifest.GroupVersionKind()
	switch how := handlingOf(gvk.Kind); {
	case how == unsupported:
		return v1alpha1.ErrInvalidInstallPlan
	case how != asWritten || o.Server.Serves(gvk):
		return nil
	default:
		return fmt.Errorf("api-server resource not found installing %s %s: GroupVersionKind %s not found on the cluster. %s", gvk.Kind, manifest.GetName(), gvk,
			"This API may have been deprecated and removed, see https://kubernetes.io/docs/reference/using-api/deprecation-guide/ for more information.")
	}
}

// fromManifest edits a manifest that checkManifest has passed into the object to write.
//
// Upstream: pkg/controller/operators/catalog/operator.go, ExecutePlan.
func (o *OLM) fromManifest(manifest *unstructured.Unstructured, csv *serviceVersion) (object.Object, error) {
	how, typed := handlingOf(manifest.GetKind()), object.Typed
	if how != asWritten {
		typed = object.TypedInAnyCase
		known := object.KnownKinds()
		core := known[slices.IndexFunc(known, func(kind object.Kind) bool { return kind.Kind == manifest.GetKind() })]
		manifest.SetGroupVersionKind(core.GroupVersionKind)
	}
	kind, err := o.Server.Kind(manifest.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	if manifest, err = o.Server.InStoredVersion(manifest); err != nil {
		return nil, err
	}
	manifest.SetNamespace(kind.Ref(csv.Namespace, "").Namespace)
	owned := how != asCoreKind && csv.Name != "" // A step of a plan that was found may name no CSV.
	if owned && kind.Namespaced {
		manifest.SetOwnerReferences(append(manifest.GetOwnerReferences(), ownerReference(csv)))
	} else if owned {
		manifest.SetLabels(labels.Merge(manifest.GetLabels(), ownerLabels(csv)))
	}
	obj, err := typed(manifest)
	if err != nil {
		return nil, fmt.Errorf("error parsing step manifest: %s: %w", manifest.GetName(), err)
	}
	return obj, nil
}

// ownerError is the failure of a step whose object names a CSV as its owner that does not exist.
func ownerError(obj object.Object, err error) error {
	noun := "unstructured object:"
	switch kind := object.KindOf(obj).Kind; kind {
	case "Secret", "Role", "RoleBinding":
		noun = strings.ToLower(kind)
	case "Service", "ConfigMap":
		noun = strings.ToLower(kind) + ":"
	case "ServiceAccount":
		noun = "service account:"
	}
	return fmt.Errorf("error generating ownerrefs for %s %s: %w", noun, obj.GetName(), err)
}
