package dump

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
)

const groupOpenShiftConfig = "config.openshift.io"

var reportsVersion = regexp.MustCompile(`/cluster(versions|operators)[/.]`)

// TellsVersion is true of the kinds that OpenShiftVersion reads.
func (d Document) TellsVersion() bool {
	return d.APIVersion == groupOpenShiftConfig+"/v1" && (d.Kind == "ClusterVersion" || d.Kind == "ClusterOperator")
}

// OpenShiftVersion returns the release that OpenShift's ClusterVersion, or its ClusterOperator for OLM, reports, or
// else the one that is known so far. The operator's counts first, since in the middle of an upgrade it says which OLM
// runs. One that does not decode just gives no hint.
func (d Document) OpenShiftVersion(known string) string {
	if !d.TellsVersion() {
		return known
	}
	var reported struct {
		Metadata struct{ Name string }
		Status   struct {
			Desired  struct{ Version string }
			Versions []struct{ Name, Version string }
		}
	}
	if encoded, err := d.JSON(); err != nil || json.Unmarshal(encoded, &reported) != nil {
		return known
	}
	for _, operand := range reported.Status.Versions {
		if reported.Metadata.Name == "operator-lifecycle-manager" && operand.Name == "operator" {
			return operand.Version
		}
	}
	return cmp.Or(known, reported.Status.Desired.Version)
}

var serverVersion = regexp.MustCompile(`server version \(v?(\d+\.\d+\.\d+)`)

// kubernetesVersion reads what OLM noted when it checked a CSV's minKubeVersion, if it did.
func kubernetesVersion(csvs []*v1alpha1.ClusterServiceVersion) string {
	var latest *v1alpha1.ClusterServiceVersion
	var version string
	for _, csv := range csvs {
		for _, requirement := range csv.Status.RequirementStatus {
			match := serverVersion.FindStringSubmatch(requirement.Message)
			if match != nil && (latest == nil || latest.Status.LastUpdateTime.Before(csv.Status.LastUpdateTime)) {
				latest, version = csv, match[1]
			}
		}
	}
	return version
}
