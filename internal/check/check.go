// Package check tells an operator's repository whether its releases install and upgrade. It has each package
// surveyed on each platform, as it is and as it was in a base, and reports what is new once for each cause.
package check

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/check/config"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
)

// Options say what to check. Where they are silent, the repository's olmspec.yaml decides.
type Options struct {
	// Dir is the repository, or a folder of it. Base is the git revision to compare it with, if any.
	Dir, Base string
	// Packages and Platforms are the only ones to check, if there are any.
	Packages, Platforms []string
	// OLM lists the APIs to check. Without any, both are checked, and what is found on v1 is a warning.
	OLM []string
	// Pull allows the use of the network, for images.
	Pull          bool
	Baselines     []string
	WriteBaseline string
	// Features is a folder of scenarios to run, which also gets one for each finding.
	Features string
	// Progress is told how many packages are done, never concurrently.
	Progress func(done, total int)
}

// Result is a report that lacks only its title and what was asked.
type Result struct {
	report.Check
	APIs      []cluster.API
	Platforms []string
	// BaseCommit is the one at which HEAD left the base.
	BaseCommit string
	// Notes are for the user who ran the command, and no part of the report.
	Notes []string
}

// checker is the options, read and checked.
type checker struct {
	Options
	config config.Config
	repo   *repository.Repository
	// apis are those to check, and gated those whose findings may be errors.
	apis, gated []cluster.API
	platforms   []platform.Platform
	switches    []survey.Switch
	baseline    baseline
}

func open(ctx context.Context, options Options) (_ *checker, err error) {
	c := &checker{Options: options}
	if c.config, err = config.Read(c.Dir, kindNames()); err != nil {
		return nil, err
	}
	if c.gated = c.config.OLM; len(c.OLM) > 0 {
		if c.gated, err = report.ParseAPIs(c.OLM); err != nil {
			return nil, err
		}
	}
	c.gated = slices.Compact(slices.Sorted(slices.Values(c.gated)))
	if c.apis = c.gated; len(c.gated) == 0 {
		c.apis, c.gated = []cluster.API{cluster.V0, cluster.V1}, []cluster.API{cluster.V0}
	}
	for _, name := range c.Platforms {
		on, err := platform.Parse(name)
		if err != nil {
			return nil, fmt.Errorf("--platform: %w", err)
		}
		c.platforms = append(c.platforms, on)
	}
	if len(c.platforms) == 0 {
		c.platforms = c.config.Platforms
	}
	for _, declared := range c.config.Switches {
		c.switches = append(c.switches, declared.Switch)
	}
	if c.baseline, err = readBaselines(c.Baselines); err != nil {
		return nil, err
	}
	c.repo, err = repository.Open(ctx, c.Dir, repository.Options{
		Base: c.Base, Pull: c.Pull, Sources: c.config.Sources, Dependencies: c.config.Dependencies, Ignore: c.ignored(), Platforms: c.platforms,
	})
	return c, err
}

// Run checks a repository. An error means that there is no result.
func Run(ctx context.Context, options Options) (*Result, error) {
	started := time.Now()
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer c.repo.Close()
	features, err := c.featurePaths()
	if err != nil {
		return nil, err
	}
	if len(c.knownPackages())+len(c.repo.Faults())+len(features) == 0 {
		return nil, fmt.Errorf("there is nothing to check: %s; --list says what was passed over", c.emptiness())
	}
	names, err := c.selection(ctx)
	if err != nil {
		return nil, err
	}
	parts, err := c.checkPackages(ctx, names)
	if err != nil {
		return nil, err
	}
	if err := c.refuseUnusedPlatforms(parts); err != nil {
		return nil, err
	}
	scenarios, err := c.runFeatures(ctx, features)
	if err != nil {
		return nil, err
	}
	parts = append(parts, c.checkFiles(), scenarios)
	result := c.result(parts)
	if err := c.store(ctx, parts, result); err != nil {
		return nil, err
	}
	result.Started, result.Duration = started, time.Since(started)
	return result, nil
}

func (c *checker) emptiness() string {
	return "no bundle folder, package manifest, catalog or catalog template was found in " + c.Dir
}

// knownPackages includes those that only the base has.
func (c *checker) knownPackages() []string {
	names := c.repo.Packages()
	if base := c.repo.Base(); base != nil {
		names = slices.Concat(names, base.Packages())
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// selection names the packages that were asked for and that the change can reach.
func (c *checker) selection(ctx context.Context) ([]string, error) {
	names := c.knownPackages()
	for _, name := range c.Packages {
		if _, err := suggest.Pick("package", name, names); err != nil {
			return nil, fmt.Errorf("--package: %w", err)
		}
	}
	if c.repo.Base() != nil {
		changed := c.repo.Changed()
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(changed, c.repo.Dependents(ctx, changed)))))
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(c.Packages) > 0 && !slices.Contains(c.Packages, name) }), nil
}

func (c *checker) checkPackages(ctx context.Context, names []string) ([]*part, error) {
	parts := make([]*part, len(names))
	var mutex sync.Mutex
	done := 0
	tick := func(count int) {
		mutex.Lock()
		defer mutex.Unlock()
		if done += count; c.Progress != nil {
			c.Progress(done, len(names))
		}
	}
	tick(0)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			defer tick(1)
			if parts[i], err = c.checkPackage(ctx, name); err != nil {
				return fmt.Errorf("checking %s: %w", name, cmp.Or(context.Cause(ctx), err))
			}
			return nil
		})
	}
	return parts, group.Wait()
}
