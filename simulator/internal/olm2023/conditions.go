package olm2023

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// The types of condition, on Operators and BundleDeployments.
const (
	typeReady          = "Ready"
	typeResolved       = "Resolved"
	typeInstalled      = "Installed"
	typeHasValidBundle = "HasValidBundle"
)

// reading is a condition's status, reason and message, without its type.
type reading struct {
	status          metav1.ConditionStatus
	reason, message string
}

func holds(reason, message string) reading { return reading{metav1.ConditionTrue, reason, message} }
func fails(reason, message string) reading { return reading{metav1.ConditionFalse, reason, message} }

func installationUnknown(message string) reading {
	return reading{metav1.ConditionUnknown, "InstallationStatusUnknown", message}
}

func (v reading) as(conditionType string, generation int64) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: v.status, Reason: v.reason, Message: v.message, ObservedGeneration: generation}
}

// reportReady writes April's only condition.
//
// Upstream: controllers/operator_controller.go, reconcile.
func reportReady(op *operator, result attempt) {
	var ready reading
	switch result.stoppedAt {
	case checkingSpec:
		ready = fails("InvalidSpec", result.err.Error())
	case resolving:
		ready = fails("ResolutionFailed", result.err.Error())
	case findingBundle:
		ready = fails("BundleLookupFailed", result.err.Error())
	case choosingProvisioner, writingDeployment:
		ready = fails("InstallationFailed", result.err.Error())
	case deployed:
		ready = readinessOf(result.deployment)
	}
	op.Status.Conditions = kube.WithCondition(op.Status.Conditions, ready.as(typeReady, op.Generation))
}

// Upstream: controllers/operator_controller.go, verifyBDStatus.
func readinessOf(deployment *bundleDeployment) reading {
	if deployment.Status.ObservedGeneration != deployment.Generation {
		return installationUnknown(fmt.Sprintf("waiting for BundleDeployment %q status to be updated. BundleDeployment conditions out of date.", deployment.Name))
	}
	conditions := deployment.Status.Conditions
	for _, conditionType := range []string{typeHasValidBundle, typeInstalled} {
		if meta.IsStatusConditionFalse(conditions, conditionType) {
			return fails("InstallationFailed", meta.FindStatusCondition(conditions, conditionType).Message)
		}
	}
	if meta.IsStatusConditionTrue(conditions, typeInstalled) {
		return holds("InstallationSucceeded", "install was successful")
	}
	return installationUnknown("could not determine the state of BundleDeployment " + deployment.Name)
}

// reportResolvedAndInstalled writes October's status. A failed resolution makes Installed unknown, although what
// was installed still runs.
//
// Upstream: internal/controllers/operator_controller.go, reconcile.
func reportResolvedAndInstalled(op *operator, result attempt) {
	resolved := holds("Success", fmt.Sprintf("resolved to %q", result.image))
	var installed reading
	switch result.stoppedAt {
	case checkingSpec:
		resolved = reading{metav1.ConditionUnknown, "ResolutionUnknown", "validation has not been attempted as spec is invalid"}
		installed = installationUnknown("installation has not been attempted as spec is invalid")
	case resolving, findingBundle:
		resolved = fails("ResolutionFailed", result.err.Error())
		installed = installationUnknown("installation has not been attempted as resolution failed")
		if _, conflict := errors.AsType[*resolver.UnsatisfiableError](result.err); conflict {
			installed = installationUnknown("installation has not been attempted as resolution is unsatisfiable")
		}
	case choosingProvisioner, writingDeployment:
		installed = fails("InstallationFailed", result.err.Error())
	case deployed:
		installed = installationOf(result.deployment)
	}
	status := &op.Status
	status.ResolvedBundleResource = result.image
	switch {
	case installed.status == metav1.ConditionTrue:
		status.InstalledBundleResource = result.image
	case result.stoppedAt != choosingProvisioner:
		status.InstalledBundleResource = ""
	}
	status.Conditions = kube.WithCondition(status.Conditions, resolved.as(typeResolved, op.Generation))
	status.Conditions = kube.WithCondition(status.Conditions, installed.as(typeInstalled, op.Generation))
}

// installationOf trusts a stale Installed, and so can name an image that was never unpacked.
//
// Upstream: internal/controllers/operator_controller.go, mapBDStatusToInstalledCondition.
func installationOf(deployment *bundleDeployment) reading {
	switch installed := meta.FindStatusCondition(deployment.Status.Conditions, typeInstalled); {
	case installed == nil:
		return installationUnknown("bundledeployment status is unknown")
	case installed.Status != metav1.ConditionTrue:
		return fails("InstallationFailed", "bundledeployment not ready: "+installed.Message)
	default:
		return holds("Success", fmt.Sprintf("installed from %q", imageOf(deployment)))
	}
}
