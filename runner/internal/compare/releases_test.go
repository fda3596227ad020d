package compare

import (
	"slices"
	"strings"
	"testing"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
)

func TestOnlyAKnownEarlierReleaseIsExcusedAndOnlyForWhatChanged(t *testing.T) {
	const today, before = "Desired state reached", "desired state reached"
	for _, c := range []struct {
		version, simulated, found string
		agree                     bool
	}{
		{"1.5.1", today, before, true},
		{"v1.5.1", today, before, true},
		{"1.5.1", today, "anything else", false},
		{"1.5.1", before, before, false},
		{"1.6.0", today, before, false},
		{"1.11.0", today, before, false},
		{"1.12.0", today, before, false},
		{"1.12.0", today, today, true},
		{"", today, before, false},
		{"1.5.1", `validating upgrade for CRD "a": v1: ^.a.items.b: type: x`, `validating upgrade for CRD "a": v1: ^.a[*].b: type: x`, true},
		{"1.5.1", `improper constraint: "1.*]"`, "improper constraint: 1.*]", true},
		{"snapshot", today, before, false},
		{"1.8.0", `unsupported resource "a" with kind "Pod"`, "bundle contains unsupported resource: Name: a, Kind: Pod", true},
		{"1.8.0", `unsupported resource "a" with kind "Pod"`, "bundle contains unsupported resource: Name: b, Kind: Pod", false},
	} {
		if agree(c.version, c.simulated, c.found) != c.agree {
			t.Errorf("%+v", c)
		}
	}
}

func agree(version, simulated, found string) bool {
	return slices.Equal(Release{cluster.V1, version}.Lines([]Fact{{Claim: "c", Message: simulated}}, []Fact{{Claim: "c", Message: found}}))
}

func TestCRDFindingsAreComparedInAnyOrder(t *testing.T) {
	const (
		start    = `validating upgrade for CRD "a": `
		required = "v1: ^.spec: required: new required fields: [size]"
		summed   = "v1: ^.spec.size: unhandled: unhandled changes found (Format int32 -> int64)"
		diffed   = "v1: ^.spec.size: unhandled: unhandled changes found :\n  &v1.JSONSchemaProps{\n- \tFormat: int32,\n+ \tFormat: int64,\n  }\n"
	)
	for _, c := range []struct {
		version, found string
		agree          bool
	}{
		{"1.11.0", start + summed + "\n" + required, true},
		{"1.11.0", start + diffed + "\n" + required, false},
		{"1.5.1", start + diffed + "\n" + required, true},
		{"1.5.1", start + diffed, false},
		{"1.5.1", start + strings.Replace(diffed, "size", "shape", 1) + "\n" + required, false},
		{"1.5.1", start + diffed + "\n\n... [message truncated]", true},
		{"1.5.1", "another failure\n\n... [message truncated]", false},
	} {
		if agree(c.version, start+required+"\n"+summed, c.found) != c.agree {
			t.Errorf("%+v", c)
		}
	}
}

func TestWebhooksAreAnObstacleOnlyBeforeTheyWereSupported(t *testing.T) {
	refused := &ocv1.ClusterExtension{}
	refused.Status.Conditions = []metav1.Condition{{Type: ocv1.TypeProgressing, Message: "error for resolved bundle: unsupported bundle: webhookDefinitions are not supported"}}
	for version, want := range map[string]bool{"1.5.1": true, "1.6.0": false, "": false} {
		reason := Release{cluster.V1, version}.Obstacle(nil, []cluster.Change{{After: refused}, {Before: refused}})
		if strings.Contains(reason, "has webhooks") != want {
			t.Errorf("%q: %q", version, reason)
		}
	}
}
