package olmv0_test

import (
	"errors"
	"fmt"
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
