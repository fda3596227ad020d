package explain

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Bounds on the search for remedies.
const (
	mostTrials = 60
	// mostMoves is how many a remedy has. A second is tried where the first uncovers another culprit.
	mostMoves = 2
	// mostWork is in writes to the simulated clusters, over all trials and their alternatives.
	mostWork = 50_000
)

// Remedies tries repairs for an explanation of this state in the simulator, and returns those that worked, safest
// first. There are none if the package is not stuck, or if the simulator gets further without any.
func (s State) Remedies(ctx context.Context, e Explanation) ([]Remedy, error) {
	if !e.Stuck {
		return nil, nil
	}
	ctx, _ = whatif.WithBudget(ctx, mostWork)
	remedies, err := s.search(ctx, e)
	slices.SortStableFunc(remedies, safestFirst)
	if errors.Is(err, whatif.ErrOverBudget) {
		return remedies, nil
	}
	return remedies, err
}

func (s State) search(ctx context.Context, e Explanation) ([]Remedy, error) {
	var queue [][]move
	for _, m := range s.moves(e) {
		queue = append(queue, []move{m})
	}
	if len(queue) == 0 {
		return nil, nil
	}
	session, err := whatif.State(s).Open(ctx, nil)
	if err != nil {
		return nil, err
	}
	untouched, err := try(ctx, session, nil, "")
	if err != nil || untouched.end.cures(e) {
		return nil, err
	}
	var remedies []Remedy
	for next := 0; next < min(len(queue), mostTrials) && ctx.Err() == nil; next++ {
		moves := queue[next]
		if len(moves) > 1 && slices.ContainsFunc(remedies, func(r Remedy) bool { return r.Risk < Removes }) {
			break
		}
		// Any other error says that the cluster refuses the moves, or does not settle after them.
		switch remedy, uncured, err := s.tryEveryWay(ctx, e, moves, untouched.end); {
		case err == nil:
			remedies = append(remedies, remedy)
		case errors.Is(err, whatif.ErrOverBudget):
			return remedies, err
		case errors.Is(err, errNotCured) && len(moves) < mostMoves:
			queue = append(queue, uncured.followUps(e, moves)...)
		}
	}
	return remedies, ctx.Err()
}

// followUps adds a further move to moves that left the package stuck for another reason. On v0 a second change to one
// object could undo the first, so it is not tried. On v1 all moves edit the extension, each in another field.
func (s State) followUps(e Explanation, made []move) [][]move {
	now := s.Explain(e.Question)
	if !now.Stuck || now.Culprit().sameAs(e.Culprit()) {
		return nil
	}
	var longer [][]move
	for _, m := range s.moves(now) {
		if s.API == cluster.V1 || !slices.ContainsFunc(slices.Concat(made...), func(a Action) bool { return a.change.Target == m[0].change.Target }) {
			longer = append(longer, append(slices.Clone(made), m))
		}
	}
	return longer
}

var errNotCured = errors.New("the moves do not help")

// tryEveryWay returns the remedy as its riskiest alternative has it, or errNotCured and the state after the first
// alternative that is not cured. untouched is where the simulator ends with no move.
func (s State) tryEveryWay(ctx context.Context, e Explanation, moves []move, untouched State) (worst Remedy, uncured State, err error) {
	err = whatif.State(s).Explore(ctx, func(session *whatif.Session) error {
		t, err := try(ctx, session, moves, e.Namespace)
		if err != nil {
			return err
		}
		was, is := untouched.installed(e.Namespace), t.end.installed(e.Namespace)
		breaksAnother := slices.ContainsFunc(t.end.Requested(e.Namespace), func(pkg string) bool { return was[pkg].Name != "" && is[pkg].Name == "" })
		if !t.end.cures(e) || breaksAnother || e.Culprit().Kind.stopsProgress() && maps.Equal(was, is) {
			uncured = t.end
			return errNotCured
		}
		if remedy := s.remedy(e, t); worst.Actions == nil || remedy.Risk > worst.Risk {
			worst = remedy
		}
		return nil
	})
	return worst, uncured, err
}

// stopsProgress is true of causes that keep a bundle from being installed. Hiding their error mends nothing: something
// has to move. The others are faults of a request or a namespace, which can be mended with every version left as it is.
func (k Kind) stopsProgress() bool {
	return slices.Contains([]Kind{
		NoEdge, SkippedEdge, Skipped, Deprecated, HeldBack, UnmetRequirement, PackageConflict, APIConflict, HasDependency, InstallFailed,
	}, k)
}

// trial is what came of some moves in one alternative.
type trial struct {
	// actions are those of the moves, and the approvals that they led to.
	actions []Action
	// installs are in order, and start with what was installed before.
	installs []cluster.Bundle
	end      State
}

// try makes the moves, and approves the plans in the namespace that they lead to. OLM settles after each action, as
// it may between two commands.
func try(ctx context.Context, session *whatif.Session, moves []move, namespace string) (t trial, err error) {
	_, err = session.Settle(ctx)
	planned := slices.Concat(moves...)
	for i := 0; i < len(planned) && err == nil; i++ {
		t.actions, err = append(t.actions, planned[i]), session.Do(ctx, planned[i].change)
		if err == nil && (i == len(planned)-1 || planned[i+1].waits) {
			err = session.ApproveUntil(ctx, namespace, planned[i].until)
			for _, approval := range session.Actions[len(t.actions):] {
				t.actions = append(t.actions, laterApproval(approval.Target, planned[i].until))
			}
		}
	}
	if err != nil {
		return t, err
	}
	end, err := session.State(ctx)
	t.installs, t.end = session.History.Installs, State(end)
	return t, err
}

// cures reports whether what an explanation complained of is over in this state.
func (s State) cures(e Explanation) bool {
	have, installed := s.installed(e.Namespace)[e.Package]
	switch {
	case s.API == cluster.V0 && s.namespace(e.Namespace).resolution().err != nil:
		return false // Whatever was gained, nothing in the namespace would ever move again.
	case e.namesBundle():
		return installed && e.admits(Bundle{Version: have.Version, Catalog: have.Catalog})
	case e.Goal != "":
		return installed && (have.Version == e.Goal || versions.Compare(have.Version, e.Goal) > 0 && !s.Explain(e.Question).Stuck)
	case installed:
		now := s.Explain(e.Question)
		return !now.Stuck || now.Goal != "" && now.Message == "" && now.Culprit().Kind != InstallFailed && now.Culprit().Kind != AwaitingApproval
	}
	// Giving a package up helps only if it kept others from resolving.
	others := s.Requested(e.Namespace)
	return s.API == cluster.V0 && e.Message != "" && e.Culprit().Kind != InstallFailed && len(others) > 0 && !slices.Contains(others, e.Package)
}
