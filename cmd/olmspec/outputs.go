package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
)

// work is what a command does. It may return both a report and an error.
type work func(cmd *cobra.Command, args []string, outputs *command.Outputs) (command.Report, error)

// withReports gives a command the flags for reports, and has it write what its work returns.
func withReports(cmd *cobra.Command, kind command.Kind, do work) *command.Outputs {
	var specs []string
	outputs, flags := &command.Outputs{Kind: kind, Title: "olmspec " + cmd.Name()}, cmd.Flags()
	flags.StringArrayVar(&specs, "format", nil, "a report, as NAME or NAME:FILE; repeatable: "+strings.Join(kind.Formats, ", "))
	flags.VarP(flags.Lookup("format").Value, "output", "o", "the same as --format")
	abandon := func(cmd *cobra.Command, err error) error {
		if outputs.Stdout, outputs.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr(); err == nil {
			return nil
		}
		return outputs.Abandon(cmd.Context(), err)
	}
	// An unusable command line never reaches RunE, and has to leave no earlier report either.
	checkArgs := cmd.Args
	cmd.SetFlagErrorFunc(abandon)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		var err error
		if checkArgs != nil {
			err = checkArgs(cmd, args)
		}
		return abandon(cmd, cmp.Or(err, cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return outputs.Around(cmd.Context(), specs, func() (command.Report, error) { return do(cmd, args, outputs) })
	}
	return outputs
}

// withResults is withReports for the results of scenarios.
func withResults(cmd *cobra.Command, do work) *command.Outputs {
	outputs := withReports(cmd, command.Scenarios, do)
	cmd.Flags().BoolVar(&outputs.Trace, "trace", false, "print every transition of every scenario")
	return outputs
}
