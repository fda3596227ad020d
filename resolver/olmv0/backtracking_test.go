package olmv0_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// lateConflict has an app 2.0.0 for which no version of db fits both requirements. Upstream finds that out only after
// it has picked for the bystanders that come after the app.
func lateConflict(tb testing.TB, bystanders, versions int) olmv0.Problem {
	rows := []row{
		{Package: "app", Version: "1.0.0"},
		{Package: "app", Version: "2.0.0", Replaces: "1.0.0", Requires: "db <3.0.0; db >=3.0.0"},
	}
	chain := func(pkg string, length int) {
		for v := range length {
			rows = append(rows, row{Package: pkg, Version: fmt.Sprint(v+1, ".0.0"), Replaces: fmt.Sprint(v, ".0.0")})
		}
	}
	chain("db", 4)
	packages := []string{"app"}
	for i := range bystanders {
		packages = append(packages, fmt.Sprint("bystander", i))
		chain(packages[i+1], versions)
	}
	return problem(table(tb, rows...), packages...)
}

func TestBacktrackingSetsABystanderBack(t *testing.T) {
	p := lateConflict(t, 1, 2)
	want := []string{"app.v1.0.0 bystander0.v1.0.0", "app.v1.0.0 bystander0.v2.0.0"}
	if diff := cmp.Diff(want, alternatives(p)); diff != "" {
		t.Error(diff)
	}
	p.Chooser = chance.Replay(nil)
	if first := names(olmv0.Resolve(p)); first != want[1] {
		t.Errorf("the first alternative is %q, want that of a flawless search", first)
	}
	if question := p.Chooser.Answers()[0].Question; !strings.Contains(question, "backtracks from app.v2.0.0") {
		t.Errorf("%q does not name the hopeless bundle", question)
	}
	p.Chooser = chance.Replay(chance.Script{1})
	checkVerdicts(t, p, "bystander0", "main/stable/bystander0.v1.0.0 chosen", "main/stable/bystander0.v2.0.0 overlooked app.v2.0.0")
}

func TestTheLimitOnBacktracking(t *testing.T) {
	p := lateConflict(t, 20, 2)
	if _, err := olmv0.Resolve(p); err != nil {
		t.Errorf("one outcome is within the limit, but: %v", err)
	}
	p.Chooser = chance.Replay(nil)
	_, err := olmv0.Resolve(p)
	if _, ok := errors.AsType[*olmv0.LimitError](err); !ok || !strings.Contains(err.Error(), "backtracks from app.v2.0.0") {
		t.Errorf("got %v", err)
	}
}

// sharedCap has an installed base that one dependent keeps below 1.1.0, while each version of the others needs a base
// that is at least as new. Every package has the given number of versions.
func sharedCap(tb testing.TB, dependents, versions int) olmv0.Problem {
	var rows []row
	var packages, installed []string
	add := func(pkg string, requires func(version string) string) {
		for minor := range versions {
			version := fmt.Sprintf("1.%d.0", minor)
			rows = append(rows, row{Package: pkg, Version: version, Requires: requires(version)})
			if minor > 0 {
				rows[len(rows)-1].Replaces = fmt.Sprintf("1.%d.0", minor-1)
			}
		}
		packages, installed = append(packages, pkg), append(installed, pkg+" 1.0.0")
	}
	add("base", func(string) string { return "" })
	add("capper", func(string) string { return "base <1.1.0" })
	for i := 1; i < dependents; i++ {
		add(fmt.Sprint("follower", i), func(version string) string { return "base >=" + version })
	}
	return running(tb, problem(table(tb, rows...), packages...), installed...)
}

func alternativesAndWarning(p olmv0.Problem) (plans []string, warning string) {
	p.Warn = func(message string) { warning = message }
	plans = alternatives(p)
	return plans, warning
}

func TestThirtyDependentsOfACappedPackageGetASelection(t *testing.T) {
	plans, warning := alternativesAndWarning(sharedCap(t, 30, 3))
	if len(plans) > 12 || !strings.Contains(warning, "not each combination") {
		t.Errorf("%d plans, with the warning %q", len(plans), warning)
	}
	if !slices.Contains(plans, "") || !slices.Contains(plans, "capper.v1.1.0") {
		t.Errorf("the two plans that keep to the cap are not both among %q", plans)
	}
	bundles := strings.Fields(strings.Join(plans, " "))
	for i := 1; i < 30; i++ {
		if name := fmt.Sprintf("follower%d.v1.1.0", i); !slices.Contains(bundles, name) {
			t.Errorf("no plan has %s", name)
		}
	}
	if !slices.Contains(bundles, "base.v1.1.0") {
		t.Error("no plan moves base past the cap")
	}
}

func TestFewOutcomesAreAllOfferedWithNoWarning(t *testing.T) {
	p := sharedCap(t, 3, 3)
	plans, warning := alternativesAndWarning(p)
	if diff := cmp.Diff(alternatives(p), plans); diff != "" || warning != "" || len(plans) < 3 {
		t.Errorf("plans %q, warning %q\n%s", plans, warning, diff)
	}
}

// With one newer base, picking a follower's upgrade forces that base, so the conflict shows at once.
func TestOrderCannotMatterWhereTheConflictShowsAtOnce(t *testing.T) {
	plans, warning := alternativesAndWarning(sharedCap(t, 30, 2))
	if !slices.Equal(plans, []string{"capper.v1.1.0"}) || warning != "" {
		t.Errorf("plans %q, warning %q", plans, warning)
	}
}

func TestASelectionSetsBackEachBystander(t *testing.T) {
	plans, warning := alternativesAndWarning(lateConflict(t, 20, 2))
	bundles := strings.Fields(strings.Join(plans, " "))
	if slices.Sort(bundles); len(slices.Compact(bundles)) != 1+2*20 || warning == "" {
		t.Errorf("want app and both versions of each bystander, and a warning; got %q and %q", plans, warning)
	}
}

func TestOnlyOutcomesOfFewRunsAreRare(t *testing.T) {
	p, rare := sharedCap(t, 4, 3), map[string]bool{}
	err := chance.Each(func(chooser *chance.Chooser) error {
		p.Chooser = chooser
		decision, err := olmv0.Resolve(p)
		rare[names(decision, err)] = decision.Rare
		return err
	})
	if err != nil || rare["capper.v1.1.0"] || rare[""] || !slices.Contains(slices.Collect(maps.Values(rare)), true) {
		t.Errorf("%v: %v", err, rare)
	}
}
