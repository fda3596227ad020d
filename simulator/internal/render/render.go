// Package render turns a registry+v1 bundle into the objects that operator-controller installs for it, for an
// operator that watches all namespaces. Upstream files are those of operator-controller v1.11.0.
package render

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// Objects renders a bundle, unchecked. The caller may set the objects' top-level fields and metadata; the maps
// and slices in them are shared with the bundle.
//
// Upstream: internal/operator-controller/rukpak/render/render.go, Render.
func Objects(bundle *catalogs.Manifests, namespace string) []object.Object {
	csv := bundle.CSV
	objects := access(csv, namespace)
	for _, crd := range bundle.CRDs {
		objects = append(objects, withConversion(object.ShallowCopy(crd), csv, namespace))
	}
	for _, other := range bundle.Others {
		other = other.DeepCopy()
		if namespaced, _ := scopeOf(other.GetKind()); namespaced {
			other.SetNamespace(namespace)
		}
		objects = append(objects, other)
	}
	for _, spec := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		operator := deployment(csv, spec, namespace)
		objects = append(objects, operator)
		objects = append(objects, serveWebhooks(operator, csv.Spec.WebhookDefinitions)...)
	}
	return objects
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleCSVDeploymentGenerator.
func deployment(csv *v1alpha1.ClusterServiceVersion, spec v1alpha1.StrategyDeploymentSpec, namespace string) *appsv1.Deployment {
	annotations := labels.Merge(csv.Annotations, spec.Spec.Template.Annotations)
	annotations["olm.targetNamespaces"] = ""
	annotations["olm.operatorNamespace"] = namespace
	spec.Spec.Template.Annotations = annotations
	spec.Spec.RevisionHistoryLimit = new(int32(1))
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Namespace: namespace, Labels: spec.Label},
		Spec:       spec.Spec,
	}
}

// scopeOf says whether a bundle's manifest of some kind goes into the install namespace, and whether a bundle may
// hold that kind at all.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleAdditionalResourcesGenerator.
func scopeOf(kind string) (namespaced, supported bool) {
	switch kind {
	case "ConfigMap", "NetworkPolicy", "PodDisruptionBudget", "PodMonitor", "PrometheusRule", "Role", "RoleBinding",
		"Secret", "Service", "ServiceAccount", "ServiceMonitor":
		return true, true
	case "ClusterRole", "ClusterRoleBinding", "ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin", "ConsoleQuickStart",
		"ConsoleYAMLSample", "CustomResourceDefinition", "PriorityClass", "VerticalPodAutoscaler":
		return false, true
	default:
		return false, false
	}
}

// suffixed joins the two with a hyphen, and shortens base where they pass the length of a DNS label. Like
// upstream, it does not count the hyphen in deciding that.
//
// Upstream: internal/operator-controller/rukpak/util/util.go, ObjectNameForBaseAndSuffix.
func suffixed(base, suffix string) string {
	const limit = 63
	if len(base)+len(suffix) > limit {
		base = base[:limit-len(suffix)-1]
	}
	return base + "-" + suffix
}
