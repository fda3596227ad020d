package olmv0_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/reports"
)

func sharedCatalog(t *testing.T, name string) string {
	t.Helper()
	return filepath.ToSlash(testenv.Shared(t, "catalogs/"+name))
}

func given(path string) string {
	return "Background:\nGiven a catalog \"community\" from \"" + path + "\"\n"
}

const kuadrant = `
Scenario: kuadrant brings in three dependencies
  When I subscribe to "kuadrant-operator" on channel "stable"
  Then the installed bundles are:
    | package            | version |
    | kuadrant-operator  | 0.11.1  |
    | authorino-operator | 0.13.0  |
    | dns-operator       | 0.6.0   |
    | limitador-operator | 0.11.0  |
`

func TestCommunityGraph(t *testing.T) {
	expectPass(t, given(sharedCatalog(t, "community-slim.json.gz"))+kuadrant+`
Scenario: l5 needs a package that the catalog lacks
  When I subscribe to "l5-operator"
  Then resolution fails with "crunchy-postgres-operator"
Scenario: eclipse-che falls far below its head, silently
  When I subscribe to "eclipse-che"
  Then "eclipse-che" is installed at "7.41.2"
  And resolution succeeds
Scenario: oadp never stops upgrading
  When I subscribe to "oadp-operator" on channel "stable"
  Then "oadp-operator" loops through "0.5.6, 0.5.0"`)
}

func TestCommunityInstallModes(t *testing.T) {
	expectPass(t, given(sharedCatalog(t, "community-full.json.gz"))+kuadrant+`
Scenario: eclipse-che cannot watch all namespaces
  When I subscribe to "eclipse-che"
  Then the CSV of "eclipse-che" at "7.41.2" has phase "Failed" with reason "UnsupportedOperatorGroup"
  When the operator group targets its own namespace
  Then "eclipse-che" is installed at "7.41.2"`)
}

// The counts are those of upstream's resolver on the same catalog.
func TestEveryCommunityChannel(t *testing.T) {
	path := sharedCatalog(t, "community-slim.json.gz")
	content, err := new(catalogs.Library).Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	var feature strings.Builder
	for _, pkg := range content.Packages() {
		for _, channel := range pkg.Channels {
			fmt.Fprintf(&feature, "Scenario: %s/%s\nWhen I subscribe to %[1]q on channel %[2]q\nThen resolution succeeds\n", pkg.Name, channel.Name)
			if pkg.Name == "eclipse-che" {
				feature.WriteString("And \"eclipse-che\" is installed at \"7.41.2\"\n")
			} else {
				fmt.Fprintf(&feature, "And %q is at the head of channel %q\n", pkg.Name, channel.Name)
			}
		}
	}
	installs := 0
	var unsatisfiable, looping []string
	for _, scenario := range run(t, given(path)+feature.String()) {
		switch failure := scenario.Failure; {
		case scenario.Status == reports.Passed:
			installs++
		case failure != nil && strings.Contains(failure.Message, "upgrade loop"):
			looping = append(looping, scenario.Name)
		case failure != nil && strings.Contains(fmt.Sprint(failure.Message, failure.Found), "constraints not satisfiable"):
			unsatisfiable = append(unsatisfiable, scenario.Name)
		default:
			t.Errorf("%s: %+v", scenario.Name, failure)
		}
	}
	if installs != 647 {
		t.Errorf("%d channels install, want 647", installs)
	}
	if want := []string{"l5-operator/alpha", "node-healthcheck-operator/alpha", "shipwright-operator/alpha", "special-resource-operator/alpha"}; !slices.Equal(unsatisfiable, want) {
		t.Errorf("unsatisfiable: %v, want %v", unsatisfiable, want)
	}
	if want := []string{"debezium-operator/debezium-2.7.x", "oadp-operator/stable"}; !slices.Equal(looping, want) {
		t.Errorf("looping: %v, want %v", looping, want)
	}
}

func TestCommunityBundleWithRemovedCRDVersion(t *testing.T) {
	bundles := filepath.ToSlash(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"))
	expectPass(t, given(bundles+"/bundles/prometheus")+`
Scenario: prometheus 0.32.0 has v1beta1 CRDs
  Given the operator group targets its own namespace
  When I subscribe to "prometheus" on channel "beta" starting at "0.32.0"
  Then the install plan of "prometheus" has phase "Failed"
  And its message contains "GroupVersionKind apiextensions.k8s.io/v1beta1, Kind=CustomResourceDefinition not found on the cluster"
  And nothing is installed`)
}
