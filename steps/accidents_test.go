package steps_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func TestNoClaimPassesByAccident(t *testing.T) {
	options := runner.Options{Paths: []string{"testdata/accidents.feature"}, Strict: true}
	results, err := runner.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := runner.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	sorts := map[reports.Cause]string{reports.StepError: "error", reports.FalseClaim: "false", reports.Warned: "warning"}
	for _, result := range results.Scenarios {
		_, want, _ := strings.Cut(result.Name, " => ")
		wantSort, wantText, _ := strings.Cut(want, ": ")
		sort, failure := "sound", &reports.Failure{}
		if result.Failure != nil {
			sort, failure = sorts[result.Failure.Cause], result.Failure
		}
		if sort != wantSort || !strings.Contains(failure.Message, wantText) {
			t.Errorf("line %d, %s\ngave %s: %s", result.Line, result.Name, sort, failure.Message)
		}
		linted := map[string][]*usertext.Error{"error": checked.Faults, "warning": checked.Warnings}
		if found, lints := linted[sort]; lints && !slices.ContainsFunc(found, func(f *usertext.Error) bool { return f.Line == failure.Line }) {
			t.Errorf("line %d, %s\nlinting does not find it", result.Line, result.Name)
		}
	}
}
