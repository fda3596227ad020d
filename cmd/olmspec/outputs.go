package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/reports"
)

// work is what a command does. It may return both a report and an error.
type work func(cmd *cobra.Command, args []string, outputs *command.Outputs) (command.Report, error)

// withReports gives a command the flags for reports, and has it write what its work returns.
func withReports(cmd *cobra.Command, formats []string, do work) *command.Outputs {
	var specs []string
	outputs, flags := new(command.Outputs), cmd.Flags()
	flags.StringArrayVar(&specs, "format", nil, "a report, as NAME or NAME:FILE; repeatable: "+strings.Join(formats, ", "))
	flags.VarP(flags.Lookup("format").Value, "output", "o", "the same as --format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := outputs.Parse(specs, formats); err != nil {
			return err
		}
		report, err := do(cmd, args, outputs)
		if report == nil {
			return err
		}
		if writeErr := outputs.Write(cmd.OutOrStdout(), report); writeErr != nil {
			return writeErr
		}
		return err
	}
	return outputs
}

// withResults is withReports for the results of scenarios.
func withResults(cmd *cobra.Command, do work) {
	cmd.Flags().BoolVar(&withReports(cmd, reports.Formats(), do).Trace, "trace", false, "print every transition of every scenario")
}
