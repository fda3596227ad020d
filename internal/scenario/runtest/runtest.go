// Package runtest runs feature files that a test writes out.
package runtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// Write saves a feature in a new temporary folder, and returns its path.
func Write(tb testing.TB, feature string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "test.feature")
	if err := os.WriteFile(path, []byte(feature), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Run runs a feature, which must be usable, and returns its results.
func Run(tb testing.TB, feature string, options runner.Options) *reports.Results {
	tb.Helper()
	options.Paths = []string{Write(tb, feature)}
	results, err := runner.Run(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

// Text is the report that a terminal gets.
func Text(tb testing.TB, results *reports.Results) string {
	tb.Helper()
	var text strings.Builder
	if err := reports.Write(&text, "text", results, reports.Style{}); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// MustPass runs a feature, and fails the test unless every scenario passes.
func MustPass(tb testing.TB, feature string, options runner.Options) {
	tb.Helper()
	if results := Run(tb, feature, options); results.Count(reports.Passed) != len(results.Scenarios) {
		tb.Error(Text(tb, results))
	}
}
