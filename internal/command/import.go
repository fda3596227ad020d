package command

import (
	"cmp"
	"context"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/catalog/source"
)

// Import diagnoses a dump with the sources as its catalogs. A diagnosis is no failure, whatever it finds.
func Import(ctx context.Context, options importer.Options, sources []source.Source) (Report, error) {
	options.Catalogs = map[string]string{}
	for _, s := range sources {
		options.Catalogs[s.Name] = s.Place
	}
	imported, err := importer.Import(ctx, options)
	if imported == nil {
		return nil, err
	}
	var apis []cluster.API
	for _, d := range imported.Diagnoses {
		apis = append(apis, d.API)
	}
	opened, openErr := source.OpenAll(ctx, options.Library, sources) // The library has them already.
	imported.Warnings = append(imported.Warnings, warningsOf(opened)...)
	imported.Asked = Asked(ctx, slices.Compact(slices.Sorted(slices.Values(apis))), opened)
	if imported.Platform != "" {
		imported.Asked.Platforms = []string{imported.Platform}
	}
	if err = cmp.Or(err, openErr); err != nil {
		imported.Error = err.Error()
	}
	return imported.Write, err
}
