package simulator_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/simulator"
)

func TestAWriteThatIsNotFullyCheckedGivesAWarning(t *testing.T) {
	var warnings []string
	opened, err := simulator.Backend{}.Open(t.Context(), cluster.Options{API: cluster.V0, Warn: func(message string) { warnings = append(warnings, message) }})
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"Secret", "Pod"} {
		obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": "kiln", "namespace": "default"}}}
		if _, err := opened.Apply(t.Context(), obj); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{`Kubernetes may refuse Pod "kiln": its checks are not modelled for anything but its metadata`}; !slices.Equal(warnings, want) {
		t.Errorf("got %q, want %q", warnings, want)
	}
}
