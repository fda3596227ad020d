package command

import (
	"context"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/simulator"
)

type lineKey struct{}

// WithLine keeps a command line for the reports. It leaves out the flags that only say where reports go or which
// shard to run, so that all shards of a run ask the same.
func WithLine(ctx context.Context, args []string) context.Context {
	line := []string{"olmspec"}
	for i := 0; i < len(args); i++ {
		flag, _, hasValue := strings.Cut(args[i], "=")
		if !slices.Contains([]string{"--format", "--output", "-o", "--shard"}, flag) {
			line = append(line, args[i])
		} else if !hasValue {
			i++
		}
	}
	return context.WithValue(ctx, lineKey{}, line)
}

// Line returns what WithLine kept.
func Line(ctx context.Context) []string {
	line, _ := ctx.Value(lineKey{}).([]string)
	return line
}

// Asked is the question of a command that the simulator answers, under some APIs and about some catalogs.
func Asked(ctx context.Context, apis []cluster.API, opened []source.Opened) *reports.Asked {
	asked := &reports.Asked{Command: Line(ctx), Olmspec: report.Version()}
	for _, api := range apis {
		version, _ := simulator.Backend{}.OLMVersion(ctx, api) // The simulator always knows.
		asked.OLM = append(asked.OLM, reports.AskedOLM{API: string(api), Backend: "sim", Version: version})
	}
	for _, o := range opened {
		asked.Catalogs = append(asked.Catalogs, report.CatalogOf(o.Name, o.Place, o.Content))
	}
	return asked
}
