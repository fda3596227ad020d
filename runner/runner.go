// Package runner runs feature files on a back end. It lists the runs that each scenario needs (by OLM API, variant,
// back end and answers to chance), hands them to godog in rounds, and judges what comes back.
package runner

import (
	"context"
	"errors"
	"time"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report/coverage"
	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// Options say what to run, and how. The zero value runs the folder "features" on the simulator.
type Options struct {
	// Paths are feature files, folders, or FILE:LINE.
	Paths []string
	// Overlay has features, and the manifests that they name, that are read from memory and not from disk. They are in
	// UTF-8, by their clean paths.
	Overlay usertext.Overlay
	// Library, if set, keeps the catalogs that are read from disk, for later runs to share.
	Library *catalogs.Library
	// Backends is the simulator, a real back end, or one of each, which are then compared. They are the
	// caller's to close.
	Backends []Backend
	// OLM is the API of scenarios with no @olm: tag. The default is "v0".
	OLM string
	// Platform is that of scenarios which name none, such as "openshift:4.21". The default is Kubernetes 1.34, or
	// with a real back end whatever that runs.
	Platform string
	// Dialect names another project's vocabulary to use in place of olmspec's own: "operator-controller". It
	// brings its own default for OLM.
	Dialect string
	// Values fill the variables ${NAME} of the scenarios, by name.
	Values map[string]string
	// Variants are switched on for every scenario whose API has them.
	Variants []string
	// Prove also runs each scenario under its @catches: variants, where an assertion has to fail.
	Prove bool
	// Strict fails a scenario that has a warning.
	Strict bool
	// Tags is a Cucumber tag expression, and Name a regular expression over scenario names.
	Tags, Name string
	// Shard, as "I/N", runs only one of N even parts of the selection. RunID is any text that all N are given, such
	// as a pipeline's number, so that their results cannot be merged with another pipeline's.
	Shard, RunID string
	// Jobs is how many scenarios run at once. The default is one a CPU on the simulator, and one on a real back end.
	Jobs int
	// FailFast skips whatever has not started when a scenario fails.
	FailFast bool
	// Timelines records every step's transitions and the upgrade graphs, for scenarios that pass too.
	Timelines bool
	// Coverage records which channels and edges were taken, of the catalogs that steps read from a path or an image.
	Coverage bool
	// Artifacts is the folder for what a real cluster has to show after a failure. If it is empty, nothing is kept.
	Artifacts string
	// Steps registers further godog steps beside olmspec's own.
	Steps func(*godog.ScenarioContext)
	// Opening is told of each file, folder or image before a step reads it. It may be called concurrently.
	Opening func(place string)
	// Progress is called as scenarios finish, never concurrently.
	Progress func(done, total, failed int)
}

// Backend is a back end with the name that reports give it.
type Backend struct {
	Name string
	cluster.Backend
}

// ErrNoScenario is the error of a run that selects nothing.
var ErrNoScenario = errors.New("no scenario was selected")

// Run runs the scenarios. Those that fail are in the results. An error means that the options, a feature file or
// the back end are unusable; it comes with the results so far, if the run had begun.
func Run(ctx context.Context, options Options) (*reports.Results, error) {
	results := &reports.Results{Started: time.Now()}
	if options.Dialect != "" {
		results.Flags = []string{"--dialect", options.Dialect}
	}
	if options.Platform != "" {
		results.Flags = append(results.Flags, "--platform", options.Platform)
	}
	for _, name := range variables.Values(options.Values).Names() {
		results.Flags = append(results.Flags, "--set", name+"="+options.Values[name])
	}
	p, err := newPlan(ctx, options)
	if err != nil {
		return nil, err
	}
	if results.Shard, err = p.keepShard(); err != nil {
		return nil, err
	}
	if options.Coverage {
		p.coverage = &coverage.Tally{}
	}
	results.Scenarios, err = newSchedule(p).run(ctx)
	if options.Coverage {
		results.Coverage = p.coverage.Coverage()
	}
	results.Warnings, results.Scenarios = p.fileWarnings, append(results.Scenarios, p.fileFailures()...)
	results.Asked, results.Duration = p.asked(ctx, p.sim, p.real), time.Since(results.Started)
	if err != nil {
		results.Error = err.Error()
	}
	return results, err
}
