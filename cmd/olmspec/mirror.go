package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/fleet"
)

func mirrorCommand() *cobra.Command {
	var m command.Mirror
	var catalogs catalogInput
	cmd := &cobra.Command{
		Use:   "mirror [IMAGESETCONFIG]",
		Short: "Say whether what oc-mirror keeps of a catalog will do for some clusters, and mend it",
		Long: `Say whether what oc-mirror keeps of a catalog will do for some clusters, and mend it.

It filters the full catalog as oc-mirror v2 does, and says what would be unservable, uninstallable or stranded.
It then finds the smallest addition to the configuration that mends that, and tries it.

REF is a catalog of the configuration. It is needed only if that has several.

The exit code is 0 if the mirror will do as it was given, 1 if not, and 2 for unusable input or a part that could
not be checked.`,
		Example: `  olmspec mirror imageset.yaml --catalog full.json --cluster 'dumps/*' --write mended.yaml
  olmspec mirror imageset.yaml --catalog full.json --previous last-quarter.json --format markdown:ticket.md
  olmspec mirror --mirrored layout/ --catalog full.json --installed app@1.0.0`,
		Args: cobra.MaximumNArgs(1),
	}
	withReports(cmd, command.Outcomes, func(cmd *cobra.Command, args []string, outputs *command.Outputs) (command.Report, error) {
		if m.Mode, m.Fleet.Stdin = catalogs.mode, cmd.InOrStdin(); len(args) > 0 {
			m.Config = args[0]
		}
		return m.Run(cmd.Context(), catalogs.library(cmd), outputs)
	})
	catalogs.addTo(cmd)
	addPlatformFlag(cmd, &m.Fleet.Platform, "what the clusters run", "what a dump shows, or else kubernetes:1.34")
	flags := cmd.Flags()
	flags.StringArrayVar(&m.Full, "catalog", nil, "the full catalog, as [REF=]CATALOG; repeatable")
	flags.StringArrayVar(&m.Previous, "previous", nil, "what the old mirror held, all of which has to upgrade, as [REF=]CATALOG; repeatable")
	flags.StringArrayVar(&m.Mirrored, "mirrored", nil, "what oc-mirror really made, to check in place of the filter's result, as [REF=]CATALOG; repeatable")
	flags.StringArrayVar(&m.Fleet.Clusters, "cluster", nil, fleet.ClusterHelp)
	flags.StringArrayVarP(&m.Fleet.Files, "file", "f", nil, "manifests, ACM policies or a dump that every cluster has; repeatable")
	flags.StringArrayVar(&m.Fleet.Installed, "installed", nil, "what is there already, as [CLUSTER=][NAME/]PACKAGE[:CHANNEL]@VERSION or a CSV's name; repeatable")
	flags.StringVar(&m.Write, "write", "", "save the mended configuration in this file, which may be IMAGESETCONFIG itself")
	return cmd
}
