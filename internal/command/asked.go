package command

import (
	"context"
	"path/filepath"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/simulator"
)

// Asked is the question of a command that the simulator answers, under some APIs and about some catalogs.
func Asked(ctx context.Context, apis []cluster.API, opened []source.Opened) *reports.Asked {
	asked := &reports.Asked{Command: LineOf(ctx).Words, Olmspec: report.Version()}
	for _, api := range apis {
		version, _ := simulator.Backend{}.OLMVersion(ctx, api) // The simulator always knows.
		asked.OLM = append(asked.OLM, reports.AskedOLM{API: string(api), Backend: "sim", Version: version})
	}
	for _, o := range opened {
		asked.Catalogs = append(asked.Catalogs, reports.AskedCatalog{Name: o.Name, Place: filepath.ToSlash(o.Place), Mode: string(o.Mode), Digest: o.Content.Digest()})
	}
	return asked
}
