package audit

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/survey"
)

// Warnings name what the audit passed over, and what may make it look better than it is.
func (r *Report) Warnings() []string {
	var hidden []string
	for _, f := range r.result.Findings {
		if f.Kind == survey.Invalid && r.accepted[f] && f.Package != "" && r.selects(f.Package) {
			hidden = append(hidden, r.result.Label(f.In()))
		}
	}
	if len(hidden) == 0 {
		return r.warnings
	}
	return append(slices.Clip(r.warnings), "no channel was audited of what the baseline accepts as invalid: "+english.And(slices.Compact(hidden)))
}

func (r *Report) warnf(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// warnOfCatalogs tells of files that were not read, and of catalogs and packages that had no start.
func (r *Report) warnOfCatalogs() {
	for _, c := range r.catalogs {
		for _, warning := range c.Content.Warnings() {
			if !warning.Refused { // That is a finding.
				r.warnf("%s", warning)
			}
		}
		if len(c.packageNames()) == 0 {
			r.warnf("catalog %q has no package", c.Name)
		}
		if c.Previous != nil {
			r.warnOfPrevious(c)
		}
		unreported := slices.DeleteFunc(c.packageNames(), func(pkg string) bool { return !r.invalid[c.in(pkg)] || r.result.Reaches(pkg) })
		if len(unreported) > 0 {
			r.warnf("opm would not serve catalog %q, because of packages that were not selected: %s", c.Name, english.And(unreported))
		}
	}
}

func (r *Report) warnOfPrevious(c Catalog) {
	if c.Previous == c.Content {
		r.warnf("catalog %q is its own previous catalog, so no change was checked", c.Name)
		return
	}
	for _, warning := range c.Previous.Warnings() {
		r.warnf("%s", warning)
	}
	var refused []string
	for pkg := range c.Previous.Faults() {
		if pkg != "" && r.result.Reaches(pkg) {
			refused = append(refused, pkg)
		}
	}
	if len(refused) > 0 {
		r.warnf("opm would not serve the previous catalog of %q, because of %s, so it may not be what clusters have", c.Name, english.And(refused))
	}
	added := slices.DeleteFunc(slices.Clone(r.packages), func(pkg string) bool { return c.Content.Package(pkg) == nil || c.Previous.Package(pkg) != nil })
	if len(added) > 0 {
		r.warnf("the previous catalog of %q lacks %s, so no upgrade from it was checked", c.Name, english.And(added))
	}
}

var minorVersion = regexp.MustCompile(`\d+[._-]\d+`)

// warnOfSharedPackages catches the catalogs of several platform versions, given together by a glob.
func (r *Report) warnOfSharedPackages() {
	const advice = "They were audited as one cluster's, where each can supply what another lacks; if they are for different clusters, audit each alone"
	holders := map[string][]string{}
	for _, c := range r.catalogs {
		for _, pkg := range c.Content.Packages() {
			holders[pkg.Name] = append(holders[pkg.Name], strconv.Quote(c.Name))
		}
	}
	shared := slices.DeleteFunc(slices.Sorted(maps.Keys(holders)), func(pkg string) bool { return len(holders[pkg]) == 1 || !r.result.Reaches(pkg) })
	for _, packages := range grouping.By(shared, func(pkg string) string { return english.And(holders[pkg]) }) {
		r.warnf("catalogs %s hold the same %s, %s. %s", english.And(holders[packages[0]]), english.Noun(len(packages), "package"), english.And(packages), advice)
	}
	if len(shared) > 0 {
		return
	}
	var places []string
	for _, c := range r.catalogs {
		places = append(places, c.Place)
	}
	for _, alike := range grouping.By(slices.Compact(places), func(place string) string { return minorVersion.ReplaceAllString(place, "") }) {
		if len(alike) > 1 && alike[0] != "" {
			r.warnf("the paths %s differ only in a version. %s", english.And(alike), advice)
		}
	}
}

// warnOfSwitch names the selected packages that have only one side of a switch, as after a channel was renamed.
func (r *Report) warnOfSwitch(declared survey.Switch) {
	var noTarget, noSource []string
	checked := false
	for _, c := range r.catalogs {
		for _, pkg := range c.Content.Packages() {
			if !r.selects(pkg.Name) || !declared.Package.Fits(pkg.Name) {
				continue
			}
			targets := slices.DeleteFunc(pkg.ChannelNames(), func(name string) bool { return !declared.To.Fits(name) })
			sources := slices.DeleteFunc(append(pkg.ChannelNames(), cmp.Or(c.Previous, c.Content).Package(pkg.Name).ChannelNames()...), func(name string) bool {
				return !declared.From.Fits(name) || slices.Equal(targets, []string{name})
			})
			switch label := r.result.Label(c.in(pkg.Name)); {
			case len(sources) > 0 && len(targets) > 0:
				checked = true
			case len(sources) > 0:
				noTarget = append(noTarget, label)
			case len(targets) > 0 && declared.From != "*":
				noSource = append(noSource, label)
			}
		}
	}
	const format = "the switch %q was not checked for %s, where there is no channel %q"
	if len(noTarget) > 0 {
		r.warnf(format, declared.Written, english.And(noTarget), declared.To)
	}
	if len(noSource) > 0 {
		r.warnf(format, declared.Written, english.And(noSource), declared.From)
	}
	if !checked && len(noTarget)+len(noSource) == 0 {
		r.warnf("the switch %q was not checked, since it matches no selected package", declared.Written)
	}
}

// warnOfStarts names the bundles from which no swap or switch could be tried, and says what a deep audit left open.
func (r *Report) warnOfStarts() {
	r.warnings = append(r.warnings, r.result.Unchecked()...)
	if bundles := r.result.PassedOver; len(bundles) > 0 {
		r.notes.Addf("passed over %s that could not be installed before the swap or switch", english.Count(len(bundles), "start"))
		r.warnf("no swap or switch was checked from %s, which could not be installed before it", english.And(slices.Compact(slices.Sorted(slices.Values(bundles)))))
	}
}
