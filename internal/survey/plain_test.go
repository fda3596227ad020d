package survey

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

var (
	repository = flag.String("repository", "", "a folder of packages, each a folder of bundles, on which to compare with the plain way")
	oneIn      = flag.Int("one-in", 10, "take only every nth of those packages")
)

// mostForPlain bounds a real package's bundles, as the plain way is quadratic.
const mostForPlain = 15

// compareWithPlainWay takes every start from an empty cluster to its end, in the whole catalog and with nothing shared.
// It returns how many failed and how many it compared.
func compareWithPlainWay(ctx context.Context, t tester, pkg string, worlds ...*World) (failed, compared int) {
	t.Helper()
	results, err := Run(ctx, Options{Worlds: worlds, Packages: []string{pkg}, APIs: bothAPIs, Deep: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		surveyed, played, ofGraph := sets.Set[string]{}, sets.Set[string]{}, sets.Set[string]{}
		for _, f := range r.Findings {
			start := fmt.Sprintf("%s %s %s", f.OLM, f.Channel, f.Bundle)
			if f.NeverRan {
				ofGraph.Insert("never ran")
			} else if !f.Kind.IsDeep() {
				ofGraph.Insert(start)
			} else if f.Bundle != "" {
				for _, mode := range append(f.Modes, "AllNamespaces")[:max(1, len(f.Modes))] {
					surveyed.Insert(fmt.Sprint(start, " ", mode, " stops after ", versionsOf(f.Path())))
				}
			}
		}
		for _, s := range r.scope.packages[0].channels {
			for _, start := range s.starts {
				if start.bundle == nil || ofGraph.Has(fmt.Sprintf("%s %s %s", s.now.API, s.channel, start.bundle.Name)) {
					continue
				}
				failures := playPlainly(ctx, t, s, start.bundle, ofGraph.Has("never ran"))
				played, compared = played.Insert(failures...), compared+1
			}
		}
		surveyed.Delete(slices.DeleteFunc(surveyed.UnsortedList(), func(line string) bool {
			return !slices.ContainsFunc(ofGraph.UnsortedList(), func(start string) bool { return strings.HasPrefix(line, start+" ") })
		})...)
		if diff := cmp.Diff(sets.List(played), sets.List(surveyed)); diff != "" {
			t.Fatalf("%s on %s (-plain +survey):\n%s", pkg, r.World.Platform, diff)
		}
		failed += len(played)
	}
	return failed, compared
}

func playPlainly(ctx context.Context, t tester, s *survey, start *catalogs.Bundle, neverRan bool) (failures []string) {
	request := &whatif.Request{Name: "subject", Package: start.Package, Channels: []string{s.channel}, Asked: true, Version: start.Version}
	modes := install.NewBench(nil).Facts(start).Modes
	if s.now.API == cluster.V1 {
		request.Version, request.Installed = "", &whatif.Installation{Version: start.Version}
	}
	if s.now.API == cluster.V1 || modes == nil {
		modes = []install.Mode{v1alpha1.InstallModeTypeAllNamespaces}
	}
	for _, mode := range modes {
		setup := whatif.Setup{
			API: s.now.API, Platform: s.Platform, Sources: s.now.Catalogs, Requests: []*whatif.Request{request},
			Namespace: install.Namespace, Groups: []*operatorsv1.OperatorGroup{whatif.Group(install.Targets(mode)...)},
		}
		outcomes, err := setup.Play(ctx)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range outcomes {
			path := o.Packages[0].Path
			// A CSV can succeed though its plan fails.
			for _, plan := range object.Those[*v1alpha1.InstallPlan](o.End.Objects) {
				at := slices.IndexFunc(o.Packages[0].Bundles, func(name string) bool { return slices.Contains(plan.Spec.ClusterServiceVersionNames, name) })
				if at >= 0 && whatif.ErrorOf(plan) != "" {
					path = path[:min(at, len(path))]
				}
			}
			if neverRan && s.now.API == cluster.V1 {
				if len(path) > 0 {
					t.Fatalf("%s runs on v1", start.Name)
				}
			} else if len(path) == 0 || versions.Compare(path[len(path)-1], s.head.Version) < 0 {
				failures = append(failures, fmt.Sprintf("%s %s %s %s stops after %v", s.now.API, s.channel, start.Name, mode, path))
			}
		}
	}
	return failures
}

func drawRelease(t *rapid.T) release {
	rarely := func(label string, options ...string) string {
		return rapid.SampledFrom(append(make([]string, 2*len(options)+2), options...)).Draw(t, label)
	}
	r := release{
		channels: rarely("channels", "stable,fast"), skipRange: rarely("skipRange", "<2.0.0", ">=2.0.0 <3.0.0"), modes: rarely("modes", "A", "OS"),
		apis: rarely("apis", "v1 v2", "v2 v1", "v2", "-"), selector: rarely("selector", "other"), image: rarely("image", "same"),
		minKubeVersion: rarely("minKubeVersion", "1.32.0"),
		schema:         rarely("schema", `{"type": "integer"}`, `{"type": "string", "maxLength": 9, "x-kubernetes-validations": [{"rule": "isSemver(self)"}]}`),
	}
	if other := rarely("other", binding("view"), binding("edit"), oldPlugin, monitor); other != "" {
		r.others = []string{other}
	}
	return r
}

func TestGeneratedPackagesEndAsOnThePlainWay(t *testing.T) {
	var failed, compared int
	rapid.Check(t, func(rt *rapid.T) {
		releases := rapid.SliceOfN(rapid.Custom(drawRelease), 3, 4).Draw(rt, "releases")
		for i := range releases {
			if i < 2 {
				releases[i].skipRange = ""
			} else if releases[i-1].channels == "" && releases[i-2].channels != "" {
				releases[i].channels, releases[i-2].channels = "", "" // A channel with a gap has two heads.
			}
		}
		content := loom(rt, releases...)
		if content.Validate() != nil {
			return
		}
		platforms := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"openshift:4.18", "openshift:4.19", "openshift:4.21", "kubernetes:1.34"}), 2, 2, rapid.ID).Draw(rt, "platforms")
		failures, starts := compareWithPlainWay(t.Context(), rt, "loom", worldOf(rt, platforms[0], content), worldOf(rt, platforms[1], content))
		failed, compared = failed+failures, compared+starts
	})
	if t.Logf("%d starts, %d failures", compared, failed); failed == 0 || compared == 0 {
		t.Error("the packages showed nothing")
	}
}

