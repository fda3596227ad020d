package reports

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/internal/usertext"
)

func TestPageNeedsNoScriptToShowAFailure(t *testing.T) {
	page := written(t, "html", sample(t), Style{})
	for _, part := range []string{`<td class="surplus">cat 1.0.0`, `<svg class="graph"`, `class="edge blocked"`, "<h3>kind</h3>"} {
		if !strings.Contains(page, part) {
			t.Errorf("%q is not in the page", part)
		}
	}
}

func TestFindingsHaveTheirOwnWords(t *testing.T) {
	finding := Scenario{File: "catalog", Name: "ant is stranded", Status: Failed, Failure: &Failure{Message: "no edge"}}
	audit := &Results{Title: "olmspec audit", Noun: "finding", Summary: "1 finding in 9 channels", Scenarios: []Scenario{finding}}
	page := written(t, "html", audit, Style{})
	if !strings.Contains(page, "<title>olmspec audit: 1 finding in 9 channels") || strings.Contains(page, "scenario") || strings.Contains(page, "olmspec run") {
		t.Errorf("got:\n%s", page)
	}
}

func TestPageInChromium(t *testing.T) {
	withAwkward := largeResults(t, 10_000)
	withAwkward.Scenarios[9998].Steps = awkwardResults().Scenarios[0].Steps
	got := browse(t, map[string]*render.Report{
		"sample": sample(t).report(), "awkward": awkwardResults().report(), "large": withAwkward.report(), "findings": manyFindings(withAwkward),
	})
	want := map[string]string{
		"order":               "failed failed skipped passed passed passed",
		"filtered by words":   "A plan completes",
		"filtered by tag":     "The head is installed",
		"filtered by button":  "An Operator is pinned",
		"APIs that differ":    "2",
		"no match":            "No scenarios to show.",
		"side by side":        "sim kind",
		"marks":               "1.1.0 2.0.0 blocked",
		"requests":            "0",
		"awkward elements":    "0",
		"awkward message":     usertext.PrintableLines(awkward),
		"large rows":          "300 of 10000",
		"large after more":    "600",
		"long channel":        "12 nodes, 200 in all",
		"installed in view":   "true",
		"page overflows":      "false",
		"packed feature":      "Topic of 09998: A fresh install",
		"packed doc string":   usertext.PrintableLines(awkward),
		"packed elements":     "0",
		"labels that overlap": "0",

		"filtered by step":     "A dependent holds an upgrade back [range=<1.2.0]",
		"filtered packed step": "Case 09998",
		"filtered by cause":    "finding 301",
		"count":                "2 of 6 scenarios",
		"address":              "#show=failed&filter=cat+1.0.0",
		"from the address":     "cat 1.0.0; Failed 2; 2 of 6 scenarios",
		"link under a filter":  "#show=failed&filter=cat+1.0.0&row=ID",
		"rows with a link":     "320",
		"linked row":           "finding 319: open, below the bar",
		"lost link":            "The link is to a row that this report does not have.",
		"focus behind the bar": "0",
		"catalogs":             "12",
		"folded versions":      "39 more: 1.1.0, 1.2.0, 1.3.0",
		"printed causes":       "320",
		"printed graph":        "200 nodes, legible, none cut off",
		"after printing":       "10 open, 300 shown",
		"printed failures":     "2 messages, 0 clipped, 0 shut",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// manyFindings is a page of the kind that audit and resolve write, with more rows than are shown at first. The first
// has the graph of the last scenario, the second has it as a pass stores it.
func manyFindings(large *Results) *render.Report {
	report := &render.Report{Title: "olmspec audit", Noun: "finding", Asked: &Asked{Catalogs: make([]AskedCatalog, 12)}}
	for i := range 320 {
		report.Entries = append(report.Entries, render.Entry{
			Name: fmt.Sprint("finding ", i), Status: render.Failed, Sections: []render.Section{{Lines: []string{"first", fmt.Sprintf("cause-%d.", i)}, Most: 1}},
		})
	}
	long := large.Scenarios[len(large.Scenarios)-1].Graphs[0].diagram()
	report.Entries[0].Graphs = func() []diagram.Graph { return []diagram.Graph{long} }
	report.Entries[1].Graphs = func() []diagram.Graph { return []diagram.Graph{long.Abridged()} }
	return report
}

// browse serves the reports on loopback, and returns what testdata/browse.html observes in them.
func browse(t *testing.T, reports map[string]*render.Report) map[string]string {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		testenv.Missing(t, "needs Chromium on the PATH")
	}
	observed := make(chan map[string]string, 1)
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("POST /observed", func(_ http.ResponseWriter, r *http.Request) {
		var observations map[string]string
		if err := json.NewDecoder(r.Body).Decode(&observations); err != nil {
			t.Error(err)
		}
		observed <- observations
	})
	for name, report := range reports {
		var page strings.Builder
		if err := report.Write(&page, "html"); err != nil {
			t.Fatal(err)
		}
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page.String()) })
	}
	server := httptest.NewServer(mux)
	defer server.Close()

	// Not t.TempDir, which fails the test if one of Chromium's processes writes to the profile as it is removed.
	profile, err := os.MkdirTemp("", "olmspec-chromium") //nolint:usetesting
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + profile, server.URL + "/browse.html",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	browser := exec.CommandContext(t.Context(), names[found], arguments...)
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if browser.Process.Signal(os.Interrupt) != nil {
			_ = browser.Process.Kill()
		}
		_ = browser.Wait()
	}()
	select {
	case observations := <-observed:
		return observations
	case <-time.After(8 * time.Minute):
		t.Fatal("Chromium reported nothing")
		return nil
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range render.ResultFormats() {
		for _, count := range []int{1000, 10_000} {
			results := largeResults(b, count)
			b.Run(fmt.Sprint(format, "/", count), func(b *testing.B) {
				size := 0
				for b.Loop() {
					size = len(written(b, format, results, Style{}))
				}
				b.ReportMetric(float64(size)/1e6, "MB")
			})
		}
	}
}
