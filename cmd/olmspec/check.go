package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/check"
	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/platform"
)

func checkCommand() *cobra.Command {
	options := check.Options{Dir: "."}
	var list bool
	cmd := &cobra.Command{
		Use:   "check [PATH]",
		Short: "Say whether the releases in an operator's repository install and upgrade, and what a change breaks",
		Long: `Find the bundles, catalogs and templates in PATH (default: this folder). On each platform, simulate every install and
every upgrade from a released version. Then run the scenarios in "features". An olmspec.yaml in PATH is optional.

With --base, only what the change can reach is run, and only what is new is reported. Uncommitted changes count.

Exit 0: no error. Exit 1: an error is found. Exit 2: the command line or a file is unusable.`,
		Example: "  olmspec check --base origin/main\n  olmspec check --list",
		Args:    cobra.MaximumNArgs(1),
	}
	withReports(cmd, command.Checks, func(cmd *cobra.Command, args []string, outputs *command.Outputs) (command.Report, error) {
		if len(args) == 1 {
			options.Dir = args[0]
		}
		// A CI variable that is not set must not turn a comparison into another check.
		if cmd.Flags().Changed("base") && options.Base == "" {
			return nil, errors.New("--base is empty; give it a branch, tag or commit")
		}
		if list {
			return command.List(cmd.Context(), options, outputs)
		}
		return command.Check(cmd.Context(), options, cmd.ErrOrStderr())
	})
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "the git branch, tag or commit to compare with, from where HEAD left it")
	flags.StringSliceVar(&options.Packages, "package", nil, "check only this package; repeatable")
	flags.StringSliceVar(&options.Platforms, "platform", nil, "check only on this platform; repeatable: "+platform.Forms)
	flags.StringSliceVar(&options.OLM, "olm", nil, "v0, v1, or both as v0,v1 (default: both, with what is found on v1 as warnings)")
	flags.BoolVar(&options.Pull, "pull", false, "fetch the images of bundles that have no folder here; without it, the network is not used")
	flags.BoolVar(&list, "list", false, "only print what was found, and what was passed over")
	flags.StringArrayVar(&options.Baselines, "baseline", nil, "accept the findings that this file lists; repeatable")
	flags.StringVar(&options.WriteBaseline, "write-baseline", "", "accept all findings, and list them in this file")
	flags.StringVar(&options.Features, "features", "", "run the scenarios in this folder too, and write one there for each finding")
	cmd.MarkFlagsMutuallyExclusive("list", "write-baseline")
	return cmd
}
