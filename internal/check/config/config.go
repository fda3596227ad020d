// Package config reads olmspec.yaml, the optional settings of "olmspec check". docs/olmspec.schema.json describes the
// file to editors.
package config

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
)

// Config is what a repository says of itself. The zero value is that of one with no file.
type Config struct {
	File string
	// Sources are the only paths to look in, if there are any. Dependencies are catalogs that the clusters also have.
	Sources, Dependencies []repository.Source
	// Ignore has patterns as in .gitignore.
	Ignore []string
	// Features are files and folders of scenarios. Nil means the default.
	Features   []string
	Platforms  []platform.Platform
	OLM        []cluster.API
	Switches   []Switch
	Severities map[string]Severity
	Exceptions []Exception
}

// Severity is "error", "warning" or Off.
type Severity string

// Off leaves a kind of finding out.
const Off Severity = "off"

// Switch is a supported change of channel.
type Switch struct {
	survey.Switch
	Line int
}

// Exception accepts the findings that fit all that it states.
type Exception struct {
	Kinds            []string
	Package, Channel survey.Pattern
	Versions         *semver.Constraints
	Platforms        []platform.Platform
	OLM              []cluster.API
	Reason           string
	Line             int
}

// Subject is what an exception is asked about.
type Subject struct {
	Kind, Package, Channel, Version string
	Platform                        platform.Platform
	OLM                             cluster.API
}

// Accepts reports whether the exception covers a subject.
func (e Exception) Accepts(s Subject) bool {
	if e.Versions != nil {
		if version, err := semver.NewVersion(s.Version); err != nil || !e.Versions.Check(version) {
			return false
		}
	}
	return fits(e.Package, s.Package) && fits(e.Channel, s.Channel) &&
		allows(e.Kinds, s.Kind) && allows(e.OLM, s.OLM) &&
		(len(e.Platforms) == 0 || slices.ContainsFunc(e.Platforms, func(p platform.Platform) bool { return p.String() == s.Platform.String() }))
}

func allows[T comparable](list []T, value T) bool {
	return len(list) == 0 || slices.Contains(list, value)
}

// fits is false of a finding that has no such name, whatever the pattern.
func fits(pattern survey.Pattern, name string) bool {
	return pattern == "" || name != "" && pattern.Fits(name)
}
