package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const defaultFeatures = "features"

// featurePaths lists the files and folders of scenarios to run.
func (c *checker) featurePaths() ([]string, error) {
	var paths []string
	for _, path := range c.config.Features {
		paths = append(paths, filepath.Join(c.Dir, filepath.FromSlash(path)))
	}
	optional := []string{c.Features}
	if c.config.Features == nil {
		optional = append(optional, filepath.Join(c.Dir, defaultFeatures))
	}
	for _, dir := range optional {
		if has, err := hasFeature(dir); err != nil {
			return nil, err
		} else if has && !slices.Contains(paths, filepath.Clean(dir)) {
			paths = append(paths, filepath.Clean(dir))
		}
	}
	return paths, nil
}

// ignored adds the usual folder of scenarios to what the settings ignore, since the catalogs there are the scenarios' own.
func (c *checker) ignored() []string {
	patterns := slices.Clone(c.config.Ignore)
	if has, _ := hasFeature(filepath.Join(c.Dir, defaultFeatures)); has && len(c.config.Sources) == 0 { // featurePaths meets the error.
		patterns = append(patterns, "/"+defaultFeatures+"/")
	}
	return patterns
}

func hasFeature(dir string) (found bool, err error) {
	if dir == "" {
		return false, nil
	}
	// The separator has a link to a folder followed.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if found = err == nil && strings.EqualFold(filepath.Ext(path), ".feature"); found {
			return fs.SkipAll
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return found, err
}

// runFeatures lints the scenarios, and runs them if they have no fault. A warning counts as a failure.
func (c *checker) runFeatures(ctx context.Context, paths []string) (*part, error) {
	p := &packageCheck{checker: c, part: new(part)}
	if len(paths) == 0 {
		return p.part, nil
	}
	if !c.Pull {
		ctx = source.Offline(ctx)
	}
	options := runner.Options{Paths: paths, Strict: true}
	checked, err := runner.Check(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("the scenarios in %s: %w", english.And(paths), err)
	}
	for _, fault := range checked.Faults {
		p.addScenarioFault(fault.File, fault.Line, "", fault.Err.Error())
	}
	if len(checked.Faults) > 0 {
		p.leaveOut("the scenarios, until their faults are mended")
		return p.finish(), nil
	}
	results, err := runner.Run(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("the scenarios in %s: %w", english.And(paths), err)
	}
	for _, warning := range results.Warnings {
		p.addScenarioFault(warning.File, warning.Line, "", warning.Message)
	}
	for _, scenario := range results.Scenarios {
		p.addScenario(scenario)
	}
	return p.finish(), nil
}

func (p *packageCheck) addScenario(s reports.Scenario) {
	name := fmt.Sprintf("the scenario %q", s.Name)
	switch failure := s.Failure; {
	case s.Status == reports.Skipped:
		p.leaveOut(name + ", which was skipped: " + s.SkipReason)
	case failure != nil && strings.Contains(failure.Message, source.ErrOffline.Error()):
		p.leaveOut(name + ", which needs an image; --pull fetches it")
	case failure != nil:
		p.scenarios++
		lines := []string{cmp.Or(s.Name, "a scenario"), s.Example, failure.Step, failure.Message}
		if len(failure.Expected)+len(failure.Found) > 0 {
			lines = append(lines, "expected: "+strings.Join(failure.Expected, "; "), "found: "+strings.Join(failure.Found, "; "))
		}
		lines = slices.DeleteFunc(slices.Concat(lines, failure.Alternative, failure.Explanation), func(line string) bool { return line == "" })
		p.addScenarioFault(s.File, failure.Line, cluster.API(s.API), lines...)
	default:
		p.scenarios++
	}
}

func (p *packageCheck) addScenarioFault(file string, line int, api cluster.API, texts ...string) {
	lines := usertext.Lines(texts...)
	s := sighting{identity: identity{Kind: scenarioFails, OLM: api, Fault: filepath.Base(file) + ": " + lines[0]}}
	s.cause = s.Fault
	p.admit(finding{sighting: s, headline: lines[0], why: lines[1:], place: repository.Place{File: filepath.ToSlash(file), Line: line}}, false)
}
