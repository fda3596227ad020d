package audit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// sampled is the audit whose findings the sample accepts. The sample is never edited: every release has to open it.
func sampled(t *testing.T, more ...string) Options {
	kiln := rows{"kiln 1.0.0", "kiln 2.0.0 channel=fast"}
	return Options{Switches: rows{"stable:fast"}, Catalogs: only(catalogOf(t, append(kiln, more...)...), catalogOf(t, "glaze 1.0.0"))}
}

const sample = "testdata/baseline-v1.json"

func TestVersion1IsReadWholeAndWrittenBackTheSame(t *testing.T) {
	report := run(t, sampled(t, "potter 1.0.0 requires=clay"))
	if len(report.result.Findings) != 4 {
		t.Fatalf("%d findings, want 4", len(report.result.Findings))
	}
	if err := report.Accept(fileWith(t, "\uFEFF"+strings.ReplaceAll(contentOf(t, sample), "\n", "\r\n"))); err != nil || report.Failed() || report.Notes() != nil {
		t.Errorf("error %v, failed %v, notes %v", err, report.Failed(), report.Notes())
	}
	path := fileWith(t, contentOf(t, sample))
	if err := report.WriteBaseline(path); err != nil || contentOf(t, path) != contentOf(t, sample) {
		t.Errorf("error %v, and the file is:\n%s", err, contentOf(t, path))
	}
}

func TestABaselineLeavesNewFindingsAndMentionsStaleEntries(t *testing.T) {
	report := run(t, sampled(t, "potter 1.0.0", "potter 2.0.0 channel=next requires=clay"))
	if err := report.Accept(sample); err != nil {
		t.Fatal(err)
	}
	expectFindings(t, report, "uninstallable potter next :", "uninstallable potter next 2.0.0:")
	if notes := report.Notes(); len(notes) != 2 {
		t.Errorf("notes: %v", notes)
	}
	expectText(t, strings.Join(report.Notes(), "\n"), `no longer found, so it can be removed: uninstallable, package "potter", channel "stable", bundle "potter.v1.0.0"`)
}

func TestRewritingDropsOnlyWhatTheAuditLookedFor(t *testing.T) {
	path, sound := fileWith(t, contentOf(t, sample)), only(catalogOf(t, "kiln 1.0.0", "potter 1.0.0"), nil)
	if err := run(t, Options{Catalogs: sound, Packages: rows{"kiln"}}).WriteBaseline(path); err != nil || contentOf(t, path) != contentOf(t, sample) {
		t.Errorf("error %v, and the file is:\n%s", err, contentOf(t, path))
	}
	if err := run(t, Options{Catalogs: sound}).WriteBaseline(path); err != nil || strings.Contains(contentOf(t, path), "potter") {
		t.Errorf("error %v, and the file is:\n%s", err, contentOf(t, path))
	}
	expectText(t, contentOf(t, path), "Retired", "fromChannel")
}

