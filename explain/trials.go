package explain

import (
	"context"
	"reflect"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
)

// Bounds on the search for remedies.
const (
	mostTrials = 60
	// mostMoves is how many a remedy has. A second is tried where the first uncovers another culprit.
	mostMoves = 2
	// mostAlternatives is how many ways chance may have. A remedy has to work in all of them.
	mostAlternatives = 16
	// mostActions ends an upgrade loop in which each hop is approved.
	mostActions = 250
)

// Remedies tries repairs for an explanation of this state in the simulator, and returns those that worked, safest
// first. There are none if the package is not stuck, or if the simulator gets further without any.
func (s State) Remedies(ctx context.Context, e Explanation) ([]Remedy, error) {
	if !e.Stuck {
		return nil, nil
	}
	untouched, _, err := s.try(ctx, nil, nil, "")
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

// followUps continues moves that left the package stuck for another reason. It changes no object twice, unless in
// another of its fields.
func (s State) followUps(e Explanation, made []move) [][]move {
	now := s.Explain(e.Question)
	if !now.Stuck || reflect.DeepEqual(now.Culprit(), e.Culprit()) {
		return nil
	}
	var longer [][]move
	for _, m := range s.moves(now) {
		if s.API == cluster.V1 || !slices.ContainsFunc(slices.Concat(made...), func(a Action) bool { return a.target == m[0].target }) {
			longer = append(longer, append(slices.Clone(made), m))
		}
	}
	return longer
}

// tryEveryWay returns the state after the first way that fails, or else the remedy as the first way has it.
// Moves that the cluster refuses, or that keep it from settling, leave the zero State.
func (s State) tryEveryWay(ctx context.Context, e Explanation, moves []move) (remedy Remedy, after State, worked bool) {
	scripts := []chance.Script{nil}
	for i := 0; i < len(scripts); i++ {
		chooser := chance.Replay(scripts[i])
		after, actions, err := s.try(ctx, chooser, moves, e.Namespace)
		if scripts = append(scripts, chooser.Untried()...); err != nil || len(scripts) > mostAlternatives {
			return Remedy{}, State{}, false
		}
		if !after.cures(e) {
			return Remedy{}, after, false
		}
		if i == 0 {
			remedy = s.remedy(e.Question, actions, after)
		}
	}
	return remedy, State{}, true
}

// try makes the moves in a fresh simulator, and approves the plans in the namespace that they lead to. OLM settles
// after each action, as it may between two commands.
func (s State) try(ctx context.Context, chooser *chance.Chooser, moves []move, namespace string) (State, []Action, error) {
	c, err := s.Load(ctx, chooser)
	if err != nil {
		return s, nil, err
	}
	if _, err := c.Settle(ctx); err != nil {
		return s, nil, err
	}
	var actions []Action
	planned := slices.Concat(moves...)
	for i, action := range planned {
		if err := action.Apply(ctx, c); err != nil {
			return s, nil, err
		}
		s.Sources, actions = action.sources(s.API, s.Sources), append(actions, action)
		if _, err := c.Settle(ctx); err != nil {
			return s, nil, err
		}
		if i == len(planned)-1 || planned[i+1].waits {
			if actions, err = approveAll(ctx, c, namespace, actions); err != nil {
				return s, nil, err
			}
		}
	}
	s, err = s.Read(ctx, c, nil)
	return s, actions, err
}

// approveAll approves plans until none waits, and adds an action for each.
func approveAll(ctx context.Context, c cluster.Cluster, namespace string, actions []Action) ([]Action, error) {
	for len(actions) < mostActions {
		waiting, err := cluster.ApproveNext(ctx, c, namespace)
		if err != nil || waiting == "" {
			return actions, err
		}
		if _, err := c.Settle(ctx); err != nil {
			return nil, err
		}
		actions = append(actions, laterApproval(object.Subscription.Ref(namespace, waiting)))
	}
	return actions, nil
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
