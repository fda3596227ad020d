package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
)

func auditCommand() *cobra.Command {
	var a command.Audit
	var input catalogInput
	cmd := &cobra.Command{
		Use:   "audit CATALOG...",
		Short: "Install every channel of a catalog, upgrade from every entry, and report what goes wrong",
		Long: `Install every channel and upgrade from every entry, as OLM's resolver would. Every bundle is taken to work,
unless --deep has the simulator install its manifests.

Several catalogs are visible to each other, at one priority.

Exit 0: no new finding. Exit 1: new findings, or with --strict a warning. Exit 2: the command line or a file is unusable.`,
		Example: "  olmspec audit catalog --previous published/catalog --baseline audit-baseline.json",
		Args:    cobra.MinimumNArgs(1),
	}
	withReports(cmd, command.Findings, func(cmd *cobra.Command, places []string, outputs *command.Outputs) (command.Report, error) {
		a.Places, a.Mode, a.LogWarnings = places, input.mode, outputs.TakeStdout()
		return a.Run(cmd.Context(), input.library(cmd), cmd.ErrOrStderr())
	})
	input.addTo(cmd)
	addPlatformFlag(cmd, &a.Options.Platform, "note the channel heads that do not suit this platform, and install on it with --deep", "none")
	flags := cmd.Flags()
	flags.StringArrayVar(&a.Previous, "previous", nil, "the catalog that CATALOG replaces: also upgrade from all its entries; it is for the CATALOG of its NAME, or else of its position")
	flags.BoolVar(&a.Options.Deep, "deep", false, "also simulate every install and upgrade on the bundles' manifests, in each install mode")
	flags.StringSliceVar(&a.Options.Packages, "package", nil, "audit only this package; repeatable")
	flags.StringSliceVar(&a.OLM, "olm", []string{"v0"}, "whose rules to follow: v0, v1, or both as v0,v1")
	flags.StringArrayVar(&a.Options.Switches, "switch", nil, "a supported change of channel to check, as [PACKAGE/]FROM:TO with * for any text; repeatable")
	flags.StringArrayVar(&a.Baselines, "baseline", nil, "accept the findings that this file lists; repeatable")
	flags.StringVar(&a.WriteBaseline, "write-baseline", "", "accept all findings, and list them in this file")
	flags.StringVar(&a.Features, "features", "", "write each new finding as a scenario into this folder")
	flags.BoolVar(&a.Options.Strict, "strict", false, "also fail on a warning, such as that an input was passed over")
	return cmd
}
