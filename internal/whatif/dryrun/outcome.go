package dryrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Report has an outcome for each API.
type Report struct {
	Outcomes []*Outcome `json:"outcomes"`
}

// Ending sums up an outcome.
type Ending string

// The endings, from the best to the worst.
const (
	Resolves Ending = "resolves"
	HeldBack Ending = "held back"
	Fails    Ending = "fails"
	Loops    Ending = "loops"
)

func (e Ending) severity() int { return slices.Index([]Ending{Resolves, HeldBack, Fails, Loops}, e) }

// Outcome is what one OLM would do. Where chance has a say, it is the worst alternative, and Notes name others.
type Outcome struct {
	OLM      cluster.API `json:"olm"`
	Ending   Ending      `json:"verdict"`
	Packages []Package   `json:"packages"`
	// Plans are the InstallPlans, in order.
	Plans        []whatif.Plan `json:"plans,omitempty"`
	Approvals    int           `json:"approvals"`
	Explanations []Answer      `json:"explanations,omitempty"`
	Notes        []string      `json:"notes,omitempty"`

	setup  whatif.Setup
	played *whatif.Outcome
	// others are the other alternatives.
	others []*Outcome
}

// Package is the way that one package went, and why it is there.
type Package struct {
	whatif.Package
	// NeededBy is set for a dependency, which nobody asked for.
	NeededBy string `json:"neededBy,omitempty"`
	// Content is nil if its catalog lacks it.
	Content *catalogs.Package `json:"-"`
}

// Answer is an explanation, with its words and its remedies.
type Answer struct {
	explain.Explanation
	Text     []string         `json:"text"`
	Remedies []explain.Remedy `json:"remedies,omitempty"`
}

// Run plays the input under each API.
func (in *Input) Run(ctx context.Context, apis []cluster.API) (*Report, error) {
	report := &Report{}
	for _, api := range apis {
		o, err := in.runOn(ctx, api)
		if err != nil {
			return nil, err
		}
		report.Outcomes = append(report.Outcomes, o)
	}
	return report, nil
}

// Remedies may cost twice what the outcome did, or else leastRemedyWork, in writes to the simulated clusters.
const leastRemedyWork = 20_000

func (in *Input) runOn(ctx context.Context, api cluster.API) (*Outcome, error) {
	setup, notes := in.Setup, slices.Clone(in.notes)
	setup.API = api
	counting, played := whatif.WithBudget(ctx, math.MaxInt)
	o, err := worstOutcome(counting, setup)
	switch {
	case err != nil:
	case len(in.Groups) > 0 && api == cluster.V1:
		notes = append(notes, "Passed over: the OperatorGroup, which OLM v1 does not read.")
	case len(in.Groups) == 0 && o.played.UnsupportedGroup():
		notes = append(notes, "The OperatorGroup targets its own namespace, since not every operator here can watch all namespaces.")
		setup.Groups = append(setup.Groups, whatif.Group(o.played.Namespace))
		o, err = worstOutcome(counting, setup)
	case len(in.Groups) == 0 && api == cluster.V0 && in.fromFiles:
		notes = append(notes, "The files have no OperatorGroup, so the namespace is taken to have one that targets all namespaces.")
	}
	if err != nil {
		return nil, err
	}
	ctx, search := whatif.WithBudget(ctx, max(2*played.Spent, leastRemedyWork))
	if err = o.advise(ctx, in.questions); search.Refused {
		o.Notes = append(o.Notes, "The search for remedies stopped at its limit. Fewer packages in one run leave it more room.")
	}
	o.Notes = append(notes, o.Notes...)
	return o, err
}

// Resolved reports whether every OLM gives all that was asked for, whichever way chance goes.
func (r *Report) Resolved() bool {
	return !slices.ContainsFunc(r.Outcomes, func(o *Outcome) bool { return o.Ending != Resolves })
}

// Title says what was asked.
func (o *Outcome) Title() string { return "What becomes of " + strings.Join(o.setup.Packages(), ", ") }

