package dryrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Ending sums up an outcome.
type Ending string

// The endings, from the best to the worst.
const (
	Resolves Ending = "resolves"
	HeldBack Ending = "held back"
	Fails    Ending = "fails"
	Loops    Ending = "loops"
)

// Severity is higher for a worse ending.
func (e Ending) Severity() int { return slices.Index([]Ending{Resolves, HeldBack, Fails, Loops}, e) }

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
	// Installed is the version that it has at the start, if any.
	Installed string `json:"installed,omitempty"`
	// Approvals counts the plans that need one, and have a bundle of it.
	Approvals int `json:"approvals,omitempty"`
	// BlockedBy is the culprit, if it falls short of the head of what it follows.
	BlockedBy *explain.Cause `json:"blockedBy,omitempty"`
	// Content is nil if its catalog lacks it.
	Content *catalogs.Package `json:"-"`
}

// Answer is an explanation, with its words and its remedies.
type Answer struct {
	explain.Explanation
	Text     []string         `json:"text"`
	Remedies []explain.Remedy `json:"remedies,omitempty"`
}

// End is the simulated cluster at the end.
func (o *Outcome) End() whatif.State { return o.played.End }

// Forget lets go of the simulated clusters, which End and WriteFeature need, and which a fleet has too many of.
func (o *Outcome) Forget() { o.played, o.others = nil, nil }

func worstOutcome(ctx context.Context, setup whatif.Setup) (*Outcome, error) {
	played, err := setup.Play(ctx)
	if err != nil && !errors.Is(err, chance.ErrPastLimit) {
		return nil, err
	}
	all := make([]*Outcome, len(played))
	for i, one := range played {
		all[i] = judge(setup, one)
	}
	slices.SortStableFunc(all, func(a, b *Outcome) int { return b.Ending.Severity() - a.Ending.Severity() })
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
	for _, note := range maxversion.Notes(played.End.Objects, setup.Platform) {
		o.Notes = append(o.Notes, note+".")
	}
	for _, plan := range o.Plans {
		if plan.NeedsApproval {
			o.Approvals++
		}
	}
	for _, p := range played.Packages {
		o.Packages = append(o.Packages, PackageOf(setup, p, o.Plans))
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
		if at := slices.IndexFunc(o.Packages, func(p Package) bool { return p.Name == played.Loop.Bundles[0].Package }); at >= 0 {
			o.Packages[at].BlockedBy = new(e.Culprit())
		}
		o.Ending, o.Explanations = Loops, []Answer{{Explanation: e, Text: append([]string{played.Loop.Error() + "."}, e.Lines()...)}}
		return o
	}
	o.explainPackages(state)
	return o
}

// PackageOf adds to the way that a package went what the setup and the plans that were approved say of it.
func PackageOf(setup whatif.Setup, went whatif.Package, plans []whatif.Plan) Package {
	p := Package{Package: went, Content: setup.Home(went.Name, went.Catalog).Content.Package(went.Name)}
	for _, r := range setup.Requests {
		if r.Package == p.Name && r.Installed != nil {
			p.Installed = r.Installed.Version
		}
	}
	isOwn := func(name string) bool {
		return slices.Contains(p.Bundles, name) || p.Content != nil && p.Content.Bundle(name) != nil
	}
	for _, plan := range plans {
		if plan.NeedsApproval && slices.ContainsFunc(plan.Bundles, isOwn) {
			p.Approvals++
		}
	}
	return p
}

// explainPackages also finds the ending of an outcome that has no loop.
func (o *Outcome) explainPackages(state explain.State) {
	setup, played := o.setup, o.played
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
		if e.Stuck {
			o.Packages[i].BlockedBy = new(e.Culprit())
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
