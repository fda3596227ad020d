// Package render turns a registry+v1 bundle into the objects that operator-controller installs for it. Upstream
// files are those of operator-controller v1.11.0.
package render

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/podconfig"
)

// Options say where an operator goes, and how it is configured.
type Options struct {
	Namespace string
	// Watched is the one namespace that the operator watches. Empty stands for all.
	Watched    string
	Deployment *v1alpha1.SubscriptionConfig
}

// Objects renders a bundle, unchecked. The caller may set the objects' top-level fields and metadata; the maps
// and slices in them are shared with the bundle.
//
// Upstream: internal/operator-controller/rukpak/render/render.go, Render.
func Objects(bundle *catalogs.Manifests, options Options) []object.Object {
	csv, namespace := bundle.CSV, options.Namespace
	objects := access(csv, options)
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
		operator := deployment(csv, spec, options)
		objects = append(objects, operator)
		objects = append(objects, serveWebhooks(operator, csv.Spec.WebhookDefinitions, options.Watched)...)
		if options.Deployment != nil {
			configure(operator, *options.Deployment)
		}
	}
	return objects
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleCSVDeploymentGenerator.
func deployment(csv *v1alpha1.ClusterServiceVersion, spec v1alpha1.StrategyDeploymentSpec, options Options) *appsv1.Deployment {
	annotations := labels.Merge(csv.Annotations, spec.Spec.Template.Annotations)
	annotations["olm.targetNamespaces"] = options.Watched
	annotations["olm.operatorNamespace"] = options.Namespace
	spec.Spec.Template.Annotations = annotations
	spec.Spec.RevisionHistoryLimit = new(int32(1))
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Namespace: options.Namespace, Labels: spec.Label},
		Spec:       spec.Spec,
	}
}

// configure differs from OLM v0's in taking a part of an affinity that has only empty lists for an empty part.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go, applyCustomConfigToDeployment.
func configure(operator *appsv1.Deployment, config v1alpha1.SubscriptionConfig) {
	if config.Affinity = config.Affinity.DeepCopy(); config.Affinity != nil {
		if node := config.Affinity.NodeAffinity; node != nil && node.RequiredDuringSchedulingIgnoredDuringExecution.Size()+len(node.PreferredDuringSchedulingIgnoredDuringExecution) == 0 {
			*node = corev1.NodeAffinity{}
		}
		if pod := config.Affinity.PodAffinity; pod != nil && pod.Size() == 0 {
			*pod = corev1.PodAffinity{}
		}
		if pod := config.Affinity.PodAntiAffinity; pod != nil && pod.Size() == 0 {
			*pod = corev1.PodAntiAffinity{}
		}
	}
	operator.Spec.Template.Spec.Containers = slices.Clone(operator.Spec.Template.Spec.Containers)
	podconfig.Apply(operator, &config, podconfig.Kept)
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
