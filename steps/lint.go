package steps

import (
	"context"
	"errors"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/variables"
)

// Check finds the faults that show in the step alone: its API, its arguments, and whether it has its table.
func (s *Step) Check(api cluster.API, input Input) error {
	if err := s.checkUse(api, input); err != nil {
		return err
	}
	_, err := s.bind(input, func(text string) (string, error) { return variables.Pattern.ReplaceAllString(text, "0.0.0"), nil })
	return err
}

// Lint finds what else is wrong with a step, short of running it: its table, its files and the catalog that it
// names. Catalog steps take effect in the world, but are never published.
func (w *World) Lint(ctx context.Context, step *Step, input Input, next *Step) error {
	if err := step.Check(w.API, input); err != nil {
		w.shelf.unknown = w.shelf.unknown || step.role == catalogEdit
		return err
	}
	c, err := step.bind(input, w.expanderFor(step))
	if err == nil {
		c.World, c.ctx, c.linting = w, ctx, true
		err = c.blameUnset(c.lint(next))
		w.shelf.unknown = w.shelf.unknown || err != nil && c.unset != nil
	}
	if err != nil {
		w.shelf.drafts = nil
	}
	if errors.Is(err, errUnknownContent) {
		w.shelf.unknown = true
		return nil
	}
	return err
}

// CatalogsKnown reports whether Lint has read every catalog that it met.
func (w *World) CatalogsKnown() bool { return !w.shelf.unknown }

// Catalogs lists the scenario's catalogs as they now are. One that Lint has not read has no content.
func (w *World) Catalogs() []cluster.Source {
	sources := make([]cluster.Source, len(w.shelf.sources))
	for i, source := range w.shelf.sources {
		sources[i] = *source
	}
	return sources
}

// errUnknownContent follows from an earlier fault, or from an image or standard input, which linting does not read.
var errUnknownContent = errors.New("the catalog's content is not known")

func (c *call) lint(next *Step) error {
	// A Kind that a bundle provides is no slip.
	if err := c.checkKindSpelling(); err != nil && !c.shelf.mentions(c.arg("KIND")) {
		return err
	}
	// A run leaves a policy to the API server, whose refusal the next step may assert.
	if policy, given := c.optional("POLICY"); given && (next == nil || next.excuses == nil) {
		return checkPolicy(policy)
	}
	switch {
	case c.step.check != nil:
		return c.step.check(c)
	case c.step.role != catalogEdit:
		return nil
	}
	if source := c.shelf.lookUp(c.arg("C")); source != nil && source.Content == nil {
		return errUnknownContent
	}
	if err := c.resolveSymbols(); err != nil {
		return err
	}
	_, err := c.editCatalog(next)
	if source := c.shelf.lookUp(c.arg("C")); source != nil && source.Content != nil {
		c.shelf.contents = append(c.shelf.contents, source.Content)
	}
	return err
}
