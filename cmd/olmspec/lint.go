package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/runner"
)

func lintCommand() *cobra.Command {
	var options runner.Options
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find the faults of feature files without judging their claims",
		Long: `Report undefined steps, bad tables, tags and paths, steps that an API lacks, scenarios with no assertion, and
duplicate names, all at once, as "file:line: cause". Exit 0: no fault. Exit 1: faults. Exit 2: nothing to read.`,
	}
	withReports(cmd, command.Findings, func(cmd *cobra.Command, paths []string, _ *command.Outputs) (command.Report, error) {
		options.Paths = paths
		return command.Lint(cmd.Context(), options, cmd.ErrOrStderr())
	})
	addLanguageFlags(cmd, &options)
	return cmd
}
