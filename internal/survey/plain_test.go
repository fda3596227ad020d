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
	if *repository == "" {
		t.Skip("it needs -repository")
	}
	folders, err := os.ReadDir(*repository)
	if err != nil {
		t.Fatal(err)
	}
	var packages, failed, compared int
	for i, folder := range folders {
		path := filepath.Join(*repository, folder.Name())
		if bundles, _ := os.ReadDir(path); i%*oneIn != 0 || len(bundles) > mostForPlain {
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
	t.Logf("%d packages, %d starts, %d failures", packages, compared, failed)
}
