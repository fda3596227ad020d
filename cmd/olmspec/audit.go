package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/audit"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/reports"
)

type auditFlags struct {
	options                           audit.Options
	input                             catalogInput
	previous                          []string
	outputs                           outputFlags
	baseline, writeBaseline, features string
}

func auditCommand() *cobra.Command {
	var a auditFlags
	cmd := &cobra.Command{
		Use:   "audit CATALOG...",
		Short: "Install every channel of a catalog, upgrade from every entry, and report what goes wrong",
		Long: `Install every channel and upgrade from every entry, as OLM's resolver would. Every bundle is taken to work.

Several catalogs are visible to each other, at one priority.

Exit 0: no new finding. Exit 1: new findings. Exit 2: the command line or a file is unusable.`,
		Example: "  olmspec audit catalog --previous published/catalog --baseline audit-baseline.json",
		Args:    cobra.MinimumNArgs(1),
		RunE:    a.run,
	}
	a.input.addTo(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&a.previous, "previous", nil, "the catalog that CATALOG replaces: also upgrade from all its entries; it is for the CATALOG of its NAME, or else of its position")
	flags.StringSliceVar(&a.options.Packages, "package", nil, "audit only this package; repeatable")
	flags.StringVar(&a.options.OLM, "olm", "v0", "whose rules to follow: v0 or v1")
	flags.StringArrayVar(&a.options.Switches, "switch", nil, "a supported change of channel to check, as [PACKAGE/]FROM:TO with * for any text; repeatable")
	flags.StringArrayVar(&a.outputs.specs, "output", nil, "a report, as NAME or NAME:FILE; repeatable: text, json, junit, html")
	flags.StringVar(&a.baseline, "baseline", "", "accept the findings that this file lists")
	flags.StringVar(&a.writeBaseline, "write-baseline", "", "accept all findings, and list them in this file")
	flags.StringVar(&a.features, "features", "", "write each new finding as a scenario into this folder")
	return cmd
}

func (a *auditFlags) run(cmd *cobra.Command, paths []string) error {
	if err := a.check(paths); err != nil {
		return err
	}
	report, err := a.audit(cmd, paths)
	if err != nil {
		return err
	}
	if a.baseline != "" {
		err = report.Accept(a.baseline)
	}
	if err == nil && a.features != "" {
		progress := reports.NewProgress(cmd.ErrOrStderr(), "scenarios")
		err = report.WriteFeatures(cmd.Context(), a.features, func(done, total int) { progress.Update(done, total, 0) })
		progress.Finish()
	}
	if err == nil && a.writeBaseline != "" {
		err = report.WriteBaseline(a.writeBaseline)
	}
	for _, note := range report.Notes() {
		cmd.PrintErrln("note:", note)
	}
	if err != nil {
		return err
	}
	if err := a.outputs.writeEach(cmd.OutOrStdout(), report.Write); err != nil || !report.Failed() {
		return err
	}
	return errFailed
}

func (a *auditFlags) check(paths []string) error {
	for _, spec := range a.outputs.specs {
		format, _, _ := strings.Cut(spec, ":")
		if err := audit.CheckFormat(format); err != nil {
			return err
		}
	}
	if len(a.previous) > len(paths) {
		return errors.New("--previous is given more often than CATALOG; the first is for the first CATALOG, and so on")
	}
	return a.outputs.parse()
}

func (a *auditFlags) audit(cmd *cobra.Command, paths []string) (*audit.Report, error) {
	progress := reports.NewProgress(cmd.ErrOrStderr(), "starts")
	defer progress.Finish()
	a.options.Progress = func(done, total int) { progress.Update(done, total, 0) }
	current, err := source.Parse(paths, a.input.mode)
	previous, previousErr := source.Parse(a.previous, a.input.mode)
	if err := cmp.Or(err, previousErr); err != nil {
		return nil, err
	}
	opened, err := source.OpenAll(cmd.Context(), a.input.library(cmd), slices.Concat(current, previous))
	if err != nil {
		return nil, err
	}
	for _, o := range opened[:len(paths)] {
		a.options.Catalogs = append(a.options.Catalogs, audit.Catalog{Name: o.Name, Content: o.Content})
	}
	for i, o := range opened[len(paths):] {
		if o.Named {
			i = slices.IndexFunc(current, func(s source.Source) bool { return s.Name == o.Name })
		}
		if i < 0 || a.options.Catalogs[i].Previous != nil {
			return nil, fmt.Errorf("--previous %s: no CATALOG has that name, or it has a previous one already", o.Name)
		}
		a.options.Catalogs[i].Previous = o.Content
	}
	return audit.Run(cmd.Context(), a.options)
}
