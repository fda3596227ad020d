package audit

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/testenv"
)

func load(tb testing.TB, path string) *catalogs.Catalog {
	tb.Helper()
	catalog, err := new(catalogs.Library).Load(path, "")
	if err != nil {
		tb.Fatal(err)
	}
	return catalog
}

func expectCounts(t *testing.T, report *Report, key func(*survey.Finding) string, want map[string]int) {
	t.Helper()
	counts := map[string]int{}
	for _, f := range report.result.Findings {
		counts[key(f)]++
	}
	if diff := cmp.Diff(want, counts); diff != "" {
		t.Errorf("findings (-want +found):\n%s", diff)
	}
}

// The counts in these tests are those of upstream's resolver on the same catalogs, except for downgrades and
// ambiguous providers, which were read from the catalogs. The full catalog has the slim one's graph, and install modes.
func TestCommunityCatalog(t *testing.T) {
	for _, name := range []string{"community-slim.json.gz", "community-full.json.gz"} {
		t.Run(name, func(t *testing.T) {
			report := run(t, Options{Catalogs: only(load(t, testenv.Shared(t, "catalogs/"+name)), nil)})
			expectCounts(t, report, func(f *survey.Finding) string {
				if f.Bundle == "" {
					return fmt.Sprintf("%s %s/%s", f.Kind, f.Package, f.Channel)
				}
				return string(f.Kind)
			}, map[string]int{
				"uninstallable l5-operator/alpha": 1, "uninstallable node-healthcheck-operator/alpha": 1,
				"uninstallable shipwright-operator/alpha": 1, "uninstallable special-resource-operator/alpha": 1,
				"loop debezium-operator/debezium-2.7.x": 1, "loop oadp-operator/stable": 1,
				"installs-below-head eclipse-che/stable": 1,
				"uninstallable":                          102, "stranded": 5, "loop": 17, "ambiguous-provider": 2,
			})
			expectScenarios(t, report)
		})
	}
}

func TestCommunitySwap(t *testing.T) {
	tree := func(version string) *catalogs.Catalog {
		return load(t, filepath.Join(testenv.SharedTree(t, "catalogs/community-"+version+".tar.gz"), version))
	}
	report := run(t, Options{Catalogs: only(tree("v4.22"), tree("v4.21"))})
	expectCounts(t, report, func(f *survey.Finding) string { return string(f.Kind) + " " + f.Package }, map[string]int{
		"stranded clusterpulse": 4, "stranded kubernaut-operator": 3, "stranded apicurio-registry-3": 2, "stranded konflux-operator": 1,
		"dropped opendatahub-operator": 64, "dropped kube-green": 10, "dropped visionone-containersecurity": 9, "dropped slurm-operator": 6,
		"downgrade aws-neuron-operator": 8,
	})
	expectScenarios(t, report)
}

// BenchmarkCommunity reads and audits the community catalog's graph, and ten renamed copies of it in one catalog.
func BenchmarkCommunity(b *testing.B) {
	community := load(b, testenv.Shared(b, "catalogs/community-slim.json.gz"))
	for _, copies := range []int{1, 10} {
		var text []byte
		for i := range copies {
			text = append(text, renamed(community, i)...)
		}
		b.Run(fmt.Sprintf("x%d", copies), func(b *testing.B) {
			for b.Loop() {
				catalog, err := catalogs.FromContent(text)
				if err != nil {
					b.Fatal(err)
				}
				if report := run(b, Options{Catalogs: only(catalog, nil)}); len(report.result.Findings) != 133*copies {
					b.Fatal(report.summary())
				}
			}
		})
	}
}

// renamed writes a catalog with a prefix on every package, channel, bundle and API group.
func renamed(catalog *catalogs.Catalog, number int) string {
	prefix := fmt.Sprintf("c%d-", number)
	var pairs []string
	for _, field := range []string{"package", "packageName", "name", "defaultChannel", "replaces", "group"} {
		pairs = append(pairs, `"`+field+`":"`, `"`+field+`":"`+prefix)
	}
	text := strings.NewReplacer(pairs...).Replace(scenariotext.Content(catalog))
	return regexp.MustCompile(`"skips":\[[^\]]*`).ReplaceAllStringFunc(text, func(list string) string {
		return strings.NewReplacer(`["`, `["`+prefix, `,"`, `,"`+prefix).Replace(list)
	})
}
