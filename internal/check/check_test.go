package check

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/survey"
)

// onPlatforms has the same catalog for three releases of OpenShift.
func onPlatforms(channels ...string) tree {
	return join(catalog("4.19", channels...), catalog("4.20", channels...), catalog("4.21", channels...))
}

func (r *Result) findings(t *testing.T) []report.Case {
	t.Helper()
	var parsed struct{ Findings []report.Case }
	if err := json.Unmarshal([]byte(r.as(t, "json")), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Findings
}

func TestOneCauseIsShownOnceAndListedForEachPlatformAndAPI(t *testing.T) {
	inChange(t, onPlatforms("stable 1.0.8 1.0.9<1.0.8 1.0.10<1.0.9"), onPlatforms("stable 2.0.0"))
	result := run(t, Options{Base: "HEAD"})
	result.expect(t, "error stranded", "1.0.8, 1.0.9 and 1.0.10", "OLM v0 on OpenShift 4.19 to 4.21; OLM v1 too, as a warning", "+  skipRange:")
	var got, want []string
	for _, f := range result.findings(t) {
		if got = append(got, fmt.Sprint(f.Severity, " ", f.OLM, " ", f.Platform, " ", f.File)); f.Fix == "" || len(f.Bundles) != 3 || f.Package != "loom" {
			t.Errorf("incomplete: %+v", f)
		}
	}
	for _, start := range []string{"error v0", "warning v1"} {
		for _, version := range []string{"4.19", "4.20", "4.21"} {
			want = append(want, fmt.Sprintf("%s openshift:%s catalogs/v%[2]s/loom/catalog.yaml", start, version))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for format, text := range map[string]string{
		"github": "::error file=catalogs/v4.19/loom/catalog.yaml,line=9,", "markdown": "```diff\n", "junit": `failures="1"`, "html": "Upgrade graph", "sarif": `"startLine": 9`,
	} {
		if written := result.as(t, format); !strings.Contains(written, text) {
			t.Errorf("the format %s lacks %q:\n%s", format, text, written)
		}
	}
	run(t, Options{Base: "HEAD", Platforms: []string{"openshift:4.20"}, OLM: []string{"v0"}}).expect(t, "error stranded", "OLM v0 on OpenShift 4.20\n")
}

// strandedAt has a channel "candidate" that leaves the version before it behind.
func strandedAt(version string) tree { return catalog("4.21", "stable 1.0.0", "candidate "+version) }

func TestAnExceptionSurvivesTheNextRelease(t *testing.T) {
	settings := tree{"olmspec.yaml": "exceptions:\n- {channel: candidate, reason: Each is installed afresh.}\n"}
	for _, versions := range [][2]string{{"1.0.1", "1.0.2"}, {"1.0.2", "1.0.3"}} {
		inChange(t, strandedAt(versions[0]), strandedAt(versions[1]))
		run(t, Options{Base: "HEAD"}).expect(t, "error stranded")
		write(t, settings)
		run(t, Options{Base: "HEAD"}).expect(t, "", "under an exception")
	}
	write(t, catalog("4.21", "stable 2.0.0", "candidate 1.0.3"))
	run(t, Options{Base: "HEAD"}).expect(t, "error stranded", "channel stable")
	if notes := run(t, Options{}).Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], "olmspec.yaml:2: this exception accepted nothing") {
		t.Errorf("notes: %q", notes)
	}
}

func TestSettingsChangeWhatIsChecked(t *testing.T) {
	channels := catalog("4.21", "stable 2.0.0", "old 1.0.0")
	inChange(t, strandedAt("1.0.1"), join(strandedAt("1.0.2"), tree{"olmspec.yaml": "severities: {stranded: warning}"}))
	run(t, Options{Base: "HEAD"}).expect(t, "warning stranded")
	inFolder(t, channels)
	run(t, Options{}).expect(t, "")
	write(t, tree{"olmspec.yaml": "switches: [old:stable]"})
	run(t, Options{}).expect(t, "error stranded", "after a switch from old")

	inChange(t, folders, join(nextWith("metadata/dependencies.yaml", needsKiln), bundleIn("others/kiln", "kiln", "2.0.0", ""), tree{"olmspec.yaml": "{olm: v0, dependencies: others/kiln}"}))
	run(t, Options{Base: "HEAD"}).expect(t, "", "of loom, on")
}

// skipping strands 0.8.0, whose only successor is skipped.
func skipping(openShift, more string) tree {
	return catalog(openShift, "stable 0.8.0 0.9.0<0.8.0 1.0.0 "+more).with("- name: loom.v1.0.0\n", "- name: loom.v1.0.0\n  skips: [loom.v0.9.0]\n")
}

func TestABaselineAcceptsOnlyWhatItLists(t *testing.T) {
	inFolder(t, skipping("4.21", ""))
	v0 := []string{"v0"}
	causes := len(run(t, Options{OLM: v0}).Causes)
	if causes == 0 {
		t.Fatal("there is nothing to accept")
	}
	run(t, Options{OLM: v0, WriteBaseline: "b.json"}).expect(t, "", "in the baseline")
	text, _ := os.ReadFile("b.json")
	write(t, join(tree{"b.json": strings.Replace(string(text), `]}`, `],"note":"<known>"}`, 1)}, kiln("1.0.0"), skipping("4.21", "1.1.0<1.0.0")))
	accepted := Options{OLM: v0, Baselines: []string{"b.json"}}
	run(t, accepted).expect(t, "", "in the baseline")

	run(t, Options{OLM: v0, Packages: []string{"kiln"}, WriteBaseline: "b.json"})
	run(t, Options{OLM: v0, WriteBaseline: "b.json"})
	if text, _ := os.ReadFile("b.json"); !strings.Contains(string(text), `"note":"<known>"`) {
		t.Errorf("the note is lost:\n%s", text)
	}
	write(t, skipping("4.22", ""))
	if !run(t, accepted).Failed() {
		t.Error("what was accepted on one platform is accepted on another")
	}
}

func TestACheckWithNoBaseKeepsWhatOnlyABaseShows(t *testing.T) {
	inChange(t, strandedAt("1.0.1"), strandedAt("1.0.2"))
	run(t, Options{Base: "HEAD", WriteBaseline: "b.json"})
	if notes := run(t, Options{Baselines: []string{"b.json"}, WriteBaseline: "b.json"}).Notes; len(notes) > 0 {
		t.Errorf("notes: %q", notes)
	}
	run(t, Options{Base: "HEAD", Baselines: []string{"b.json"}}).expect(t, "", "in the baseline")
}

func TestStoredBaselinesOpen(t *testing.T) {
	entry := `{"kind": "stranded", "package": "loom", "channel": "candidate", "bundle": "loom.v1.0.1", `
	for _, text := range []string{
		`{"kind": "olmspec-check-baseline", "version": 1, "accepted": [` + entry + `"olm": "v0", "platforms": ["openshift:4.21"]}]}`,
		`{"kind": "olmspec-baseline", "version": 1, "olm": "v0", "accepted": [` + entry + `"catalog": "catalog-2", "previous": true}]}`,
	} {
		inChange(t, strandedAt("1.0.1"), join(strandedAt("1.0.2"), tree{"b.json": text}))
		run(t, Options{Base: "HEAD", OLM: []string{"v0"}, Baselines: []string{"b.json"}}).expect(t, "", "1 in the baseline")
	}
	_, err := Run(t.Context(), Options{Dir: ".", WriteBaseline: "b.json"})
	if text, _ := os.ReadFile("b.json"); err == nil || !strings.Contains(string(text), "catalog-2") {
		t.Errorf("an audit's baseline was rewritten: %v", err)
	}
}

func TestWhatAnOldFaultHidesIsSaid(t *testing.T) {
	inChange(t, catalog("4.21", "stable 1.0.0 1.1.0"), catalog("4.21", "stable 1.0.0 1.1.0", "fast 1.1.0"))
	run(t, Options{Base: "HEAD"}).expect(t, "", "Not checked:\n  loom: what lies behind 1 fault")
}

func TestAPackageThatNeverRanOnV1GetsOneLine(t *testing.T) {
	hooked := func(version, replaces string) tree {
		return release(version, replaces).with("AllNamespaces, supported: true", "AllNamespaces, supported: false")
	}
	inChange(t, hooked("1.0.0", ""), join(hooked("1.0.0", ""), hooked("1.1.0", "1.0.0")))
	for _, options := range []Options{{}, {Base: "HEAD"}, {Base: "HEAD", OLM: []string{"v1"}}} {
		result := run(t, options)
		if result.expect(t, ""); strings.Count(result.as(t, "text"), "where it does not run") != 1 {
			t.Errorf("%+v gives:\n%s", options, result.as(t, "text"))
		}
	}
	run(t, Options{OLM: []string{"v1"}}).expect(t, "error install-fails")
}

func TestRemovingAPackageIsAnErrorAndRetiringAPlatformIsNot(t *testing.T) {
	inChange(t, join(folders, kiln("1.0.0")), kiln("1.0.0"))
	run(t, Options{Base: "HEAD"}).expect(t, "error dropped", "package loom is gone")
	inChange(t, join(catalog("4.20", "stable 1.0.0"), rendered), rendered)
	run(t, Options{Base: "HEAD"}).expect(t, "warning dropped", "takes OpenShift 4.20 out")
}

func TestAChangeReachesThePackagesThatDependOnIt(t *testing.T) {
	loom := nextWith("metadata/dependencies.yaml", needsKiln)
	inChange(t, join(loom, kiln("2.0.0")), join(loom, kiln("1.0.0")))
	result := run(t, Options{Base: "HEAD", Packages: []string{"loom"}})
	if !result.Failed() || result.Causes[0].Package != "loom" {
		t.Error(result.as(t, "text"))
	}
}

func TestScenariosRunStrictlyAndOffline(t *testing.T) {
	feature := func(steps string) tree {
		return tree{"features/a.feature": "Feature: Loom\n  Scenario: It installs\n    Given a catalog \"main\" from " + steps}
	}
	const follow = "\n    When I follow \"loom\"\n    Then \"loom\" "
	inFolder(t, join(rendered, feature(`"../catalogs/v4.21"`+follow+`is installed at "1.1.0"`)))
	write(t, tree{"features/broken.yaml": "{schema: olm.package, name: broken}"})
	run(t, Options{}).expect(t, "", "; 1 scenario")
	for steps, text := range map[string]string{
		`"../catalogs/v4.21"` + follow + `is installed at "1.0.0"`: "features/a.feature:5: error: scenario-fails: It installs",
		`"../catalogs/v4.21"` + follow + `dances`:                  "features/a.feature:5: error: scenario-fails: ",
	} {
		write(t, feature(steps))
		if result := run(t, Options{}); !result.Failed() || !strings.Contains(result.as(t, "text"), text) {
			t.Errorf("%s gives:\n%s", steps, result.as(t, "text"))
		}
	}
	write(t, feature(`"docker://example.invalid/catalog:1"`+follow+`is installed at "1.1.0"`))
	run(t, Options{}).expect(t, "", "which needs an image; --pull fetches it")
}

func TestFindingsAreWrittenAsScenariosThatPass(t *testing.T) {
	inChange(t, strandedAt("1.0.1"), strandedAt("1.0.2"))
	options := Options{Base: "HEAD", OLM: []string{"v0"}, Features: "findings"}
	run(t, options).expect(t, "error stranded")
	run(t, options).expect(t, "error stranded", "; 1 scenario")
}

func TestNothingToCheckIsNoPass(t *testing.T) {
	for want, options := range map[string]Options{
		`did you mean "loom"?`:                 {Dir: ".", Packages: []string{"lom"}},
		"no package is offered on OpenShift 4": {Dir: ".", Platforms: []string{"openshift:4.12"}},
		"there is nothing to check: no bundle": {Dir: "prose"},
		"the base":                             {Dir: ".", Base: "no-such-branch"},
	} {
		inChange(t, rendered, join(rendered, tree{"prose/README.md": "Hello."}))
		if _, err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %s", options, err, want)
		}
	}
}

