package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
)

// List says what a check would read, and what it would pass over.
func List(ctx context.Context, options Options) (*report.Listing, error) {
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer c.repo.Close()
	features, err := c.featurePaths()
	if err != nil {
		return nil, err
	}
	names, err := c.selection(ctx)
	if err != nil {
		return nil, err
	}
	listing := &report.Listing{Config: c.config.File, Features: features, Checked: names}
	for _, found := range c.repo.Found() {
		if len(c.Packages) > 0 && !slices.Contains(c.Packages, found.Package) {
			continue
		}
		item := report.Listed{Path: found.Path, Layout: fmt.Sprint(found.Layout), Package: found.Package, Span: spanOf(found.Platforms)}
		for _, on := range found.Platforms {
			item.Platforms = append(item.Platforms, on.String())
		}
		listing.Found = append(listing.Found, item)
	}
	for _, passed := range c.repo.PassedOver() {
		listing.PassedOver = append(listing.PassedOver, report.PassedOver{Path: passed.Path, Reason: passed.Reason})
	}
	for _, fault := range c.repo.Faults() {
		listing.PassedOver = append(listing.PassedOver, report.PassedOver{Path: render.Place(fault.File, fault.Line), Reason: fault.Err.Error()})
	}
	return listing, nil
}
