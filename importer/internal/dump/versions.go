package dump

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
)

const groupOpenShiftConfig = "config.openshift.io"

var reportsVersion = regexp.MustCompile(`/cluster(versions|operators)[/.]`)

// takeVersion notes the release that OpenShift's ClusterVersion, or its ClusterOperator for OLM, reports. The
// operator's counts first, since in the middle of an upgrade it says which OLM runs. One that does not decode just
// gives no hint.
func (r *reader) takeVersion(d document) {
	var reported struct {
		Metadata struct{ Name string }
		Status   struct {
			Desired  struct{ Version string }
			Versions []struct{ Name, Version string }
		}
	}
	if encoded, err := d.asJSON(); err != nil || json.Unmarshal(encoded, &reported) != nil {
		return
	}
	r.openShift = cmp.Or(r.openShift, reported.Status.Desired.Version)
	for _, operand := range reported.Status.Versions {
		if reported.Metadata.Name == "operator-lifecycle-manager" && operand.Name == "operator" {
			r.openShift = operand.Version
		}
	}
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
