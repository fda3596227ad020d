package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report/render"
)

// What "olmspec run" assumes without flags.
const (
	defaultAPI     = "v0"
	defaultBackend = "sim"
)

func (r *Results) title() string { return cmp.Or(r.Title, "olmspec run") }

func (r *Results) noun() string { return cmp.Or(r.Noun, "scenario") }

// summary is the line that ends a report.
func (r *Results) summary() string {
	return cmp.Or(r.Summary, r.counts()) + " (" + render.Rounded(r.Duration) + ")" + render.Ending(len(r.warnings()), r.Error)
}

func (r *Results) counts() string {
	compared, caught := 0, map[string]bool{}
	for i := range r.Scenarios {
		if r.Scenarios[i].compared() {
			compared++
		}
		for _, variant := range r.Scenarios[i].Caught {
			caught[variant] = true
		}
	}
	summary := fmt.Sprintf("%s: %d passed, %d failed, %d skipped",
		english.Count(len(r.Scenarios), r.noun()), r.Count(Passed), r.Count(Failed), r.Count(Skipped))
	if compared > 0 {
		summary += fmt.Sprintf("; %d compared on two back ends", compared)
	}
	if len(caught) > 0 {
		summary += "; " + english.Count(len(caught), "variant") + " caught"
	}
	if r.Shard != nil {
		summary += "; shard " + r.Shard.String()
	}
	return summary
}

// status is that of the whole run. One in which nothing passed is no pass, unless it has its own Summary.
func (r *Results) status() Status {
	switch {
	case r.Count(Failed) > 0 || r.Error != "":
		return Failed
	case r.Count(Passed) > 0 || len(r.Scenarios) == 0 && r.Summary != "":
		return Passed
	}
	return Skipped
}

// rerun is the command that repeats one scenario, and empty for a result that comes from no feature file.
func (r *Results) rerun(s *Scenario) string {
	if s.Line == 0 {
		return ""
	}
	target := render.Place(s.File, s.Line)
	if strings.HasPrefix(target, "-") {
		target = "./" + target
	}
	command := []string{"olmspec", "run", target}
	if s.API != "" && s.API != defaultAPI && !slices.Contains(s.Tags, "@olm:"+s.API) {
		command = append(command, "--olm", s.API)
	}
	if backends := strings.Join(s.Backends, ","); backends != "" && backends != defaultBackend {
		command = append(command, "--backend", backends)
	}
	for _, variant := range s.Variants {
		if !slices.Contains(s.Tags, "@variant:"+variant) {
			command = append(command, "--variant", variant)
		}
	}
	if s.Failure != nil && s.Failure.Cause == Warned {
		command = append(command, "--strict")
	}
	if s.Failure != nil && s.Failure.Cause == NotCaught {
		command = append(command, "--prove")
	}
	return shellescape.QuoteCommand(append(command, r.Flags...))
}

func (s *Scenario) compared() bool { return len(s.Backends) > 1 && s.Status != Skipped }

// title names the scenario, or its Examples row.
func (s *Scenario) title() string {
	if s.Example == "" {
		return s.Name
	}
	return s.Name + " [" + s.Example + "]"
}

// titleWithAPI tells apart the runs of one scenario.
func (s *Scenario) titleWithAPI() string {
	if s.API == "" {
		return s.title()
	}
	return s.title() + " (" + s.API + ")"
}

// faultLine is the line to look at.
func (s *Scenario) faultLine() int {
	if s.Failure == nil {
		return s.Line
	}
	return cmp.Or(s.Failure.Line, s.Line)
}

// setting says what the scenario ran under.
func (s *Scenario) setting() string {
	var parts []string
	if s.API != "" {
		parts = append(parts, "OLM "+s.API)
	}
	for _, variant := range s.Variants {
		parts = append(parts, "variant "+variant)
	}
	backend := strings.Join(s.Backends, " and ")
	if s.Failure != nil && s.Failure.Cause != Difference {
		backend = cmp.Or(s.Failure.Backend, backend)
	}
	if backend != "" {
		parts = append(parts, "on "+backend)
	}
	return strings.Join(parts, ", ")
}

// sides names the two columns of the scenario's failure.
func (s *Scenario) sides() (expected, found string) {
	if s.Failure.Cause == Difference {
		return "simulator", "cluster"
	}
	return "expected", "found"
}