func TestRealPackagesEndAsOnThePlainWay(t *testing.T) {
	root, step := *repository, *oneIn
	if root == "" {
		root, step = filepath.Join(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "bundles"), 1
	}
	folders, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	var packages, failed, compared int
	for i, folder := range folders {
		path := filepath.Join(root, folder.Name())
		if bundles, _ := os.ReadDir(path); i%step != 0 || len(bundles) > mostForPlain {
			continue
		}
		content, err := new(catalogs.Library).Load(path, catalogs.ModeSemver)
		if err != nil || content.Validate() != nil {
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			failures, starts := compareWithPlainWay(t.Context(), t, content.Packages()[0].Name, worldOf(t, "openshift:4.11", content), worldOf(t, "openshift:4.21", content))
			packages, failed, compared = packages+1, failed+failures, compared+starts
		})
	}
	if t.Logf("%d packages, %d starts, %d failures", packages, compared, failed); compared == 0 {
		t.Error("no package could be compared")
	}
}

// drawDependents has kiln need clay at versions that move on, where either may drop an install mode or ask for a newer cluster.
func drawDependents(t *rapid.T) *catalogs.Catalog {
	var rows []catalogs.Row
	for _, pkg := range []string{"kiln", "clay"} {
		for v := 1; v <= 3; v++ {
			row := catalogs.Row{Package: pkg, Version: fmt.Sprint(v, ".0.0"), Provides: pkg + ".example.com/v1/Thing"}
			if v > 1 {
				row.Replaces = fmt.Sprint(v-1, ".0.0")
			}
			if pkg == "kiln" {
				row.Requires = rapid.SampledFrom([]string{"", "clay.example.com/v1/Thing", "clay " + row.Version, "clay <=" + row.Version}).Draw(t, "requires")
			}
			rows = append(rows, row)
		}
	}
	content, err := catalogs.FromRows(rows)
	for _, row := range rows {
		patch := rapid.SampledFrom([]string{"", "", "", "", "spec: {installModes: [{type: OwnNamespace, supported: true}]}", "spec: {minKubeVersion: 1.99.0}"}).Draw(t, "patch")
		if patch != "" && err == nil {
			content, err = content.WithCSVPatch(row.Package, row.Version, []byte(patch))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// A dependency can fail while its dependent goes on, so this compares only which starts meet an error.
func TestDependenciesFailAsOnThePlainWay(t *testing.T) {
	outcomes := sets.Set[bool]{}
	rapid.Check(t, func(rt *rapid.T) {
		content := drawDependents(rt)
		start := rapid.SampledFrom(content.Package("kiln").Bundles).Draw(rt, "start")
		mode := rapid.SampledFrom(install.NewBench(nil).Facts(start).Modes).Draw(rt, "mode")
		results, err := Run(t.Context(), Options{Worlds: []*World{worldOf(rt, "", content)}, Packages: []string{"kiln"}, APIs: bothAPIs[:1], Deep: true})
		if err != nil {
			rt.Fatal(err)
		}
		surveyed := slices.ContainsFunc(results[0].Findings, func(f *Finding) bool { return f.Bundle == start.Name && slices.Contains(f.Modes, string(mode)) })
		ends, err := whatif.Setup{
			API: cluster.V0, Sources: []cluster.Source{{Name: "main", Content: content}}, Namespace: install.Namespace,
			Requests: []*whatif.Request{{Name: "kiln", Package: "kiln", Asked: true, Version: start.Version}},
			Groups:   []*operatorsv1.OperatorGroup{whatif.Group(install.Targets(mode)...)},
		}.Play(t.Context())
		played := slices.ContainsFunc(ends, func(o *whatif.Outcome) bool {
			return slices.ContainsFunc(object.Those[*v1alpha1.ClusterServiceVersion](o.End.Objects), func(csv *v1alpha1.ClusterServiceVersion) bool { return whatif.ErrorOf(csv) != "" })
		})
		if outcomes.Insert(played); err != nil || surveyed != played {
			rt.Fatalf("from %s in %s, the survey fails: %t, and the plain way: %t (%v)", start.Name, mode, surveyed, played, err)
		}
	})
	if len(outcomes) < 2 {
		t.Error("all went the same way")
	}
}
