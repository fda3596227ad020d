package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

func resolveCommand() *cobra.Command {
	var given dryrun.Arguments
	var catalogs catalogInput
	var places, olms []string
	cmd := &cobra.Command{
		Use:   "resolve",
		Short: "Say what OLM would install or upgrade, and why, with no scenario and no cluster",
		Long: `Say what OLM would install or upgrade, and why, with no scenario and no cluster.

A bundle is written [NAME/]PACKAGE[:CHANNEL][@VERSION]. In --install, VERSION is where a Subscription
starts on v0, and the extension's version range on v1.

The exit code is 0 if all that was asked for resolves, 1 if something fails or is held back, and 2 for unusable input.`,
		Example: `  olmspec resolve --catalog catalog/ --install app
  olmspec resolve --catalog catalog/ --installed app@4.0.1 --install app:lts --olm v0,v1
  opm render IMAGE | olmspec resolve --catalog - --file subscriptions.yaml --format feature`,
		Args: cobra.NoArgs,
	}
	withReports(cmd, command.Resolutions, func(cmd *cobra.Command, _ []string, _ *command.Outputs) (command.Report, error) {
		if len(places) == 0 {
			return nil, errors.New("there is no catalog to resolve against; give one with --catalog PATH")
		}
		opened, err := catalogs.open(cmd, places)
		if err != nil {
			return nil, err
		}
		return command.Resolve(cmd.Context(), given, opened, olms)
	})
	catalogs.addTo(cmd)
	addPlatformFlag(cmd, &given.Platform, "what the cluster runs", "kubernetes:1.34")
	flags := cmd.Flags()
	flags.StringArrayVar(&places, "catalog", nil, "a CATALOG; repeatable")
	flags.StringToIntVar(&given.Priorities, "priority", nil, "a catalog's priority, as NAME=N")
	flags.StringArrayVar(&given.Install, "install", nil, "what to ask for, as [NAME/]PACKAGE[:CHANNEL][@VERSION]; repeatable")
	flags.StringArrayVar(&given.Installed, "installed", nil, "what is there already, as [NAME/]PACKAGE[:CHANNEL]@VERSION; repeatable")
	flags.StringArrayVarP(&given.Files, "file", "f", nil, "a file of Subscriptions, OperatorGroups, ClusterExtensions and CSVs; repeatable")
	flags.StringArrayVar(&given.WhyNot, "why-not", nil, "also say why this is not the outcome, as [NAME/]PACKAGE[@VERSION]; repeatable")
	flags.StringVarP(&given.Namespace, "namespace", "n", "", "the namespace to resolve in, which remedies' commands name (default the files')")
	flags.BoolVar(&given.Manual, "manual", false, "give every Subscription manual approval, and count the approvals")
	flags.StringSliceVar(&olms, "olm", nil, "v0, v1, or both as v0,v1 (default v0, or v1 for ClusterExtensions)")
	return cmd
}
