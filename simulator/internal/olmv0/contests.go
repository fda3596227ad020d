package olmv0

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/object"
)

// contest is a Deployment name that an unrelated CSV has too. Upstream lets the two take the Deployment from each
// other for ever, each failing when it loses it. Here both rest as Failed.
//
// Upstream: pkg/controller/install/deployment.go, installDeployments and checkForDeployments.
type contest struct {
	deployment, rival string
}

// noteTakeover is told of each Deployment that csv has written over.
func (t *tenant) noteTakeover(csv *serviceVersion, deployment object.Object) {
	rival := t.activeCSV(csv.Namespace, deployment.GetLabels()[ownerLabel])
	if rival == nil || rival.Name == csv.Name || slices.Contains(t.relatives(csv), rival.Name) {
		return
	}
	t.contests[csv.UID] = append(t.contests[csv.UID], contest{deployment.GetName(), rival.Name})
	t.contests[rival.UID] = append(t.contests[rival.UID], contest{deployment.GetName(), csv.Name})
}

func (t *tenant) isContested(csv *serviceVersion, deployment string) bool {
	return slices.ContainsFunc(t.contests[csv.UID], func(c contest) bool {
		return c.deployment == deployment && wantsItsDeployments(t.activeCSV(csv.Namespace, c.rival))
	})
}

func wantsItsDeployments(csv *serviceVersion) bool {
	if csv == nil {
		return false
	}
	switch csv.Status.Reason {
	case v1alpha1.CSVReasonInstallSuccessful, v1alpha1.CSVReasonComponentUnhealthy, v1alpha1.CSVReasonInstallCheckFailed:
		return true
	default:
		return false
	}
}