func TestTheSchemaAndTheManualHaveEveryKind(t *testing.T) {
	for _, kind := range survey.Kinds() {
		if kinds[string(kind)].severity == "" {
			t.Errorf("%s has no severity", kind)
		}
	}
	for file, quote := range map[string]string{"../../docs/olmspec.schema.json": `"`, "../../docs/check.md": "`"} {
		text, err := os.ReadFile(file)
		for _, kind := range kindNames() {
			if !strings.Contains(string(text), quote+kind+quote) {
				t.Errorf("%s lacks %s (%v)", file, kind, err)
			}
		}
	}
}

func TestAReleaseIsTriedWithoutAllHistory(t *testing.T) {
	history := release("1.0.0", "")
	for minor := 1; minor < 6; minor++ {
		history = join(history, release(fmt.Sprintf("1.%d.0", minor), fmt.Sprintf("1.%d.0", minor-1)))
	}
	inChange(t, history, join(history, release("1.6.0", "1.5.0")))
	on := []string{"openshift:4.20"}
	run(t, Options{Base: "HEAD", Platforms: on}).expect(t, "", " and 1 upgrade of loom")
	run(t, Options{Platforms: on}).expect(t, "", " and 6 upgrades of loom")
}

func TestAReleaseThatRepeatsItsPredecessorsFaultIsAWarning(t *testing.T) {
	demanding := func(version, replaces, channels string) tree {
		return release(version, replaces).with("  displayName:", "  minKubeVersion: 1.36.0\n  displayName:", "channels.v1: stable", "channels.v1: "+channels)
	}
	options := Options{Base: "HEAD", OLM: []string{"v0"}}
	inChange(t, demanding("1.0.0", "", "stable"), join(demanding("1.0.0", "", "stable"), demanding("1.1.0", "1.0.0", "stable,fast")))
	run(t, options).expect(t, "warning install-fails", "the release before it has the same fault")

	mended := join(demanding("1.0.0", "", "stable"), release("1.1.0", "1.0.0"))
	inChange(t, mended, join(mended, demanding("1.2.0", "1.1.0", "stable")))
	run(t, options).expect(t, "error install-fails")
}

