package olmv0

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/replay"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// rareShare is the share of runs below which an outcome of backtracking is called rare.
const rareShare = 0.01

// pick solves the model, and asks the Chooser where it has several outcomes.
func (r *resolution) pick() ([]solve.Var, error) {
	if r.Chooser == nil {
		return r.firstOutcome()
	}
	parts, err := r.model.Outcomes()
	if backtrack, ok := errors.AsType[*solve.BacktrackError](err); ok {
		r.hopeless = r.nodes[backtrack.Hopeless]
		return r.chooseAfterBacktracking()
	}
	var picks []solve.Var
	for _, part := range parts {
		picks = append(picks, r.chooseInPart(part)...)
	}
	return picks, err
}

func (r *resolution) firstOutcome() ([]solve.Var, error) {
	picks, err := r.model.First()
	if backtrack, ok := errors.AsType[*solve.BacktrackError](err); ok {
		r.hopeless = r.nodes[backtrack.Hopeless]
		picks, err = r.replayed().Tidiest()
		picks = r.amongNodes(picks)
	}
	return picks, err
}

func (r *resolution) chooseInPart(part solve.Part) []solve.Var {
	if len(part) == 1 {
		return part[0]
	}
	results := make([]replay.Result, len(part))
	for i, picks := range part {
		results[i].Picks = picks
	}
	distinct, options := r.tellApart(results)
	return distinct[r.Chooser.ChooseOnceAStep(r.question(), options)].Picks
}

func (r *resolution) chooseAfterBacktracking() ([]solve.Var, error) {
	first, err := r.firstOutcome()
	if err != nil {
		return nil, err
	}
	sample, err := r.sample(r.Warn != nil)
	if err != nil {
		return nil, err
	}
	if sample.Partial {
		r.Warn(fmt.Sprintf("OLM's solver backtracks in namespace %s, and a flaw then lets it make too many different plans to try them all; "+
			"each bundle that a sample of its runs added or dropped was tried, but not each combination", r.Namespace))
	}
	distinct, options := r.tellApart(append([]replay.Result{{Picks: first}}, sample.Results...))
	for i, result := range distinct {
		if result.Share < rareShare {
			options[i] += " (rare)"
		}
	}
	chosen := distinct[r.Chooser.ChooseOnceAStep(r.question(), options)]
	r.rare = chosen.Share < rareShare
	return chosen.Picks, nil
}

func (r *resolution) question() string {
	question := "what the resolver picks in namespace " + r.Namespace
	if r.hopeless != nil {
		question += " after it backtracks from " + r.hopeless.entry.Name + " (a flaw in OLM's solver can then skip, drop or add any bundle)"
	}
	return question
}

// tellApart merges the results that look the same to a user, and words each.
func (r *resolution) tellApart(results []replay.Result) (distinct []replay.Result, options []string) {
	for _, result := range results {
		option := r.wordOutcome(result.Picks)
		if at := slices.Index(options, option); at >= 0 {
			distinct[at].Share += result.Share
		} else {
			distinct, options = append(distinct, result), append(options, option)
		}
	}
	return distinct, options
}

func (r *resolution) wordOutcome(picks []solve.Var) string {
	installs, err := r.installs(picks)
	if err != nil {
		return "it fails with: " + err.Error()
	}
	texts := make([]string, len(installs))
	for i, install := range installs {
		texts[i] = fmt.Sprintf("%s from catalog %s", install.Bundle.Name, install.Catalog)
		if install.Replaces != "" {
			texts[i] += " replacing " + install.Replaces
		}
		if install.Generated != nil {
			texts[i] += " on channel " + install.Channel
		}
		for _, s := range install.Subscriptions {
			texts[i] += " for subscription " + s.Name
		}
	}
	return cmp.Or(strings.Join(texts, ", "), "nothing new")
}
