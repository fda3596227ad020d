package dryrun

import (
	"cmp"
	"context"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
)

// Report has an outcome for each API.
type Report struct {
	Outcomes []*Outcome `json:"outcomes"`
}

// Verdict sums up an outcome.
type Verdict string

// The verdicts.
const (
	Resolves Verdict = "resolves"
	HeldBack Verdict = "held back"
	Fails    Verdict = "fails"
	Loops    Verdict = "loops"
)

// Outcome is what one OLM would do.
type Outcome struct {
	OLM      cluster.API `json:"olm"`
	Verdict  Verdict     `json:"verdict"`
	Packages []Package   `json:"packages"`
	// Plans are the InstallPlans, in order.
	Plans        []Plan   `json:"plans,omitempty"`
	Approvals    int      `json:"approvals"`
	Explanations []Answer `json:"explanations,omitempty"`
	Notes        []string `json:"notes,omitempty"`

	play *play
}

// Package is the way that one package went.
type Package struct {
	Name string `json:"name"`
	// Path is each version that was installed, in order, starting with one that was there before.
	Path []string `json:"path"`
	// Version is where it ends, and empty if it is not installed then.
	Version string `json:"version"`
	Catalog string `json:"catalog,omitempty"`
	Channel string `json:"channel,omitempty"`
	// NeededBy is set for a dependency, which nobody asked for.
	NeededBy string `json:"neededBy,omitempty"`

	bundles []string
}

// Plan is one InstallPlan.
type Plan struct {
	Bundles       []string `json:"bundles"`
	NeedsApproval bool     `json:"needsApproval"`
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
		outcome, err := (&play{Input: in, api: api}).outcome(ctx)
		if err == nil && outcome.unsupportedGroup(ctx) {
			note := "The OperatorGroup targets its own namespace, since not every operator here can watch all namespaces."
			outcome, err = (&play{Input: in, api: api, ownNamespace: true, notes: []string{note}}).outcome(ctx)
		}
		if err != nil {
			return nil, err
		}
		report.Outcomes = append(report.Outcomes, outcome)
	}
	return report, nil
}

// Resolved reports whether every OLM gives all that was asked for.
func (r *Report) Resolved() bool {
	return !slices.ContainsFunc(r.Outcomes, func(o *Outcome) bool { return o.Verdict != Resolves })
}

func (o *Outcome) unsupportedGroup(ctx context.Context) bool {
	csvs, _ := cluster.List[*v1alpha1.ClusterServiceVersion](ctx, o.play.cluster, o.play.namespace) // The simulator always lists.
	return slices.ContainsFunc(csvs, func(csv *v1alpha1.ClusterServiceVersion) bool {
		return csv.Status.Reason == v1alpha1.CSVReasonUnsupportedOperatorGroup
	})
}

func (p *play) outcome(ctx context.Context) (*Outcome, error) {
	if err := p.run(ctx); err != nil {
		return nil, err
	}
	state, err := explain.State{API: p.api, Found: cluster.Found{Sources: p.published}}.Read(ctx, p.cluster, nil)
	if err != nil {
		return nil, err
	}
	o := &Outcome{OLM: p.api, Verdict: Resolves, Packages: p.packages(state), Plans: p.plans, Notes: p.notes, play: p}
	for _, plan := range p.plans {
		if plan.NeedsApproval {
			o.Approvals++
		}
	}
	for _, answer := range p.chooser.Answers() {
		o.Notes = append(o.Notes, "Chance has a say, and this is one outcome: "+answer.String()+".")
	}
	if p.loop != nil {
		e := explain.Loop(p.published, p.loop)
		o.Verdict, o.Explanations = Loops, []Answer{{Explanation: e, Text: append([]string{p.loop.Error() + "."}, e.Lines()...)}}
		return o, nil //nolint:nilerr // A loop is an answer.
	}
	return o, o.explain(ctx, state)
}

// packages lists those that were asked for, and then their dependencies.
func (p *play) packages(state explain.State) []Package {
	names := p.packageNames()
	for _, name := range state.Requested(p.namespace) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	packages := make([]Package, len(names))
	for i, name := range names {
		packages[i] = Package{Name: name, Path: []string{}}
		for _, bundle := range p.history.Installs {
			if bundle.Package == name {
				packages[i].Path, packages[i].bundles = append(packages[i].Path, bundle.Version), append(packages[i].bundles, bundle.Name)
			}
		}
		packages[i].locate(state.Objects)
	}
	return packages
}

func (p *Package) locate(objects []object.Object) {
	for _, obj := range objects {
		if bundle, ok := cluster.InstalledBy(obj); ok && bundle.Package == p.Name {
			p.Version, p.Catalog = bundle.Version, bundle.Catalog
		} else if sub, ok := obj.(*v1alpha1.Subscription); ok && sub.Spec.Package == p.Name {
			p.Channel, p.Catalog = sub.Spec.Channel, cmp.Or(p.Catalog, sub.Spec.CatalogSource)
		}
	}
}

// explain answers for what is stuck, for the rest, and then the user's own questions.
func (o *Outcome) explain(ctx context.Context, state explain.State) error {
	p := o.play
	explanations := state.Diagnose(p.namespace)
	for i, pkg := range o.Packages {
		e, dependency := state.Explain(explain.Question{Namespace: p.namespace, Package: pkg.Name}), i >= len(p.requests)
		if at := slices.IndexFunc(e.Causes, func(c explain.Cause) bool { return c.Kind == explain.Required }); at >= 0 {
			o.Packages[i].NeededBy = e.Causes[at].By.Package
		}
		switch {
		case !e.Stuck:
			explanations = append(explanations, e)
		case e.Goal == "" || e.Culprit().Kind == explain.InstallFailed:
			o.Verdict = Fails
		case o.Verdict == Resolves && !dependency:
			o.Verdict = HeldBack
		}
	}
	unasked := len(explanations)
	for _, q := range p.questions {
		q.Namespace = p.namespace
		explanations = append(explanations, state.Explain(q))
	}
	for i, e := range explanations {
		answer := Answer{Explanation: e, Text: e.Lines()}
		if i >= unasked || o.Verdict != Resolves {
			var err error
			if answer.Remedies, err = state.Remedies(ctx, e); err != nil {
				return err
			}
		}
		o.Explanations = append(o.Explanations, answer)
	}
	return nil
}