func TestAnUnusableBaselineIsRefusedAndKept(t *testing.T) {
	whole := contentOf(t, sample)
	for text, want := range map[string]string{
		`{"kind": "olmspec-baseline", "version": 3, "accepted": 7}`: "reads up to version 2; use a newer olmspec",
		`{"findings": []}`: "not a baseline",
		whole[:120]:        "baseline.json:6: not a whole baseline",
		strings.Replace(whole, `"v0"`, `"v1"`, 1):          `is for OLM "v1"`,
		strings.Replace(whole, `"note"`, `"reason"`, 1):    `unknown field "reason"`,
		strings.Replace(whole, `"dropped"`, `"droped"`, 1): `entry 1: unknown kind "droped"; did you mean "dropped"?`,
	} {
		report, path := run(t, sampled(t)), fileWith(t, text)
		for _, err := range []error{report.Accept(path), report.WriteBaseline(path)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if contentOf(t, path) != text {
			t.Errorf("the file was changed: %s", want)
		}
	}
}

func TestOneBaselineServesBothAPIs(t *testing.T) {
	under := func(olm string) *Report {
		return run(t, Options{OLM: olm, Catalogs: only(catalogOf(t, "potter 1.0.0 requires=clay"), nil)})
	}
	path, both := fileWith(t, contentOf(t, sample)), under("v0,v1")
	expectScenarios(t, both)
	expectText(t, written(t, both, "text"), "  OLM v1\n", "4 findings with 2 causes", "in 1 package on OLM v0 and v1")
	if err := both.Accept(path); err != nil || len(both.unaccepted()) != 2 || both.unaccepted()[0].OLM != "v1" {
		t.Fatalf("error %v, and a baseline for v0 leaves:\n%s", err, written(t, both, "text"))
	}
	for _, report := range []*Report{both, under("v0")} {
		if err := report.WriteBaseline(path); err != nil {
			t.Fatal(err)
		}
	}
	expectText(t, contentOf(t, path), `"version": 2`, `"olm": "v0,v1"`, `"dropped","olm":"v0"`, "Retired")
	for _, olm := range []string{"v0", "v1", "v1,v0"} {
		if report := under(olm); report.Accept(path) != nil || report.Failed() || report.Notes() != nil {
			t.Errorf("under %s it leaves:\n%s%v", olm, written(t, report, "text"), report.Notes())
		}
	}
}

func TestAnAcceptedInvalidityHidesNoOther(t *testing.T) {
	audit := func(more ...string) *Report {
		return run(t, Options{Catalogs: only(catalogOf(t, append(more, "clay 1.0.0 channel=a", "clay 2.0.0 channel=a")...), nil)})
	}
	const released = `{"kind": "olmspec-baseline", "version": 1, "olm": "v0", "accepted": [{"kind": "invalid", "package": "clay", "note": "known"}]}`
	worse, path := rows{"clay 3.0.0 channel=b", "clay 4.0.0 channel=b"}, fileWith(t, released)
	if report := audit(worse...); report.Accept(path) != nil || report.Failed() {
		t.Errorf("version 1 no longer accepts what it did:\n%s", written(t, report, "text"))
	} else {
		expectText(t, written(t, report, "text"), "accepts any fault", "no channel was audited of what the baseline accepts as invalid: clay")
	}
	if err := audit().WriteBaseline(path); err != nil {
		t.Fatal(err)
	}
	expectText(t, contentOf(t, path), `"version": 2`, "multiple channel heads", `"note":"known"`)
	if report := audit("kiln 1.0.0", "clay 3.0.0 channel=b"); report.Accept(path) != nil || report.Failed() {
		t.Errorf("the same fault is not accepted:\n%s", written(t, report, "text"))
	}
	if report := audit(worse...); report.Accept(path) != nil || len(report.unaccepted()) != 1 {
		t.Errorf("want the second fault alone:\n%s", written(t, report, "text"))
	}
}

func TestAnAcceptedAmbiguityHidesNoOther(t *testing.T) {
	const fan = "fans.example.com/v1/Fan"
	audit := func(more ...string) *Report {
		more = append(more, "potter 1.0.0 requires="+oven+";"+fan, "gas 1.0.0 provides="+oven, "wood 1.0.0 provides="+oven, "wind 1.0.0 provides="+fan)
		return run(t, Options{Catalogs: only(catalogOf(t, more...), nil)})
	}
	worse, path := "gale 1.0.0 provides="+fan, fileWith(t, `{"kind": "olmspec-baseline", "version": 1, "olm": "v0", "accepted": [
		{"kind": "ambiguous-provider", "package": "potter", "channel": "stable", "bundle": "potter.v1.0.0"}]}`)
	if report := audit(worse); report.Accept(path) != nil || report.Failed() || len(report.Warnings()) != 1 {
		t.Errorf("version 1 must accept what it did, with a warning:\n%s", written(t, report, "text"))
	}
	if err := audit().WriteBaseline(path); err != nil {
		t.Fatal(err)
	}
	if report := audit(); report.Accept(path) != nil || report.Failed() {
		t.Errorf("the same API is not accepted:\n%s", written(t, report, "text"))
	}
	if report := audit(worse); report.Accept(path) != nil || !report.Failed() {
		t.Errorf("the second API is hidden:\n%s", written(t, report, "text"))
	}
}

// The sample is never edited.
func TestVersion2IsReadWholeAndWrittenBackTheSame(t *testing.T) {
	const sample = "testdata/baseline-v2.json"
	report := run(t, Options{OLM: "v0,v1", Catalogs: only(catalogOf(t, "clay 1.0.0", "clay 2.0.0", "potter 1.0.0 requires=glaze"), nil)})
	path := fileWith(t, contentOf(t, sample))
	if err := report.Accept(sample); err != nil || report.Failed() || report.WriteBaseline(path) != nil || contentOf(t, path) != contentOf(t, sample) {
		t.Errorf("error %v, and the file is:\n%s", err, contentOf(t, path))
	}
}

func TestAuditsThatShareABaselineLoseNoEntry(t *testing.T) {
	path, packages := filepath.Join(t.TempDir(), "baseline.json"), rows{"ant", "bee", "cat", "dog"}
	var group sync.WaitGroup
	for _, pkg := range packages {
		report := run(t, Options{Catalogs: only(catalogOf(t, pkg+" 1.0.0 requires=clay"), nil)})
		group.Go(func() {
			if err := report.WriteBaseline(path); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); strings.Count(contentOf(t, path), "uninstallable") != 2*len(packages) {
		t.Error(contentOf(t, path))
	}
}

func TestADeepFindingIsAcceptedAndOutlivesAShallowAudit(t *testing.T) {
	options := Options{Catalogs: only(load(t, "../fixtures/audit/releases"), nil), Deep: true}
	path, report := filepath.Join(t.TempDir(), "baseline.json"), run(t, options)
	expectFindings(t, report, "upgrade-fails loom stable 1.0.0: 1.0.0 1.1.0")
	expectScenarios(t, report)
	shallow := run(t, Options{Catalogs: options.Catalogs})
	if err := errors.Join(report.WriteBaseline(path), shallow.WriteBaseline(path), shallow.Accept(path)); err != nil || len(shallow.Notes()) > 0 {
		t.Fatal(err, shallow.Notes())
	}
	if report = run(t, options); report.Accept(path) != nil || report.Failed() {
		t.Errorf("the baseline has lost it:\n%s", written(t, report, "text"))
	}
}
