package runner

import (
	"context"
	"path/filepath"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// openedCatalog is one that a step has read from a place. It has no digest yet, since that takes time.
type openedCatalog struct {
	reports.AskedCatalog
	content *catalogs.Catalog
}

func (p *plan) noteOpened(o source.Opened, overlay bool) {
	p.opened.Store(openedCatalog{reports.AskedCatalog{Name: o.Name, Place: filepath.ToSlash(o.Place), Mode: string(o.Mode), Overlay: overlay}, o.Content}, true)
}

// asked names the catalogs that were read, and the release of OLM that each back end had for the APIs of the cases.
func (p *plan) asked(ctx context.Context, backends ...*Backend) *reports.Asked {
	var found reports.Asked
	for key := range p.opened.Range {
		c := key.(openedCatalog)
		c.Digest = c.content.Digest()
		found.Catalogs = append(found.Catalogs, c.AskedCatalog)
	}
	for _, same := range grouping.By(p.cases, func(c *testCase) cluster.API { return c.api }) {
		for _, backend := range backends {
			if backend == nil {
				continue
			}
			// A back end that lacks the API has an error here, and has skipped its scenarios.
			if version, err := backend.OLMVersion(ctx, same[0].api); err == nil {
				found.OLM = append(found.OLM, reports.AskedOLM{API: string(same[0].api), Backend: backend.Name, Version: version})
			}
		}
	}
	return render.Join(&reports.Asked{Olmspec: report.Version()}, &found)
}
