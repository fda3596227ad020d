package survey

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
)

// providers holds the packages that provide each API, in order of catalog and name.
type providers map[property.GVK][]Package

func indexProviders(all []walk.Catalog) providers {
	index := providers{}
	for _, catalog := range all {
		for _, pkg := range catalog.Content.Packages() {
			for api := range offeredAPIs(pkg) {
				index[api] = append(index[api], Package{catalog.Name, pkg.Name})
			}
		}
	}
	return index
}

// offeredAPIs leaves out the entries that are skipped, since those never meet a requirement.
func offeredAPIs(pkg *catalogs.Package) map[property.GVK]bool {
	apis, read := map[property.GVK]bool{}, map[string]bool{}
	for _, channel := range pkg.Channels {
		skipped := map[string]bool{}
		for _, entry := range channel.Entries {
			for _, name := range entry.Skips {
				skipped[name] = true
			}
		}
		for _, bundle := range BundlesOf(pkg, channel.Name) {
			for _, p := range bundle.Properties {
				if p.Type != property.TypeGVK || skipped[bundle.Name] || read[string(p.Value)] {
					continue
				}
				read[string(p.Value)] = true
				var api property.GVK
				if json.Unmarshal(p.Value, &api) == nil {
					apis[api] = true
				}
			}
		}
	}
	return apis
}

// needs are the APIs and packages that a bundle requires in any case. The resolver reports what cannot be read.
type needs struct {
	apis     []property.GVK
	packages []string
}

func needsOf(properties ...catalogs.Property) needs {
	var n needs
	for _, p := range properties {
		var constraint constraints.Constraint
		var err error
		switch p.Type {
		case property.TypeGVKRequired:
			err = json.Unmarshal(p.Value, &constraint.GVK)
		case property.TypePackageRequired:
			err = json.Unmarshal(p.Value, &constraint.Package)
		case property.TypeConstraint:
			constraint, err = constraints.Parse(p.Value)
		}
		if err == nil {
			n.add(constraint)
		}
	}
	return n
}

func (n *needs) add(c constraints.Constraint) {
	switch {
	case c.GVK != nil:
		if api := (property.GVK{Group: c.GVK.Group, Version: c.GVK.Version, Kind: c.GVK.Kind}); !slices.Contains(n.apis, api) {
			n.apis = append(n.apis, api)
		}
	case c.Package != nil:
		n.packages = append(n.packages, c.Package.PackageName)
	case c.All != nil:
		for _, part := range c.All.Constraints {
			n.add(part)
		}
	}
}

// checkProviders finds the APIs for which the start's bundle leaves OLM a choice. Requiring a provider's package
// as well settles the package, though not the catalog.
func (s *survey) checkProviders(start start) {
	needs := needsOf(start.bundle.Properties...)
	var lines, apis []string
	for _, api := range needs.apis {
		candidates := s.providers()[api]
		required := slices.DeleteFunc(slices.Clone(candidates), func(p Package) bool { return !slices.Contains(needs.packages, p.Name) })
		if len(required) > 0 {
			candidates = required
		}
		if len(candidates) > 1 {
			name := nameOfAPI(api)
			apis, lines = append(apis, name), append(lines, fmt.Sprintf("%s is required, and is provided by %s.", name, english.And(s.labels(candidates))))
		}
	}
	if len(lines) > 0 {
		f, _ := s.finding(AmbiguousProvider, strings.Join(slices.Sorted(slices.Values(apis)), ", "), start)
		f.word("a required API has several providers", "", "")
		f.Cause, f.group = f.Fault, strings.Join(lines, "\n")
		f.Why = append(lines, "OLM takes one that is installed, or else goes by catalog, default channel and name.")
	}
}

func nameOfAPI(api property.GVK) string { return api.Group + "/" + api.Version + "/" + api.Kind }

func (s *scope) labels(packages []Package) []string {
	labels := make([]string, len(packages))
	for i, p := range packages {
		labels[i] = s.label(p)
	}
	return labels
}
