package kind

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/pods"
	"github.com/olmspec/olmspec/internal/testenv"
)

func TestTheDefaultPlanIsWhatIsPublished(t *testing.T) {
	const v0 = "https://github.com/operator-framework/operator-lifecycle-manager/releases/download/v0.46.0/"
	want := []string{
		"node image: kindest/node:v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5",
		"OLM v0 manifests: " + v0 + "crds.yaml, " + v0 + "olm.yaml",
		"olm image: as in the manifests",
		"opm image: quay.io/operator-framework/opm:v1.73.0",
		"OLM v1 manifests: https://github.com/operator-framework/operator-controller/releases/download/v1.11.0/operator-controller.yaml",
		"operator-controller image: as in the manifests",
		"catalogd image: as in the manifests",
	}
	if diff := cmp.Diff(want, Config{}.Plan()); diff != "" {
		t.Error(diff)
	}
}

func TestTheDefaultsAreTheReleasesThatAreModelled(t *testing.T) {
	for _, pin := range []struct{ module, requirement string }{
		{"hack/tools/olmv0", "operator-lifecycle-manager v" + v0Version},
		{"hack/tools/olmv0", "operator-registry v" + pods.VersionOf(pods.OPMImage)},
		{".", "operator-controller v" + v1Version},
	} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(t), pin.module, "go.mod"))
		if err != nil || !strings.Contains(string(text), pin.requirement) {
			t.Errorf("the module in %s does not require %s (%v)", pin.module, pin.requirement, err)
		}
	}
}

func TestVersionFollowsTheOverrides(t *testing.T) {
	manifest := filepath.Join(t.TempDir(), "olm.yaml")
	deployment := `{apiVersion: apps/v1, kind: Deployment, metadata: {name: d},
  spec: {template: {spec: {containers: [{command: [/operator-controller], image: "oc:v1.9.0"}]}}}}`
	if err := os.WriteFile(manifest, []byte(deployment), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{}, "1.11.0"},
		{Config{OperatorControllerImage: "localhost:5000/oc:v1.7.2"}, "1.7.2"},
		{Config{OperatorControllerImage: "oc:dev"}, ""},
		{Config{V1Manifests: []string{manifest}}, "1.9.0"},
		{Config{V1Manifests: []string{manifest}, OperatorControllerImage: "oc:dev"}, ""},
	} {
		if got, err := New(c.config).OLMVersion(t.Context(), cluster.V1); got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v; want %q", c.config, got, err, c.want)
		}
	}
}

func TestOnlyLinuxSharesAFolderWithTheNode(t *testing.T) {
	for system, want := range map[string]int{"linux": 1, "darwin": 0, "windows": 0} {
		if got := len(clusterConfig("image", "/shared", system).Nodes[0].ExtraMounts); got != want {
			t.Errorf("%s: %d mounts, want %d", system, got, want)
		}
	}
}
