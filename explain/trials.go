package explain

import (
	"context"
	"errors"
	"reflect"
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
)

// Remedies tries repairs for an explanation of this state in the simulator, and returns those that worked, safest
// first. There are none if the package is not stuck, or if the simulator gets further without any.
func (s State) Remedies(ctx context.Context, e Explanation) ([]Remedy, error) {
	if !e.Stuck {
		return nil, nil
	}
	session, err := whatif.State(s).Open(ctx, nil)
	if err != nil {
		return nil, err
	}
	untouched, _, err := try(ctx, session, nil, "")
	if err != nil || untouched.cures(e) {
		return nil, err
	}
	var remedies []Remedy
	var queue [][]move
	for _, m := range s.moves(e) {
		queue = append(queue, []move{m})
	}
	for next := 0; next < min(len(queue), mostTrials) && ctx.Err() == nil; next++ {
		moves := queue[next]
		if len(moves) > 1 && slices.ContainsFunc(remedies, func(r Remedy) bool { return r.Risk < Removes }) {
			break
		}
		remedy, after, worked := s.tryEveryWay(ctx, e, moves)
		if worked {
			remedies = append(remedies, remedy)
		} else if after.API != "" && len(moves) < mostMoves {
			queue = append(queue, after.followUps(e, moves)...)
		}
	}
	slices.SortStableFunc(remedies, safestFirst)
	return remedies, ctx.Err()
}

// followUps adds a further move to moves that left the package stuck for another reason. On v0 a second change to one
// object could undo the first, so it is not tried. On v1 all moves edit the extension, each in another field.
func (s State) followUps(e Explanation, made []move) [][]move {
	now := s.Explain(e.Question)
	if !now.Stuck || reflect.DeepEqual(now.Culprit(), e.Culprit()) {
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

// tryEveryWay returns the remedy as the first alternative has it, or else the state after the first that is not cured.
// Moves that the cluster refuses, or that keep it from settling, leave the zero State.
func (s State) tryEveryWay(ctx context.Context, e Explanation, moves []move) (remedy Remedy, uncured State, worked bool) {
	err := whatif.State(s).Explore(ctx, func(session *whatif.Session) error {
		after, actions, err := try(ctx, session, moves, e.Namespace)
		switch {
		case err != nil:
		case !after.cures(e):
			uncured, err = after, errNotCured
		case remedy.Actions == nil:
			remedy = s.remedy(e.Question, actions, after)
		}
		return err
	})
	return remedy, uncured, err == nil
}

// try makes the moves, and approves the plans in the namespace that they lead to. OLM settles after each action, as
// it may between two commands.
func try(ctx context.Context, session *whatif.Session, moves []move, namespace string) (State, []Action, error) {
	_, err := session.Settle(ctx)
	var actions []Action
	planned := slices.Concat(moves...)
	for i := 0; i < len(planned) && err == nil; i++ {
		actions, err = append(actions, planned[i]), session.Do(ctx, planned[i].change)
		if err == nil && (i == len(planned)-1 || planned[i+1].waits) {
			err = session.ApproveAll(ctx, namespace)
			for _, approval := range session.Actions[len(actions):] {
				actions = append(actions, laterApproval(approval.Target))
			}
		}
	}
	if err != nil {
		return State{}, nil, err
	}
	after, err := session.State(ctx)
	return State(after), actions, err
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
