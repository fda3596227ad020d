package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/whatif"
)

// A failure shows only so much.
const (
	mostExplained = 3
	mostRemedies  = 2
	// leastRemedyWork lets even the smallest scenario try a few remedies. It is in writes to a cluster.
	leastRemedyWork = 1000
)

// Explain says, in lines of text, what lies behind a step's error: a false claim, or an upgrade loop. For a claim
// that names no package it says what is stuck, if anything is. It cannot fail, since the error is what matters.
func (w *World) Explain(ctx context.Context, failure error) (lines []string) {
	if loop, ok := errors.AsType[*cluster.LoopError](failure); ok {
		return explain.Loop(w.shelf.published, loop).Lines()
	}
	if meta.IsNoMatchError(failure) {
		return w.Platform.Advice(failure.Error())
	}
	claim, ok := errors.AsType[*Mismatch](failure)
	if !ok || w.API.Is2023() || w.session.Moving {
		return nil
	}
	defer func() {
		if fault := recover(); fault != nil {
			lines = append(lines, fmt.Sprintf("(The explanation broke off: %v)", fault))
		}
	}()
	state, err := w.state(ctx)
	if err != nil {
		return []string{fmt.Sprintf("(There is no explanation: %v)", err)}
	}
	explanations := w.answer(state, claim.questions)
	for _, e := range explanations {
		lines = appendNew(lines, e.Lines()...)
	}
	if at := slices.IndexFunc(explanations, func(e explain.Explanation) bool { return e.Stuck }); at >= 0 {
		lines = append(lines, w.remedyLines(ctx, state, explanations[at])...)
	}
	return lines
}

func (w *World) answer(state explain.State, questions []explain.Question) []explain.Explanation {
	if len(questions) == 0 {
		stuck := state.Diagnose(w.namespace)
		return stuck[:min(len(stuck), mostExplained)]
	}
	var explanations []explain.Explanation
	for _, q := range questions[:min(len(questions), mostExplained)] {
		q.Namespace = w.namespace
		explanations = append(explanations, state.Explain(q))
	}
	return explanations
}

// remedyLines may do twice the work that the scenario did, and then finishes the settling that is under way.
func (w *World) remedyLines(ctx context.Context, state explain.State, e explain.Explanation) []string {
	ctx, budget := whatif.WithBudget(ctx, max(2*w.session.Work, leastRemedyWork))
	remedies, _ := state.Remedies(ctx, e) // Those found before an error did work.
	var lines []string
	for _, remedy := range remedies[:min(len(remedies), mostRemedies)] {
		lines = append(lines, fmt.Sprintf("This worked in the simulator: %s [%s]", remedy, remedy.Risk))
	}
	if budget.Refused {
		lines = append(lines, "(The search for remedies stopped at its limit, so not all were tried.)")
	}
	return lines
}

func appendNew(lines []string, more ...string) []string {
	for _, line := range more {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// state reads the scenario's part of the cluster, on any back end.
func (w *World) state(ctx context.Context) (explain.State, error) {
	state := explain.State{API: w.API, Variants: w.Variants, Platform: w.Platform, Gates: w.Gates, Found: cluster.Found{Sources: w.shelf.published}}
	return state.Read(ctx, w.cluster, w.namespaces, w.customKinds...)
}

// about says which bundle a false claim is about. Without a version it is about the package as it stands.
func (m *Mismatch) about(bundle cluster.Bundle) *Mismatch {
	m.questions = append(m.questions, explain.Question{Package: bundle.Package, Version: bundle.Version, Catalog: bundle.Catalog})
	return m
}

// aboutRows makes a false table of bundles one about the rows that are missing, and then about those in surplus.
func (m *Mismatch) aboutRows(header []string, expected, found [][]string) {
	t, asked := table{columns: header}, []string{""}
	for i, cells := range slices.Concat(expected, found) {
		bundle, otherSide := cluster.Bundle{Package: t.cell(row{cells: cells}, "package")}, expected
		if i < len(expected) {
			bundle.Version, bundle.Catalog, otherSide = t.cell(row{cells: cells}, "version"), t.cell(row{cells: cells}, "catalog"), found
		}
		if !slices.Contains(asked, bundle.Package) && !slices.ContainsFunc(otherSide, func(other []string) bool { return slices.Equal(other, cells) }) {
			asked = append(asked, bundle.Package)
			m = m.about(bundle)
		}
	}
}
