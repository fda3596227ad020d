package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/versions"
)

// addMissing tells of what the package needs and no catalog has. That is a finding only if the change brings the need.
func (p *packageCheck) addMissing(results []surveyed) {
	wasNeeded := map[string]bool{}
	for _, s := range results {
		for _, m := range s.old.Missing {
			wasNeeded[m.Needs] = wasNeeded[m.Needs] || m.Package == p.pkg
		}
	}
	var assumed []string
	for _, s := range results {
		for _, m := range s.result.Missing {
			isNew := m.Package == p.pkg && p.repo.Base() != nil && !wasNeeded[m.Needs]
			if s.now != nil && (!isNew || !p.addNeed(s.now, m)) {
				assumed = append(assumed, m.Needs)
			}
		}
	}
	if slices.Sort(assumed); len(assumed) > 0 {
		p.leaveOut(about(p.pkg, "what it needs and no catalog here has, which was taken to be on the cluster: "+english.And(slices.Compact(assumed))))
	}
}

// addNeed reports whether the need became a finding.
func (p *packageCheck) addNeed(w *repository.World, m survey.Missing) bool {
	pkg := w.Catalog.Package(p.pkg)
	var bundles []*catalogs.Bundle
	for _, name := range m.Bundles {
		if bundle := pkg.Bundle(name); bundle != nil {
			bundles = append(bundles, bundle)
		}
	}
	if len(bundles) == 0 {
		return false
	}
	newest := slices.MaxFunc(bundles, func(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) })
	f := finding{
		sighting: sighting{identity: identity{Kind: uninstallable, OLM: cluster.V0, Package: p.pkg, Bundle: newest.Name, Fault: m.Needs}, platform: w.Platform, version: newest.Version, cause: m.Needs},
		world:    w.Name, edition: w.Edition, bundles: m.Bundles,
		headline: fmt.Sprintf("%s needs %s, which no catalog here has", newest.Version, m.Needs),
		why:      []string{"No earlier release needed it. On a cluster that lacks it, the release cannot be installed, and upgrades stop before it."},
		advice:   []string{`If another catalog supplies it, list that under "dependencies" in olmspec.yaml.`},
	}
	if i := slices.IndexFunc(pkg.Channels, func(c *catalogs.Channel) bool { return slices.Contains(survey.BundlesOf(pkg, c.Name), newest) }); i >= 0 {
		f.Channel = pkg.Channels[i].Name
	}
	kind := m.Needs[strings.LastIndexAny(m.Needs, "/ ")+1:]
	if f.place = w.Property(newest.Name, cmp.Or(requirementOf(newest, kind), requirementOf(newest, ""))); m.AddOn {
		f.Kind, f.OLM, f.place = installFails, "", w.Manifest(newest.Name, kind, "")
		f.advice, f.excuse = nil, "many clusters have that add-on"
	}
	return p.admit(f, false)
}
