package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func runCommand() *cobra.Command {
	var options runner.Options
	var backends backendFlags
	var update, watch bool
	cmd := &cobra.Command{
		Use:   "run [PATH[:LINE]...]",
		Short: "Run feature files",
		Long: `Run the scenarios in feature files and folders; the default is the folder "features".

Exit 0: at least one scenario passed and none failed. Exit 1: a scenario failed.
Exit 2: the command line, a feature file or the back end is unusable, or no scenario ran.`,
	}
	outputs := withResults(cmd, func(cmd *cobra.Command, paths []string, outputs *command.Outputs) (command.Report, error) {
		options.Paths, options.Timelines, options.RunID = paths, outputs.NeedTimelines(), os.Getenv("OLMSPEC_RUN_ID")
		var updateLog io.Writer
		if update && outputs.TakeStdout() {
			updateLog = cmd.ErrOrStderr()
		} else if update {
			updateLog = cmd.OutOrStdout()
		}
		results, err := runOn(cmd, &backends, options, updateLog)
		if results == nil {
			return nil, err
		}
		results.Flags = append(results.Flags, backends.clusters.given(cmd.Flags())...)
		results.Asked.Command = command.LineOf(cmd.Context()).Words
		if err = cmp.Or(err, context.Cause(cmd.Context())); err != nil {
			results.Error = err.Error()
		}
		report, ending := command.Results(results)
		return report, cmp.Or(err, ending)
	})
	runOnce := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !watch {
			return runOnce(cmd, paths)
		}
		return command.Watch(cmd.Context(), paths, &options, outputs, func() error { return runOnce(cmd, paths) })
	}
	flags := cmd.Flags()
	addLanguageFlags(cmd, &options)
	flags.BoolVar(&update, "update", false, "first rewrite the tables of failing assertions with what was found")
	flags.BoolVar(&watch, "watch", false, "run again whenever a feature changes, or a catalog or file that it reads")
	flags.BoolVar(&options.Coverage, "coverage", false, "report the channels and edges of catalogs on disk that were taken, and those that never were")
	flags.StringSliceVar(&options.Variants, "variant", nil, "run under a named departure from upstream (simulator only)")
	flags.BoolVar(&options.Prove, "prove", false, "also run each @catches: variant, where an assertion has to fail")
	flags.StringVar(&options.Tags, "tags", "", `select by a tag expression, such as "@smoke and not @olm:v1"`)
	flags.StringVar(&options.Name, "name", "", "select scenarios whose name matches a regular expression")
	flags.StringVar(&options.Shard, "shard", "", `run part I of N, as I/N with I from 1; "olmspec report" merges the parts`)
	flags.IntVar(&options.Jobs, "jobs", 0, "scenarios to run at once (default: one a CPU on the simulator, one on a real cluster)")
	flags.BoolVar(&options.FailFast, "fail-fast", false, "stop at the first failure")
	flags.StringVar(&options.Artifacts, "artifacts", "artifacts", "folder for a real cluster's objects, events and logs after a failure")
	backends.addTo(flags)
	return cmd
}

func addLanguageFlags(cmd *cobra.Command, options *runner.Options) {
	cmd.Flags().StringVar(&options.OLM, "olm", "", "OLM API of scenarios with no @olm: tag: v0 (the default), v1, 2023-04 or 2023-10")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	addPlatformFlag(cmd, &options.Platform, "platform of scenarios that name none", "kubernetes:1.34, or what the real back end runs")
	addDialectFlag(cmd, &options.Dialect)
	cmd.Flags().Func("set", "fill the variable ${NAME} of the scenarios, as `NAME=VALUE`; may be repeated", func(text string) error {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return errors.New("write NAME=VALUE")
		}
		if options.Values == nil {
			options.Values = map[string]string{}
		}
		options.Values[name] = value
		return nil
	})
}

func addPlatformFlag(cmd *cobra.Command, name *string, use, otherwise string) {
	cmd.Flags().StringVar(name, "platform", "", use+": "+platform.Forms+" (default: "+otherwise+")")
}

func addDialectFlag(cmd *cobra.Command, dialect *string) {
	cmd.Flags().StringVar(dialect, "dialect", "", "use another project's steps in place of olmspec's own: operator-controller")
}

// runOn opens the back ends, runs, and closes them. With an updateLog, it first updates the tables.
func runOn(cmd *cobra.Command, backends *backendFlags, options runner.Options, updateLog io.Writer) (results *reports.Results, err error) {
	if options.Backends, err = backends.open(cmd); err != nil {
		return nil, err
	}
	defer func() {
		for _, backend := range options.Backends {
			err = errors.Join(err, backend.Close(context.WithoutCancel(cmd.Context())))
		}
	}()
	if updateLog != nil {
		if err := runner.Update(cmd.Context(), options, updateLog); err != nil {
			return nil, err
		}
	}
	progress := reports.NewProgress(cmd.ErrOrStderr(), "scenarios")
	defer progress.Finish()
	options.Progress = progress.Update
	return runner.Run(cmd.Context(), options)
}
