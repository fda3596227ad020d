package survey

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

func deep(t *testing.T, apis []cluster.API, worlds ...*World) []*Result {
	t.Helper()
	results, err := Run(t.Context(), Options{Worlds: worlds, APIs: apis, Deep: true})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// expectCauses compares lines such as "v0 upgrade-fails [1.0.0] loom.v2.0.0 spec.installModes", with the starts and the culprit.
func expectCauses(t *testing.T, r *Result, want ...string) {
	t.Helper()
	var found []string
	for _, cause := range Causes(r.Findings) {
		f := cause[0]
		found = append(found, strings.TrimSpace(fmt.Sprint(f.OLM, " ", f.Kind, " ", startsOf(cause), " ", f.Culprit.Bundle, " ", f.Culprit.Field)))
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Errorf("causes on %s (-want +found):\n%s", r.World.Platform, diff)
		for _, f := range r.Findings {
			t.Log(f.Identity, f.Why)
		}
	}
}

// expectScenarios has the runner confirm each cause.
func expectScenarios(t *testing.T, r *Result) {
	t.Helper()
	notes, err := WriteFeatures(t.Context(), t.TempDir(), r.Findings, func(int, int) {})
	if err != nil || len(notes) != 1 {
		t.Errorf("not every finding got its scenario: %v %q", err, notes)
	}
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		releases []release
		want     []string
		says     string
	}{
		"a sound package has none": {releases: []release{{modes: "AOSM"}, {modes: "AOSM", apis: "v1 v2"}}},
		"an install mode is dropped": {
			releases: []release{{modes: "AOSM"}, {modes: "A"}}, says: "install modes: MultiNamespace, OwnNamespace and SingleNamespace",
			want: []string{"v0 upgrade-fails [1.0.0] loom.v2.0.0 spec.installModes"},
		},
		"a stored version is carried past a release that no longer stores it": {
			releases: []release{{apis: "v1"}, {apis: "v1 v2"}, {apis: "v1 v2"}, {apis: "v2"}}, says: "path: 1.0.0 -> 2.0.0 -> 3.0.0",
			want: []string{"v0 upgrade-fails [1.0.0] loom.v4.0.0 spec.versions", "v1 upgrade-fails [1.0.0] loom.v4.0.0 spec.versions"},
		},
		"an object is left behind on v0, and comes back changed": {
			releases: []release{{others: []string{binding("view")}}, {}, {}, {others: []string{binding("edit")}}}, says: "because of ClusterRoleBinding loom",
			want: []string{"v0 upgrade-fails [1.0.0] loom.v4.0.0 roleRef"},
		},
		"a selector changes": {
			releases: []release{{}, {}, {selector: "other"}}, says: "field is immutable",
			want: []string{
				"v0 upgrade-fails [1.0.0 2.0.0] loom.v3.0.0 spec.install.spec.deployments.0.spec.selector",
				"v1 upgrade-fails [1.0.0 2.0.0] loom.v3.0.0 spec.install.spec.deployments.0.spec.selector",
			},
		},
		"only v1 minds a narrower schema": {
			releases: []release{{}, {schema: `{"type": "string", "maxLength": 3}`}}, says: "OLM says: error for resolved bundle",
			want: []string{"v1 upgrade-fails [1.0.0] loom.v2.0.0 spec.versions"},
		},
		"a release asks for a newer cluster": {
			releases: []release{{}, {minKubeVersion: "1.99.0"}}, says: "minKubeVersion (1.99.0) > server version",
			want: []string{"v0 install-fails [a fresh install 2.0.0] loom.v2.0.0 spec.minKubeVersion", "v0 upgrade-fails [1.0.0] loom.v2.0.0 spec.minKubeVersion"},
		},
		"v1 writes no release for the same objects": {
			releases: []release{{image: "same"}, {image: "same"}, {}}, says: "loom.v2.0.0 renders the same objects",
			want: []string{"v1 upgrade-fails [1.0.0] loom.v2.0.0"},
		},
		"a package that never ran on v1": {
			releases: []release{{modes: "O"}, {modes: "O"}}, says: "no release installs on OLM v1",
			want: []string{"v1 install-fails [a fresh install] loom.v2.0.0 spec.installModes"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := deep(t, bothAPIs, worldOf(t, "", loom(t, c.releases...)))[0]
			expectCauses(t, r, c.want...)
			var text []string
			for _, cause := range Causes(r.Findings) {
				text = append(append(append(text, cause.Headline()), cause.Where()...), cause.Why()...)
			}
			if all := strings.Join(text, "\n"); !strings.Contains(all, c.says) {
				t.Errorf("%q is not in:\n%s", c.says, all)
			}
			expectScenarios(t, r)
		})
	}
}

