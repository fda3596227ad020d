package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/reports"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge the results of a run's shards, and write them in any format",
		Long: `Read files written with --format json:FILE: one of a whole run, or one for each of its shards.

The exit code is the one that the run would have had in one piece. It is also 2 if a shard is missing,
repeated or from another run.`,
		Example: "  olmspec report results/*.json --format html:report.html --format junit:junit.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	withResults(cmd, func(_ *cobra.Command, paths []string, _ *command.Outputs) (command.Report, error) {
		results, err := reports.Merge(paths...)
		if err != nil {
			return nil, err
		}
		return command.Results(results)
	})
	return cmd
}
