package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
)

func initCommand() *cobra.Command {
	var input catalogInput
	var i command.Init
	cmd := &cobra.Command{
		Use:   "init [CATALOG]",
		Short: "Write a CI workflow that runs check, and a first features folder",
		Long: `Write a GitHub workflow that runs "olmspec check" on each pull request, and passing scenarios into "features". They name
no version, so they survive the next release. They are about CATALOG, or one that is found here, or else an example.
A catalog from standard input is saved beside them. Files that exist are left alone.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				i.Catalog = args[0]
			}
			i.Mode, i.Particular = input.mode, cmd.Flags().NFlag() > 0
			i.Stdin, i.Stdout, i.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
			return i.Run(cmd.Context())
		},
	}
	input.addTo(cmd)
	addPlatformFlag(cmd, &i.Platform, "platform to write the scenarios for", "kubernetes:1.34, or that of a catalog which was found")
	cmd.Flags().StringSliceVar(&i.Packages, "package", nil, "packages of the catalog to write about (default: the first ten)")
	cmd.Flags().StringSliceVar(&i.OLM, "olm", []string{"v0", "v1"}, "v0, v1, or both: then a scenario that passes on v0 is also tried on v1")
	return cmd
}