func TestAnIdentitySurvivesTheNextRelease(t *testing.T) {
	broken := release{modes: "A", skipRange: "<2.0.0"}
	before := deep(t, bothAPIs, worldOf(t, "", loom(t, release{}, broken)))[0].Findings
	after := deep(t, bothAPIs, worldOf(t, "", loom(t, release{}, broken, broken)))[0].Findings
	if len(before) != 1 || len(after) != 1 || before[0].Identity != after[0].Identity || before[0].Headline == after[0].Headline {
		t.Errorf("%v became %v", before, after)
	}
}

func TestEachPlatformHasItsOwnOutcome(t *testing.T) {
	content := loom(t, release{}, release{others: []string{oldBudget}}, release{minKubeVersion: "1.26.0"})
	var worlds []*World
	for _, on := range []string{"openshift:4.11", "openshift:4.12", "openshift:4.13"} {
		worlds = append(worlds, worldOf(t, on, content))
	}
	results := deep(t, bothAPIs, worlds...)
	tooNew, removed := "v0 install-fails [a fresh install 3.0.0] loom.v3.0.0 spec.minKubeVersion", "v0 install-fails [2.0.0] loom.v2.0.0 apiVersion"
	expectCauses(t, results[0], tooNew, "v0 upgrade-fails [1.0.0 2.0.0] loom.v3.0.0 spec.minKubeVersion")
	expectCauses(t, results[1], tooNew, removed, "v0 upgrade-fails [1.0.0] loom.v2.0.0 apiVersion")
	expectCauses(t, results[2], removed, "v0 upgrade-fails [1.0.0] loom.v2.0.0 apiVersion")
}

func TestTheStepToTheNextPlatform(t *testing.T) {
	capped := `{"properties": [{"type": "olm.maxOpenShiftVersion", "value": "4.11"}]}`
	all := loom(t, release{selector: "old", metadata: capped}, release{selector: "old", others: []string{oldBudget}}, release{})
	head := all.Package("loom").BundleAt("3.0.0")
	newer := worldOf(t, "openshift:4.12", all.WithSole(head, "stable").WithEntry("loom", "stable", catalogs.Entry{Name: head.Name, SkipRange: "<3.0.0"}))
	newer.Older = worldOf(t, "openshift:4.11", all)
	r := deep(t, bothAPIs, newer)[0]
	// 2.0.0 can be installed only on the older platform, and 1.0.0 keeps the cluster there.
	expectCauses(t, r, "v0 upgrade-fails [2.0.0] loom.v3.0.0 spec.install.spec.deployments.0.spec.selector")
	if r.Findings[0].FromPlatform != newer.Older.Platform {
		t.Errorf("it is from %s", r.Findings[0].FromPlatform)
	}
	expectScenarios(t, r)
}

func TestWhatAPrunedReleaseStoredIsStillThere(t *testing.T) {
	all := loom(t, release{apis: "v1"}, release{apis: "v1 v2"}, release{apis: "v2"})
	head := all.Package("loom").BundleAt("3.0.0")
	now := all.WithSole(head, "stable").WithEntry("loom", "stable", catalogs.Entry{Name: head.Name, Replaces: "loom.v2.0.0"})
	r := deep(t, bothAPIs[:1], &World{Catalogs: []Catalog{{Name: "main", Content: now, Previous: loom(t, release{apis: "v1"}, release{apis: "v1 v2"})}}})[0]
	expectCauses(t, r, "v0 upgrade-fails [1.0.0] loom.v3.0.0 spec.versions", "v0 stranded [1.0.0] loom.v3.0.0")
	if path := versionsOf(r.Findings[0].Path()); len(path) != 2 {
		t.Errorf("the path is %v", path)
	}
	expectScenarios(t, r)
}

