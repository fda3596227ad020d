package audit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
)

// Warnings name what the audit passed over, and what may make it look better than it is.
func (r *Report) Warnings() []string {
	var hidden []string
	for _, f := range r.findings {
		if f.Kind == invalid && f.accepted && f.Package != "" && r.selects(f.Package) {
			hidden = append(hidden, r.label(f.packageIn()))
		}
	}
	if len(hidden) == 0 {
		return r.warnings
	}
	return append(slices.Clip(r.warnings), "no channel was audited of what the baseline accepts as invalid: "+listed(slices.Compact(hidden)))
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
		unreported := slices.DeleteFunc(c.packageNames(), func(pkg string) bool { return !r.invalid[packageIn{c.Name, pkg}] || r.reaches(pkg) })
		if len(unreported) > 0 {
			r.warnf("opm would not serve catalog %q, because of packages that were not selected: %s", c.Name, listed(unreported))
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
		if pkg != "" && r.reaches(pkg) {
			refused = append(refused, pkg)
		}
	}
	if len(refused) > 0 {
		r.warnf("opm would not serve the previous catalog of %q, because of %s, so it may not be what clusters have", c.Name, listed(refused))
	}
	added := slices.DeleteFunc(slices.Clone(r.packages), func(pkg string) bool { return c.Content.Package(pkg) == nil || c.Previous.Package(pkg) != nil })
	if len(added) > 0 {
		r.warnf("the previous catalog of %q lacks %s, so no upgrade from it was checked", c.Name, listed(added))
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
	shared := slices.DeleteFunc(slices.Sorted(maps.Keys(holders)), func(pkg string) bool { return len(holders[pkg]) == 1 || !r.reaches(pkg) })
	for _, packages := range grouping.By(shared, func(pkg string) string { return listed(holders[pkg]) }) {
		r.warnf("catalogs %s hold the same %s, %s. %s", listed(holders[packages[0]]), english.Noun(len(packages), "package"), listed(packages), advice)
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
			r.warnf("the paths %s differ only in a version. %s", listed(alike), advice)
		}
	}
}

// warnOfSwitch names the selected packages that have only one side of a switch, as after a channel was renamed.
func (r *Report) warnOfSwitch(declared channelSwitch) {
	var noTarget, noSource []string
	checked := false
	for _, c := range r.catalogs {
		for _, pkg := range c.Content.Packages() {
			if !r.selects(pkg.Name) || !fits(declared.pkg, pkg.Name) {
				continue
			}
			targets := slices.DeleteFunc(packageVersions{now: pkg}.channelNames(), func(name string) bool { return !fits(declared.to, name) })
			sources := slices.DeleteFunc(c.versionsOf(pkg.Name).channelNames(), func(name string) bool {
				return !fits(declared.from, name) || slices.Equal(targets, []string{name})
			})
			switch label := r.label(packageIn{c.Name, pkg.Name}); {
			case len(sources) > 0 && len(targets) > 0:
				checked = true
			case len(sources) > 0:
				noTarget = append(noTarget, label)
			case len(targets) > 0 && declared.from != "*":
				noSource = append(noSource, label)
			}
		}
	}
	const format = "the switch %q was not checked for %s, where there is no channel %q"
	if len(noTarget) > 0 {
		r.warnf(format, declared.written, listed(noTarget), declared.to)
	}
	if len(noSource) > 0 {
		r.warnf(format, declared.written, listed(noSource), declared.from)
	}
	if !checked && len(noTarget)+len(noSource) == 0 {
		r.warnf("the switch %q was not checked, since it matches no selected package", declared.written)
	}
}

// warnOfStarts names the bundles from which no swap or switch could be tried.
func (r *Report) warnOfStarts(surveys []*survey) {
	var bundles []string
	for _, s := range surveys {
		bundles = append(bundles, s.passedOver...)
	}
	if len(bundles) > 0 {
		r.notef("passed over %s that could not be installed before the swap or switch", english.Count(len(bundles), "start"))
		r.warnf("no swap or switch was checked from %s, which could not be installed before it", listed(slices.Compact(slices.Sorted(slices.Values(bundles)))))
	}
}
