package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/report/render"
)

// catalogInput is what all commands that take catalogs share.
type catalogInput struct {
	mode string
}

// addTo gives a command the flag --mode, and the help on a catalog's forms.
func (in *catalogInput) addTo(cmd *cobra.Command) {
	cmd.Long += "\n\n" + source.Help
	cmd.Flags().StringVar(&in.mode, "mode", "", "how bundle folders get their edges: replaces (the default), semver or semver-skippatch")
}

func (in *catalogInput) library(cmd *cobra.Command) *catalogs.Library {
	return &catalogs.Library{Stdin: cmd.InOrStdin()}
}

// open opens the catalogs of a command line. The overlays go over the first.
func (in *catalogInput) open(cmd *cobra.Command, values []string, overlays ...string) ([]source.Opened, error) {
	sources, err := source.Parse(values, in.mode)
	if err != nil || len(sources) == 0 {
		return nil, err
	}
	sources[0].Overlays = overlays
	return source.OpenAll(cmd.Context(), in.library(cmd), sources)
}

// warn is for the commands that have no report to put a catalog's warnings in.
func warn(cmd *cobra.Command, warnings []catalogs.Warning) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", render.Printer{}.Brief(warning.String())[0])
	}
}
