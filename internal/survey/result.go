package survey

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/english"
)

// Result is what a survey found in one world.
type Result struct {
	World *World
	// Findings are in order of package, catalog, API, channel, kind and the version of the start.
	Findings []*Finding
	// Surveyed are the packages that had a start, and Starts counts those under all APIs.
	Surveyed []Package
	Starts   int
	// Switched are the switches that some package has both channels for.
	Switched []Switch
	// PassedOver names the bundle of each start that could not be resolved before its swap or switch.
	PassedOver []string

	// Installs and Upgrades count the starts of a deep survey, each once whatever its APIs and install modes.
	Installs, Upgrades Tally
	// Missing is what World.Assume took for granted.
	Missing []Missing
	Doubts  []Doubt

	scope *scope
}

// Tally counts starts.
type Tally struct {
	Total int
	// NoManifests are those that met a bundle for which the catalog has only properties.
	NoManifests int
	// NotReached are those that the simulator could not take. For an upgrade, that includes a start that does not install.
	NotReached int
}

// Missing is a package or API that some bundles need, and that no catalog or platform has.
type Missing struct {
	Package, Needs string
	Bundles        []string
	// AddOn says that it is the kind of a manifest, and no requirement.
	AddOn bool
}

// Doubt is something about a package that the simulator does not model, as a lower-case clause.
type Doubt struct{ Package, Text string }

func (s *scope) result() *Result {
	r := &Result{World: s.World, Findings: s.general, Starts: startsIn(s.packages), Missing: s.missing, scope: s}
	for _, p := range s.packages {
		r.Findings = append(append(r.Findings, p.invalid...), p.findings...)
		if r.PassedOver = append(r.PassedOver, p.passedOver...); len(p.channels) > 0 {
			r.Surveyed = append(r.Surveyed, p.Package)
		}
		p.addTo(r, p.Name)
	}
	for _, declared := range s.options.Switches {
		if slices.ContainsFunc(s.Catalogs, declared.AppliesTo) {
			r.Switched = append(r.Switched, declared)
		}
	}
	slices.SortFunc(r.Findings, (*Finding).compare)
	return r
}

// Reaches is true of a package that was selected, or that one of those depends on.
func (r *Result) Reaches(pkg string) bool { return r.scope.reaches(pkg) }

// Label names a package for people, with its catalog if there are several.
func (r *Result) Label(p Package) string { return r.scope.label(p) }

// Unchecked says what a deep survey could not check, and why, in a lower-case clause each.
func (r *Result) Unchecked() []string {
	var lines []string
	say := func(count int, of Tally, noun, why string) {
		if count > 0 {
			lines = append(lines, fmt.Sprintf("%d of %s %s", count, english.Count(of.Total, noun), why))
		}
	}
	say(r.Installs.NoManifests, r.Installs, "install", "had no manifests")
	say(r.Upgrades.NoManifests, r.Upgrades, "upgrade", "had no manifests")
	say(r.Installs.NotReached, r.Installs, "install", "could not be simulated")
	say(r.Upgrades.NotReached, r.Upgrades, "upgrade", "could not be tried, for want of a start that installs")
	for _, m := range r.Missing {
		lines = append(lines, fmt.Sprintf("%s needs %s, which is not here, and was taken to be on the cluster (%s)", m.Package, m.Needs, english.Count(len(m.Bundles), "bundle")))
	}
	for _, d := range r.Doubts {
		lines = append(lines, d.Package+": "+d.Text)
	}
	return lines
}
