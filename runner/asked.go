package runner

import (
	"context"
	"path/filepath"
	"weak"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// openedCatalog is one that a step has read from a place. It does not keep the content in memory.
type openedCatalog struct {
	reports.AskedCatalog
	content weak.Pointer[catalogs.Catalog]
}

// noteOpened works out the digest of each catalog once.
func (p *plan) noteOpened(o source.Opened, overlay bool) {
	key := openedCatalog{reports.AskedCatalog{Name: o.Name, Place: filepath.ToSlash(o.Place), Mode: string(o.Mode), Overlay: overlay}, weak.Make(o.Content)}
	if _, known := p.opened.LoadOrStore(key, ""); !known {
		p.opened.Store(key, o.Content.Digest())
	}
}

// asked names the catalogs that were read, the platforms, and the release of OLM that each back end had for the APIs of the cases.
func (p *plan) asked(ctx context.Context, backends ...*Backend) *reports.Asked {
	var found reports.Asked
	for key, digest := range p.opened.Range {
		c := key.(openedCatalog)
		c.Digest = digest.(string)
		found.Catalogs = append(found.Catalogs, c.AskedCatalog)
	}
	for _, c := range p.cases {
		found.Platforms = append(found.Platforms, c.platform.String())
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
