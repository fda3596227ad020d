package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/audit"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// Audit is what "olmspec audit" is asked. Run fills in the catalogs and APIs of Options.
type Audit struct {
	Options                          audit.Options
	Places, Previous, OLM, Baselines []string
	Mode                             string
	WriteBaseline, Features          string
	// LogWarnings is for when standard output has no text to show them.
	LogWarnings bool
}

// Run audits, and then applies the baseline and writes scenarios. Progress and notes go to log.
func (a *Audit) Run(ctx context.Context, library *catalogs.Library, log io.Writer) (Report, error) {
	found, err := a.audit(ctx, library, log)
	if err != nil {
		return nil, err
	}
	for _, path := range a.Baselines {
		if err == nil && path != "" {
			err = found.Accept(path)
		}
	}
	if err == nil && a.Features != "" {
		progress := reports.NewProgress(log, "scenarios")
		err = found.WriteFeatures(ctx, a.Features, func(done, total int) { progress.Update(done, total, 0) })
		progress.Finish()
	}
	if err == nil && a.WriteBaseline != "" {
		err = found.WriteBaseline(a.WriteBaseline)
	}
	for _, note := range found.Notes() {
		reports.WriteMessage(log, "note: "+note)
	}
	if a.LogWarnings {
		render.Printer{W: log}.Warnings(render.Warnings(found.Warnings()))
	}
	switch {
	case err != nil:
		return nil, err
	case found.Failed():
		return found.Write, ErrFailed
	}
	return found.Write, nil
}

func (a *Audit) audit(ctx context.Context, library *catalogs.Library, log io.Writer) (*audit.Report, error) {
	progress := reports.NewProgress(log, "starts")
	defer progress.Finish()
	a.Options.Progress = func(done, total int) { progress.Update(done, total, 0) }
	a.Options.OLM = cmp.Or(strings.Join(a.OLM, ","), "v0")
	apis, err := report.ParseAPIs(strings.Split(a.Options.OLM, ","))
	if err != nil {
		return nil, err
	}
	opened, err := a.open(ctx, library)
	if err != nil {
		return nil, err
	}
	found, err := audit.Run(ctx, a.Options)
	if err != nil {
		return nil, err
	}
	if found.Asked = Asked(ctx, apis, opened); a.Options.Platform != "" {
		found.Asked.Platforms = []string{a.Options.Platform}
	}
	return found, nil
}

// open reads the catalogs, and pairs each previous one with the catalog of its name, or else of its position.
func (a *Audit) open(ctx context.Context, library *catalogs.Library) ([]source.Opened, error) {
	if len(a.Previous) > len(a.Places) {
		return nil, errors.New("--previous is given more often than CATALOG; the first is for the first CATALOG, and so on")
	}
	current, err := source.Parse(a.Places, a.Mode)
	previous, previousErr := source.Parse(a.Previous, a.Mode)
	if err := cmp.Or(err, previousErr); err != nil {
		return nil, err
	}
	opened, err := source.OpenAll(ctx, library, slices.Concat(current, previous))
	if err != nil {
		return nil, err
	}
	for _, o := range opened[:len(current)] {
		a.Options.Catalogs = append(a.Options.Catalogs, audit.Catalog{Name: o.Name, Content: o.Content, Place: o.Place})
	}
	for i := range previous {
		o := &opened[len(current)+i]
		if o.Named {
			i = slices.IndexFunc(current, func(s source.Source) bool { return s.Name == o.Name })
		}
		if i < 0 || a.Options.Catalogs[i].Previous != nil {
			return nil, fmt.Errorf("--previous %s: no CATALOG has that name, or it has a previous one already", o.Name)
		}
		a.Options.Catalogs[i].Previous, o.Name = o.Content, current[i].Name+" (previous)"
	}
	return opened, nil
}
