package audit

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// catalogOf reads rows such as "kiln 1.1.0 replaces=1.0.0 requires=clay_<2.0.0", where _ stands for a space.
func catalogOf(t *testing.T, lines ...string) *catalogs.Catalog {
	t.Helper()
	var rows []catalogs.Row
	for _, line := range lines {
		words := strings.Fields(line)
		row := catalogs.Row{Package: words[0], Version: words[1]}
		cells := map[string]*string{
			"channel": &row.Channel, "replaces": &row.Replaces, "skips": &row.Skips, "skipRange": &row.SkipRange,
			"provides": &row.Provides, "requires": &row.Requires,
		}
		for _, word := range words[2:] {
			column, cell, _ := strings.Cut(word, "=")
			*cells[column] = strings.ReplaceAll(cell, "_", " ")
		}
		rows = append(rows, row)
	}
	catalog, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func only(content, previous *catalogs.Catalog) []Catalog {
	return []Catalog{{Name: "main", Content: content, Previous: previous}}
}

func run(tb testing.TB, options Options) *Report {
	tb.Helper()
	report, err := Run(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// expectFindings compares lines such as "stranded kiln stable 1.0.0: 1.0.0 1.1.0", which end with the path.
func expectFindings(t *testing.T, report *Report, want ...string) {
	t.Helper()
	var found []string
	for _, f := range report.unaccepted() {
		where := strings.TrimPrefix(f.From+">"+f.Channel, ">")
		var path []string
		for _, bundle := range f.Path() {
			path = append(path, bundle.Version)
		}
		line := fmt.Sprintln(f.Kind, f.Package, where, strings.TrimPrefix(f.Bundle, f.Package+".v")+":", strings.Join(path, " "))
		found = append(found, strings.Join(strings.Fields(line), " "))
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Errorf("findings (-want +found):\n%s", diff)
	}
}

func written(t *testing.T, report *Report, format string) string {
	t.Helper()
	var text strings.Builder
	if err := report.Write(&text, format, reports.Style{}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func writeFeatures(t *testing.T, report *Report, dir string) []string {
	t.Helper()
	if err := report.WriteFeatures(t.Context(), dir, func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*.feature"))
	return files
}

// expectScenarios has the whole simulator confirm each finding.
func expectScenarios(t *testing.T, report *Report) {
	t.Helper()
	dir := t.TempDir()
	if files := writeFeatures(t, report, dir); len(files) != len(report.result.Findings) {
		t.Fatalf("%d scenarios for %d findings:\n%s", len(files), len(report.result.Findings), strings.Join(report.Notes(), "\n"))
	}
	if len(report.result.Findings) == 0 {
		return
	}
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{dir}})
	if err != nil || results.Count(reports.Passed) != len(report.result.Findings) {
		t.Errorf("not every scenario passes: %v", err)
	}
}
