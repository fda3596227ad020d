package steps

import (
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// OLM has a closed set of words for each of these. Another word is a fault of the scenario, which linting finds.

func checkPlanPhase(phase string) error {
	return checkWord("install plan phase", phase, v1alpha1.InstallPlanPhasePlanning, v1alpha1.InstallPlanPhaseRequiresApproval,
		v1alpha1.InstallPlanPhaseInstalling, v1alpha1.InstallPlanPhaseComplete, v1alpha1.InstallPlanPhaseFailed)
}

func checkCSVPhase(phase string) error {
	return checkWord("CSV phase", phase, v1alpha1.CSVPhasePending, v1alpha1.CSVPhaseInstallReady, v1alpha1.CSVPhaseInstalling,
		v1alpha1.CSVPhaseSucceeded, v1alpha1.CSVPhaseFailed, v1alpha1.CSVPhaseUnknown, v1alpha1.CSVPhaseReplacing, v1alpha1.CSVPhaseDeleting)
}

func checkSubscriptionState(state string) error {
	if state == v1alpha1.SubscriptionStateNone {
		return nil
	}
	return checkWord("Subscription state", state, v1alpha1.SubscriptionStateAtLatest, v1alpha1.SubscriptionStateUpgradeAvailable,
		v1alpha1.SubscriptionStateUpgradePending, v1alpha1.SubscriptionStateFailed)
}

func checkPolicy(policy string) error {
	return checkWord("policy", policy, ocv1.UpgradeConstraintPolicyCatalogProvided, ocv1.UpgradeConstraintPolicySelfCertified)
}

func checkWord[S ~string](what, word string, known ...S) error {
	_, err := suggest.Pick(what, word, known)
	return err
}

// checkConditionType refuses a type that the kind never has. Where not all its types are known, it refuses only a typo.
func checkConditionType(kind object.Kind, conditionType string) error {
	if kind == object.ClusterServiceVersion {
		return fmt.Errorf("a %s has a phase and no conditions", kind.Kind)
	}
	known, closed := conditionTypes(kind)
	if slices.Contains(known, conditionType) {
		return nil
	}
	if closed || slices.ContainsFunc(known, func(name string) bool { return suggest.Distance(conditionType, name) <= 2 }) {
		return fmt.Errorf("no %s has a condition %q%s", kind.Kind, conditionType, suggest.Hint(conditionType, known))
	}
	return nil
}

func conditionTypes(kind object.Kind) (known []string, closed bool) {
	deprecations := []string{ocv1.TypeDeprecated, ocv1.TypePackageDeprecated, ocv1.TypeChannelDeprecated, ocv1.TypeBundleDeprecated}
	switch kind {
	case object.Subscription:
		return append([]string{
			"ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed", "InstallPlanPending", "InstallPlanFailed", "InstallPlanMissing",
			"CatalogSourcesUnhealthy",
		}, deprecations...), true
	case object.InstallPlan:
		return []string{"Installed", "Resolved"}, true
	case object.ClusterExtension, object.Operator:
		// One set, so that a scenario can say what a generation of extensions has dropped.
		return append([]string{"Installed", "Progressing", "Available", "Resolved", "Ready"}, deprecations...), true
	case object.ClusterCatalog:
		return []string{"Serving", "Progressing"}, true
	case object.BundleDeployment:
		return []string{"HasValidBundle", "Installed"}, false
	case object.OperatorGroup:
		return []string{"MultipleOperatorGroup", "OperatorGroupServiceAccount"}, false
	case object.OperatorCondition:
		return []string{"Upgradeable"}, false
	case object.Deployment:
		return []string{"Available", "Progressing", "ReplicaFailure"}, false
	case object.CustomResourceDefinition:
		return []string{"Established", "NamesAccepted", "Terminating"}, false
	}
	return nil, false
}
