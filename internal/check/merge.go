package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/diagram"
)

// merge shows the findings of one package, which are in order of platform, once for each cause.
func (c *checker) merge(findings []finding) []report.Cause {
	slices.SortStableFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(c.gravest(a), c.gravest(b)), cmp.Compare(a.OLM, b.OLM))
	})
	var groups [][]finding
	for i, f := range findings {
		if slices.ContainsFunc(findings[:i], f.repeats) {
			continue
		}
		at := slices.IndexFunc(groups, func(group []finding) bool { return slices.ContainsFunc(group, f.followsFrom) })
		if at < 0 {
			at = slices.IndexFunc(groups, func(group []finding) bool {
				return slices.ContainsFunc(group, f.hasCauseOf) && !slices.ContainsFunc(group, f.isBeside)
			})
		}
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], f)
	}
	var causes []report.Cause
	for _, group := range groups {
		causes = append(causes, c.cause(group))
	}
	return causes
}

func (c *checker) gravest(f finding) report.Severity { return c.severity(f, c.apisOf(f)[0]) }

func (f finding) hasCauseOf(other finding) bool {
	return f.Kind == other.Kind && f.cause == other.cause
}

// isBeside is true of the findings of one catalog under one API.
func (f finding) isBeside(other finding) bool {
	return f.platform == other.platform && f.OLM == other.OLM && f.world == other.world && f.edition == other.edition
}

// followsFrom is true where one line breaks things in several ways: an install and an upgrade, or on v0 and on v1.
func (f finding) followsFrom(other finding) bool {
	return f.OLM != "" && other.OLM != "" && f.platform == other.platform && f.place == other.place && (f.OLM != other.OLM || f.Kind != other.Kind)
}

// repeats is true of the same finding in another form of one catalog, such as what a template renders.
func (f finding) repeats(other finding) bool {
	return f.hasCauseOf(other) && f.platform == other.platform && f.OLM == other.OLM && f.world == other.world && f.edition != other.edition
}

// apisOf lists the APIs that a finding is reported under.
func (c *checker) apisOf(f finding) []cluster.API {
	if f.OLM != "" {
		return []cluster.API{f.OLM}
	}
	return c.gated
}

func (c *checker) cause(group []finding) report.Cause {
	first := group[0]
	cause := report.Cause{
		Kind: first.Kind, Package: first.Package, Headline: first.headline, Meaning: kinds[first.Kind].meaning,
		ID:    strings.TrimSpace(fmt.Sprintf("%s %s %s", first.Package, first.Kind, first.cause)),
		Scope: c.scopeOf(group), Where: first.where, Why: first.reasons(), Advice: first.advice,
		Graphs: func() []diagram.Graph { return first.graphs },
	}
	for _, same := range grouping.By(group, func(f finding) string { return f.Kind + ": " + f.headline })[1:] {
		f := same[0]
		cause.Also = append(cause.Also, fmt.Sprintf("%s: %s (%s)", f.Kind, f.headline, c.scopeOf(same)))
	}
	for _, f := range group {
		for _, api := range c.apisOf(f) {
			one := report.Case{
				Kind: f.Kind, Severity: c.severity(f, api), Bundles: f.bundles, Platform: f.platform.String(),
				File: f.place.File, Line: f.place.Line, Fix: f.fix, Explanation: f.explanation(),
				Start: report.Start{OLM: string(api), Catalog: f.world, Package: f.Package, Channel: f.Channel, From: f.From, Bundle: f.Bundle, Path: f.path},
			}
			if f.older.Named() {
				one.FromPlatform = f.older.String()
			}
			cause.Cases = append(cause.Cases, one)
		}
	}
	return cause
}

// scopeOf is such as "OLM v0 on OpenShift 4.12 to 4.22; OLM v1 on OpenShift 4.18 to 4.22, as a warning".
func (c *checker) scopeOf(group []finding) string {
	var parts []string
	isError := func(f finding) bool { return c.gravest(f) == report.SeverityError }
	for _, sameAPI := range grouping.By(group, func(f finding) cluster.API { return f.OLM }) {
		var platforms []platform.Platform
		for _, f := range sameAPI {
			platforms = append(platforms, f.platform)
		}
		part := "on " + spanOf(platforms)
		if len(parts) > 0 && strings.HasSuffix(parts[0], part) {
			part = "too"
		}
		if f := sameAPI[0]; f.Kind == scenarioFails {
			part = "in a scenario"
		} else if f.OLM != "" {
			part = "OLM " + string(f.OLM) + " " + part
		}
		if isError(group[0]) && !slices.ContainsFunc(sameAPI, isError) {
			part += ", as a warning"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}
