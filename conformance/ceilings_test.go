package conformance

import (
	"testing"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
)

// The counts that have a ceiling, and those that the ceilings are measured against.
const (
	backtracking  = "outcome: upstream backtracks"
	unsampled     = "backtracking: upstream gave an outcome too rare for our sample"
	partial       = "backtracking: ours is a selection"
	offered       = "backtracking: alternatives offered"
	unconfirmed   = "backtracking: rare alternatives that upstream did not show"
	unsatisfiable = "outcome: ConstraintsNotSatisfiable"
	otherConflict = "outcome: ConstraintsNotSatisfiable, in other words than upstream's"
	prevented     = "outcome: ErrorPreventedResolution"
	otherError    = "outcome: ErrorPreventedResolution, in other words than upstream's"
	solutions     = "solutions"
	unchecked     = "solutions that cannot be checked"
	allCompared   = "resolutions compared"
)

// ceiling bounds something that a comparison lets pass, so that the excuse cannot grow unnoticed. The count may be
// a percentage of another, and a few more, since upstream is random and a run may be small.
type ceiling struct {
	count, of     string
	percent, plus int
}

func (c ceiling) most(counts tally) int { return counts[c.of]*c.percent/100 + c.plus }

func (t tally) checkCeilings(tb testing.TB, ceilings ...ceiling) {
	tb.Helper()
	for _, c := range ceilings {
		if most := c.most(t); t[c.count] > most {
			tb.Errorf("%q is %d, above its ceiling of %d (%d%% of %q, plus %d)", c.count, t[c.count], most, c.percent, c.of, c.plus)
		}
	}
}

// noteTolerated counts all that compare lets pass.
func (t tally) noteTolerated(c comparison) {
	t.note(allCompared, true)
	t.note(backtracking, c.backtracks)
	t.note(unsampled, c.unsampled)
	t.note(partial, c.partial)
	if c.backtracks {
		t[offered] += len(c.outcomes)
		t[unconfirmed] += len(c.unseen)
	}
	failure := c.outcomes[0].Failure
	t.note(unsatisfiable, failure == oracle.Unsatisfiable)
	t.note(otherConflict, failure == oracle.Unsatisfiable && !c.sameMessage)
	t.note(prevented, failure == oracle.Prevented)
	t.note(otherError, failure == oracle.Prevented && !c.sameMessage)
}
