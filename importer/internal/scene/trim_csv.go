package scene

import (
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

func trimCSV(csv *v1alpha1.ClusterServiceVersion, subs []*v1alpha1.Subscription) *v1alpha1.ClusterServiceVersion {
	trimmed := &v1alpha1.ClusterServiceVersion{
		ObjectMeta: trimMeta(csv, olmv0.PropertiesAnnotation, operatorsv1.OperatorGroupAnnotationKey,
			operatorsv1.OperatorGroupNamespaceAnnotationKey, operatorsv1.OperatorGroupTargetsAnnotationKey),
		Spec:   v1alpha1.ClusterServiceVersionSpec{Version: csv.Spec.Version, Replaces: csv.Spec.Replaces, InstallModes: csv.Spec.InstallModes},
		Status: steadyStatus(csv.Status),
	}
	for _, sub := range subs {
		// Older releases of OLM record the package nowhere but in the Subscription.
		if sub.Status.InstalledCSV == csv.Name && cluster.BundleOf(trimmed).Package != sub.Spec.Package {
			metav1.SetMetaDataAnnotation(&trimmed.ObjectMeta, cluster.PackageAnnotation, sub.Spec.Package)
		}
	}
	spec, crds, services := &trimmed.Spec, csv.Spec.CustomResourceDefinitions, csv.Spec.APIServiceDefinitions
	spec.CustomResourceDefinitions = v1alpha1.CustomResourceDefinitions{Owned: trimCRDs(crds.Owned), Required: trimCRDs(crds.Required)}
	spec.APIServiceDefinitions = v1alpha1.APIServiceDefinitions{Owned: trimServices(services.Owned), Required: trimServices(services.Required)}
	spec.InstallStrategy.StrategyName = csv.Spec.InstallStrategy.StrategyName
	strategy, found := &spec.InstallStrategy.StrategySpec, csv.Spec.InstallStrategy.StrategySpec
	for _, deployment := range found.DeploymentSpecs {
		strategy.DeploymentSpecs = append(strategy.DeploymentSpecs, standIn(deployment, trimmed.Status.Reason != v1alpha1.CSVReasonInstallCheckFailed))
	}
	if _, works := cluster.InstalledBy(trimmed); !works {
		// Any of these may be what it is waiting for.
		strategy.Permissions, strategy.ClusterPermissions = found.Permissions, found.ClusterPermissions
		spec.MinKubeVersion, spec.NativeAPIs, spec.WebhookDefinitions = csv.Spec.MinKubeVersion, csv.Spec.NativeAPIs, csv.Spec.WebhookDefinitions
	}
	return trimmed
}

// steadyStatus reads a CSV as Failed if it was caught between two attempts at an install that keeps failing.
func steadyStatus(status v1alpha1.ClusterServiceVersionStatus) v1alpha1.ClusterServiceVersionStatus {
	steady := v1alpha1.ClusterServiceVersionStatus{Phase: status.Phase, Reason: status.Reason, Message: status.Message}
	if status.Phase == v1alpha1.CSVPhaseSucceeded {
		steady.Message = ""
	}
	for _, requirement := range status.RequirementStatus {
		if requirement.Status != v1alpha1.RequirementStatusReasonPresent {
			requirement.UUID, requirement.Dependents = "", nil
			steady.RequirementStatus = append(steady.RequirementStatus, requirement)
		}
	}
	if !isRetrying(status.Phase, status.Reason) {
		return steady
	}
	for _, earlier := range slices.Backward(status.Conditions) {
		if !isRetrying(earlier.Phase, earlier.Reason) {
			if earlier.Phase == v1alpha1.CSVPhaseFailed {
				steady.Phase, steady.Reason, steady.Message = earlier.Phase, earlier.Reason, earlier.Message
			}
			break
		}
	}
	return steady
}

func isRetrying(phase v1alpha1.ClusterServiceVersionPhase, reason v1alpha1.ConditionReason) bool {
	return phase == v1alpha1.CSVPhaseInstallReady || phase == v1alpha1.CSVPhaseInstalling ||
		phase == v1alpha1.CSVPhasePending && reason == v1alpha1.CSVReasonNeedsReinstall
}

// standIn keeps a Deployment's name and selector, which its successor has to fit.
func standIn(found v1alpha1.StrategyDeploymentSpec, becomesReady bool) v1alpha1.StrategyDeploymentSpec {
	deployment := v1alpha1.StrategyDeploymentSpec{Name: found.Name}
	template := &deployment.Spec.Template
	deployment.Spec.Selector, template.Labels = found.Spec.Selector, found.Spec.Template.Labels
	template.Spec.Containers = []corev1.Container{{Name: "operator", Image: catalogs.OperatorImage}}
	if !becomesReady {
		template.Annotations = map[string]string{catalogs.NeverReadyAnnotation: "true"}
	}
	return deployment
}

func trimCRDs(crds []v1alpha1.CRDDescription) []v1alpha1.CRDDescription {
	var trimmed []v1alpha1.CRDDescription
	for _, crd := range crds {
		trimmed = append(trimmed, v1alpha1.CRDDescription{Name: crd.Name, Version: crd.Version, Kind: crd.Kind})
	}
	return trimmed
}

func trimServices(services []v1alpha1.APIServiceDescription) []v1alpha1.APIServiceDescription {
	var trimmed []v1alpha1.APIServiceDescription
	for _, s := range services {
		trimmed = append(trimmed, v1alpha1.APIServiceDescription{Name: s.Name, Group: s.Group, Version: s.Version, Kind: s.Kind, DeploymentName: s.DeploymentName})
	}
	return trimmed
}
