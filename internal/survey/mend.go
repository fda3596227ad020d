package survey

import (
	"context"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

// mend gives the findings about the graph a fix, where one of the candidates stands its trial.
func (p *packageSurvey) mend(ctx context.Context, bench *install.Bench) error {
	if !p.Mend {
		return nil
	}
	for _, f := range p.invalid {
		if err := p.mendInvalid(ctx, bench, f); err != nil {
			return err
		}
	}
	type key struct {
		api       cluster.API
		channel   string
		lacksEdge bool
	}
	mendable := slices.DeleteFunc(slices.Clone(p.findings), func(f *Finding) bool {
		return f.NeverRan || !f.lacksEdge && f.Kind != Loop && f.Kind != Downgrade
	})
	for _, faulty := range grouping.By(mendable, func(f *Finding) key { return key{f.OLM, f.Channel, f.lacksEdge} }) {
		if err := p.mendPaths(ctx, bench, faulty); err != nil {
			return err
		}
	}
	return nil
}

// mendPaths takes the first candidate that ends all these findings of a channel, and brings no new one about.
func (p *packageSurvey) mendPaths(ctx context.Context, bench *install.Bench, faulty []*Finding) error {
	first := faulty[0]
	g := p.graphOf(first.Channel)
	candidates := g.withoutBackwardEdges()
	if first.lacksEdge {
		var stops []*catalogs.Bundle
		// No edge may lead down from a version above the head.
		faulty = slices.DeleteFunc(faulty, func(f *Finding) bool { return !g.isBelowHead(f.stop()) })
		for _, f := range faulty {
			stops = append(stops, f.stop())
		}
		candidates = g.withEdgesFrom(stops)
	}
	tolerated := map[Identity]bool{}
	for _, f := range p.findings {
		tolerated[f.Identity] = !slices.Contains(faulty, f)
	}
	for _, edits := range p.editableFirst(candidates) {
		after, err := p.try(ctx, bench, edits, first.OLM)
		if err != nil {
			return err
		}
		if after != nil && !slices.ContainsFunc(after.findings, func(f *Finding) bool { return !tolerated[f.Identity] && !f.NeverRan }) {
			for _, f := range faulty {
				f.offer(edits)
			}
			break
		}
	}
	return nil
}

// mendInvalid takes, of the candidates that opm would serve, the first with the fewest findings. The fault hid those.
func (p *packageSurvey) mendInvalid(ctx context.Context, bench *install.Bench, f *Finding) error {
	if pkg := p.content().Package(p.Name); pkg == nil || pkg.Channel(f.Culprit.Channel) == nil || !isOfGraph.MatchString(f.Fault) {
		return nil
	}
	var best *packageSurvey
	for _, edits := range p.editableFirst(p.graphOf(f.Culprit.Channel).withOneChain()) {
		after, err := p.try(ctx, bench, edits, cluster.V0)
		if err != nil {
			return err
		}
		if after != nil && (best == nil || len(after.findings) < len(best.findings)) {
			best = after
			if f.offer(edits); len(after.findings) == 0 {
				break
			}
		}
	}
	return nil
}

func (w *World) editableFirst(candidates [][]edge.Edit) [][]edge.Edit {
	isDerived := func(edits []edge.Edit) bool {
		return w.CanEdit != nil && slices.ContainsFunc(edits, func(e edge.Edit) bool { return !w.CanEdit(e.New.Name, string(e.Field)) })
	}
	slices.SortStableFunc(candidates, func(a, b []edge.Edit) int { return order.TrueLast(isDerived(a), isDerived(b)) })
	return candidates
}

// stop is the bundle from which the finding's path does not go on.
func (f *Finding) stop() *catalogs.Bundle { return f.trip.States[f.trip.At].Followed().Bundle }

func (f *Finding) offer(edits []edge.Edit) {
	f.Fix, f.Culprit.Bundle, f.Culprit.Field = edits, edits[0].New.Name, string(edits[0].Field)
}

func (p *packageSurvey) content() *catalogs.Catalog {
	return contentOf(sourcesOf(p.Catalogs), p.Catalog)
}

func (p *packageSurvey) graphOf(channel string) graph {
	pkg := p.content().Package(p.Name)
	return graph{pkg, pkg.Channel(channel)}
}

// try surveys a channel again with the edits. It returns nil if opm would refuse the channel then, or if the survey
// meets a limit. A fix for OLM v1 must not break v0, where that is surveyed too.
func (p *packageSurvey) try(ctx context.Context, bench *install.Bench, edits []edge.Edit, api cluster.API) (*packageSurvey, error) {
	world, options, channel := *p.World, *p.options, edits[0].Channel
	edited := Catalog{Name: p.Catalog, Content: p.content()}
	for _, edit := range edits {
		edited.Content = edited.Content.WithEntry(p.Name, channel, edit.New)
	}
	world.Catalogs = slices.Clone(world.Catalogs)
	world.Catalogs[slices.IndexFunc(world.Catalogs, func(c Catalog) bool { return c.Name == p.Catalog })].Content = edited.Content
	if options.Packages = []string{p.Name}; api == cluster.V0 && slices.Contains(options.APIs, api) {
		options.APIs = []cluster.API{api}
	}
	after := &packageSurvey{scope: newScope(&world, &options), Package: p.Package, coverage: newCoverage()}
	if slices.ContainsFunc(after.invalidFindings(edited), func(f *Finding) bool { return f.Package == p.Name && f.Culprit.Channel == channel }) {
		return nil, nil
	}
	after.ranOnV1, after.inBase = p.ranOnV1, p.inBase
	after.planChannels(channel)
	if runTogether(ctx, []*packageSurvey{after}, bench, func() {}) != nil {
		return nil, ctx.Err()
	}
	return after, nil
}
