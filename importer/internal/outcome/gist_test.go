package outcome

import (
	"slices"
	"testing"
)

func TestAnotherRequirementIsAnotherFailure(t *testing.T) {
	const needs, exists = "bundle app.v1 requires an operator ", "subscription app exists"
	var seen [][]string
	for _, requirement := range []string{
		"with package: db and with version in range: >=1.0.0 <2.0.0",
		"with package: db and with version in range: >=1.0.0",
		"with package: queue and with version in range: >=1.0.0",
		"providing an API with group: example.com, version: v1, kind: Table",
		"providing an API with group: example.com, version: v1, kind: Index",
	} {
		points := gist(needs + requirement + ", " + exists)
		if reordered := gist(exists + ", " + needs + requirement); !slices.Equal(points, reordered) {
			t.Errorf("the order matters: %q and %q", points, reordered)
		}
		if slices.ContainsFunc(seen, func(other []string) bool { return slices.Equal(other, points) }) {
			t.Errorf("%q is taken for another requirement", requirement)
		}
		seen = append(seen, points)
	}
}
