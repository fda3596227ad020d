package command

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/olmspec/olmspec/internal/check"
	"github.com/olmspec/olmspec/reports"
)

// Check checks a repository. Progress and notes go to log.
func Check(ctx context.Context, options check.Options, log io.Writer) (Report, error) {
	progress := reports.NewProgress(log, "packages")
	options.Progress = func(done, total int) { progress.Update(done, total, 0) }
	result, err := check.Run(ctx, options)
	if progress.Finish(); err != nil {
		return nil, err
	}
	for _, note := range result.Notes {
		reports.WriteMessage(log, "note: "+note)
	}
	result.Title, result.Asked = "olmspec check", Asked(ctx, result.APIs, nil)
	if result.BaseCommit != "" {
		result.Asked.Catalogs = []reports.AskedCatalog{{Name: "base", Place: options.Base, Digest: "git:" + result.BaseCommit}}
	}
	if result.Asked.Platforms = result.Platforms; result.Failed() {
		return result.Write, ErrFailed
	}
	return result.Write, nil
}

// List says what a check of a repository would read.
func List(ctx context.Context, options check.Options, outputs *Outputs) (Report, error) {
	if slices.ContainsFunc(outputs.list, func(o reports.Output) bool { return o.Format != "text" && o.Format != "json" }) {
		return nil, errors.New("--list has the formats text and json")
	}
	listing, err := check.List(ctx, options)
	if err != nil {
		return nil, err
	}
	return listing.Write, nil
}