func TestAChannelThatNeverReachedTheNextPlatformIsAWarningWithEachRelease(t *testing.T) {
	inChange(t, join(catalog("4.20", "old 1.0.0"), rendered), join(catalog("4.20", "old 1.0.0 1.0.1<1.0.0"), rendered))
	run(t, Options{Base: "HEAD"}).expect(t, "warning dropped", "hold the cluster back")
}

func TestAReleaseTakesThePlaceOfOneThatNeverReachedACatalog(t *testing.T) {
	coming := func(version, more string) tree {
		return join(release(version, ""), tree{
			"operators/loom/" + version + "/release-config.yaml": "catalog_templates:\n- template_name: basic.yaml\n  channels: [stable]\n  replaces: loom.v1.0.0\n" + more,
		})
	}
	base := join(release("1.0.0", ""), catalog("4.21", "stable 1.0.0"), coming("1.1.0", ""), tree{
		"operators/loom/ci.yaml": "fbc:\n  enabled: true\n  catalog_mapping:\n  - {template_name: basic.yaml, catalog_names: [v4.21], type: olm.template.basic}\n",
		"operators/loom/catalog-templates/basic.yaml": `schema: olm.template.basic
entries:
- {schema: olm.package, name: loom, defaultChannel: stable}
- {schema: olm.channel, package: loom, name: stable, entries: [{name: loom.v1.0.0}]}
- {schema: olm.bundle, image: "example.invalid/loom-bundle:1.0.0"}
`,
	})
	inChange(t, base, join(base, coming("1.2.0", "  skipRange: <1.2.0\n")))
	run(t, Options{Base: "HEAD"}).expect(t, "", "loom.v1.1.0 never reached a catalog")
	// The earlier one may yet get there, and then needs a way up.
	write(t, coming("1.2.0", ""))
	run(t, Options{Base: "HEAD"}).expect(t, "error stranded")
}