func TestAnOperatorStopsWorkingOnTheNextPlatform(t *testing.T) {
	content, err := loom(t, release{}).WithCSVPatch("loom", "1.0.0", []byte("spec: {nativeAPIs: [{group: policy, version: v1beta1, kind: PodDisruptionBudget}]}"))
	if err != nil {
		t.Fatal(err)
	}
	newer := worldOf(t, "openshift:4.12", content)
	newer.Older = worldOf(t, "openshift:4.11", content)
	r := deep(t, bothAPIs, newer.Older, newer)
	expectCauses(t, r[0])
	expectCauses(t, r[1], "v0 install-fails [a fresh install 1.0.0] loom.v1.0.0 spec.nativeAPIs", "v0 upgrade-fails [1.0.0] loom.v1.0.0 spec.nativeAPIs")
	expectScenarios(t, r[1])
}

func TestWorkIsShared(t *testing.T) {
	releases := make([]release, 20)
	simulated := func(platforms ...string) int {
		options := &Options{APIs: bothAPIs, Deep: true}
		var job []*packageSurvey
		for _, on := range platforms {
			world := worldOf(t, on, loom(t, releases...))
			s := newScope(world, options)
			s.plan()
			options.Worlds, job = append(options.Worlds, world), append(job, s.packages...)
		}
		bench := install.NewBench(options.platforms())
		if err := runTogether(t.Context(), job, bench, func() {}); err != nil {
			t.Fatal(err)
		}
		return bench.Simulated
	}
	// Each release is installed once and upgraded once, in two install modes on v0 and in one on v1.
	if want, got := 3*(2*len(releases)-1), simulated("openshift:4.18", "openshift:4.19", "openshift:4.21"); got != want {
		t.Errorf("%d steps were simulated, want %d", got, want)
	}
}

func TestWhatIsMissingIsAssumedAndSaid(t *testing.T) {
	needy := release{needs: `{"name": "wheels.spin.example.com", "version": "v1", "kind": "Wheel"}`, others: []string{monitor}}
	changed := needy
	changed.selector = "other"
	world := worldOf(t, "", loom(t, needy, changed))
	expectCauses(t, deep(t, bothAPIs[:1], world)[0], "v0 uninstallable [a fresh install 1.0.0 2.0.0] loom.v2.0.0")
	world.Assume = true
	r := deep(t, bothAPIs[:1], world)[0]
	expectCauses(t, r, "v0 upgrade-fails [1.0.0] loom.v2.0.0 spec.install.spec.deployments.0.spec.selector")
	expectScenarios(t, r)
	if diff := cmp.Diff([]string{
		"loom needs spin.example.com/v1/Wheel, which is not here, and was taken to be on the cluster (2 bundles)",
		"loom needs monitoring.coreos.com/v1/ServiceMonitor, which is not here, and was taken to be on the cluster (2 bundles)",
		`loom: Kubernetes may refuse ServiceMonitor "loom": its checks are not modelled for anything but its metadata`,
	}, r.Unchecked()); diff != "" {
		t.Error(diff)
	}
}

func TestADependencyThatTheChangeRemovesIsNotAssumed(t *testing.T) {
	before := table(t, "kiln 1.0.0 requires=clay", "clay 1.0.0")
	world := &World{Assume: true, Catalogs: []Catalog{{Name: "main", Content: before.Only("kiln"), Previous: before}}}
	expectCauses(t, deep(t, bothAPIs[:1], world)[0],
		"v0 dropped [1.0.0] clay.v1.0.0", "v0 dropped [1.0.0] kiln.v1.0.0", "v0 uninstallable [a fresh install 1.0.0] kiln.v1.0.0")
}

func TestBundlesWithoutManifestsAreCountedAndBlamedForNothing(t *testing.T) {
	bare, err := catalogs.FromContent([]byte(`{"schema": "olm.package", "name": "loom", "defaultChannel": "stable"}
{"schema": "olm.channel", "package": "loom", "name": "stable", "entries": [{"name": "loom.v0.9.0"}]}
{"schema": "olm.bundle", "package": "loom", "name": "loom.v0.9.0", "image": "example.com/loom:0.9", "properties": [
	{"type": "olm.package", "value": {"packageName": "loom", "version": "0.9.0"}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	content := loom(t, release{modes: "O", skipRange: "<1.0.0"}, release{modes: "O"})
	r := deep(t, bothAPIs[:1], &World{Catalogs: []Catalog{{Name: "main", Content: content, Previous: bare}}})[0]
	expectCauses(t, r)
	if diff := cmp.Diff([]string{"1 of 2 upgrades had no manifests"}, r.Unchecked()); diff != "" {
		t.Error(diff)
	}
}