func worstOutcome(ctx context.Context, setup whatif.Setup) (*Outcome, error) {
	played, err := setup.Play(ctx)
	if err != nil && !errors.Is(err, chance.ErrPastLimit) {
		return nil, err
	}
	all := make([]*Outcome, len(played))
	for i, one := range played {
		all[i] = judge(setup, one)
	}
	slices.SortStableFunc(all, func(a, b *Outcome) int { return b.Ending.severity() - a.Ending.severity() })
	worst := all[0]
	worst.others = all[1:]
	if err != nil && worst.Ending == Resolves {
		return nil, err // One that was not tried may fail.
	} else if err != nil {
		worst.Notes = append(worst.Notes, "A worse outcome is possible: "+err.Error()+".")
	}
	for _, answer := range worst.played.Chance {
		worst.Notes = append(worst.Notes, "Chance has a say, and this is one outcome: "+answer.String()+".")
	}
	for _, other := range all[1:] {
		var ends []string
		for _, p := range other.Packages {
			ends = append(ends, fmt.Sprintf("%s %s (%s)", p.Name, cmp.Or(p.Version, "not installed"), cmp.Or(p.Catalog, "no catalog")))
		}
		worst.Notes = append(worst.Notes, fmt.Sprintf("Of %d outcomes, another is %q: %s.", len(all), other.Ending, strings.Join(ends, ", ")))
	}
	return worst, nil
}

// judge finds the ending, and explains what is stuck and then the rest.
func judge(setup whatif.Setup, played *whatif.Outcome) *Outcome {
	o := &Outcome{OLM: setup.API, Ending: Resolves, Plans: played.Plans, Notes: played.Notes, setup: setup, played: played}
	for _, note := range cluster.LimitNotes(played.End.Objects, setup.Platform) {
		o.Notes = append(o.Notes, note+".")
	}
	for _, plan := range o.Plans {
		if plan.NeedsApproval {
			o.Approvals++
		}
	}
	for _, p := range played.Packages {
		o.Packages = append(o.Packages, Package{Package: p, Content: setup.Home(p.Name, p.Catalog).Content.Package(p.Name)})
		if !slices.IsSortedFunc(p.Path, versions.Compare) && played.Loop == nil {
			o.Notes = append(o.Notes, p.Name+" goes to a lower version on its way: OLM follows edges, and never compares versions.")
		}
	}
	for _, obj := range played.End.Objects {
		if c, _ := cluster.ConditionsOf(obj).Find("Deprecated"); c.Status == "True" {
			o.Notes = append(o.Notes, fmt.Sprintf("OLM reports a deprecation on %s: %s", object.RefTo(obj), c.Message))
		}
	}
	state := explain.State(played.End)
	if played.Loop != nil {
		e := explain.Loop(state.Sources, played.Loop)
		o.Ending, o.Explanations = Loops, []Answer{{Explanation: e, Text: append([]string{played.Loop.Error() + "."}, e.Lines()...)}}
		return o
	}
	o.add(state.Diagnose(played.Namespace)...)
	requested := state.ExplainAll(played.Namespace)
	for i, p := range o.Packages {
		var e explain.Explanation
		if at := slices.IndexFunc(requested, func(e explain.Explanation) bool { return e.Package == p.Name }); at >= 0 {
			e = requested[at]
		} else {
			e = state.Explain(explain.Question{Namespace: played.Namespace, Package: p.Name})
		}
		dependency := i >= len(setup.Requests)
		if at := slices.IndexFunc(e.Causes, func(c explain.Cause) bool { return c.Kind == explain.Required }); at >= 0 {
			o.Packages[i].NeededBy = e.Causes[at].By.Package
		}
		switch {
		case !e.Stuck && p.Version != "":
			o.add(e)
		case !e.Stuck:
			o.add(e)
			o.Ending, o.Notes = Fails, append(o.Notes, "OLM never installs "+p.Name+", and no cause was found.")
		case p.Version == "" || e.Goal == "" || e.Culprit().Kind == explain.InstallFailed:
			o.Ending = Fails
		case o.Ending == Resolves && !dependency:
			o.Ending = HeldBack
		}
	}
	return o
}

func (o *Outcome) add(explanations ...explain.Explanation) {
	for _, e := range explanations {
		o.Explanations = append(o.Explanations, Answer{Explanation: e, Text: e.Lines()})
	}
}

// advise answers the user's own questions, and looks for remedies to those and to an ending that falls short.
func (o *Outcome) advise(ctx context.Context, questions []explain.Question) (err error) {
	if o.Ending == Loops {
		return nil
	}
	state, first := explain.State(o.played.End), 0
	if o.Ending == Resolves {
		first = len(o.Explanations)
	}
	for _, q := range questions {
		q.Namespace = o.played.Namespace
		o.add(state.Explain(q))
	}
	for i := first; i < len(o.Explanations) && err == nil; i++ {
		o.Explanations[i].Remedies, err = state.Remedies(ctx, o.Explanations[i].Explanation)
	}
	return err
}
