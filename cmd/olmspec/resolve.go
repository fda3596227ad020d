package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/fleet"
)

func resolveCommand() *cobra.Command {
	var given command.Question
	var catalogs catalogInput
	var places []string
	cmd := &cobra.Command{
		Use:   "resolve",
		Short: "Say what OLM would install or upgrade, and why, with no scenario and no cluster",
		Long: `Say what OLM would install or upgrade, and why, with no scenario and no cluster.

A bundle is written [NAME/]PACKAGE[:CHANNEL][@VERSION]. In --install, VERSION is where a Subscription
starts on v0, and the extension's version range on v1.

The exit code is 0 if all that was asked for resolves, 1 if something fails or is held back or --to-platform finds no
way, and 2 for unusable input or a namespace that could not be checked.`,
		Example: `  olmspec resolve --catalog catalog/ --install app
  olmspec resolve --catalog catalog/ --installed app@4.0.1 --install app:lts --olm v0,v1
  olmspec resolve --catalog catalog/ --file gitops/ --cluster 'dumps/*' --format markdown:ticket.md
  olmspec resolve --catalog v4.21/ --file gitops/ --platform openshift:4.21 --to-platform openshift:4.22 --to-catalog v4.22/
  opm render IMAGE | olmspec resolve --catalog - --file subscriptions.yaml --format feature`,
		Args: cobra.NoArgs,
	}
	withReports(cmd, command.Resolutions, func(cmd *cobra.Command, _ []string, outputs *command.Outputs) (command.Report, error) {
		if len(places) == 0 {
			return nil, errors.New("there is no catalog to resolve against; give one with --catalog PATH")
		}
		opened, err := catalogs.open(cmd, places)
		if err != nil {
			return nil, err
		}
		given.Stdin = cmd.InOrStdin()
		return command.Resolve(cmd.Context(), given, opened, outputs)
	})
	catalogs.addTo(cmd)
	addPlatformFlag(cmd, &given.Platform, "what the cluster runs", "what a dump shows, or else kubernetes:1.34")
	flags := cmd.Flags()
	flags.StringArrayVar(&places, "catalog", nil, "a CATALOG; repeatable")
	flags.StringToIntVar(&given.Priorities, "priority", nil, "a catalog's priority, as NAME=N")
	flags.StringArrayVar(&given.Install, "install", nil, "what to ask for, as [NAME/]PACKAGE[:CHANNEL][@VERSION]; repeatable")
	flags.StringArrayVar(&given.Installed, "installed", nil, "what is there already, as [CLUSTER=][NAME/]PACKAGE[:CHANNEL]@VERSION or a CSV's name; repeatable")
	flags.StringArrayVarP(&given.Files, "file", "f", nil, "manifests, ACM policies or a dump, as a file, a folder, a kustomization or - for standard input; repeatable")
	flags.StringArrayVar(&given.Clusters, "cluster", nil, fleet.ClusterHelp)
	flags.StringVar(&given.ToPlatform, "to-platform", "", "give the order of work for an upgrade of the clusters to this platform")
	flags.StringArrayVar(&given.ToCatalogs, "to-catalog", nil, "what a catalog holds from a step of that upgrade on, as [PLATFORM=]CATALOG (default the last step); repeatable")
	flags.StringArrayVar(&given.WhyNot, "why-not", nil, "also say why this is not the outcome, as [NAME/]PACKAGE[@VERSION]; repeatable")
	flags.StringVarP(&given.Namespace, "namespace", "n", "", "the only namespace to resolve, and that of all which names none (default the files')")
	flags.BoolVar(&given.Manual, "manual", false, "give every Subscription manual approval, and count the approvals")
	flags.StringSliceVar(&given.OLMs, "olm", nil, "v0, v1, or both as v0,v1, which also says what can move to v1 (default v0, or v1 for ClusterExtensions)")
	return cmd
}
