package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func lintCommand() *cobra.Command {
	var options runner.Options
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find the faults of feature files without running them",
		Long: `Report undefined steps, bad tables, tags and paths, steps that an API lacks, scenarios with no assertion, and
duplicate names, all at once, as "file:line: cause". Exit 0: no fault. Exit 1: faults. Exit 2: nothing to read.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options.Paths = paths
			scenarios, faults, err := runner.Lint(cmd.Context(), options)
			if err != nil {
				return err
			}
			for _, fault := range faults {
				reports.WriteMessage(cmd.OutOrStdout(), fault)
			}
			if len(faults) > 0 {
				return errFailed
			}
			fmt.Fprintf(cmd.OutOrStdout(), "no faults; scenarios read: %d\n", scenarios)
			return nil
		},
	}
	addLanguageFlags(cmd, &options)
	return cmd
}
