// Package dryrun is "olmspec resolve" for one namespace: it reads flags and manifests into a whatif.Setup, and explains
// the outcome.
package dryrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/inventory"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Arguments are the flags that bear on one namespace, as they were written.
type Arguments struct {
	Install, Installed, WhyNot []string
	Priorities                 map[string]int
	Manual                     bool
	Namespace                  string
}

// Input is what a dry run starts from.
type Input struct {
	// Setup has the API that the requests were written for.
	whatif.Setup
	// Stated are the objects that it was read from.
	Stated []object.Object

	opened    []source.Opened
	questions []explain.Question
	// anyName says that the only catalog was given no name, and so answers to whichever a manifest uses.
	anyName bool
	// placedAs has, by its name on the command line, the name that the manifests give to each catalog.
	placedAs map[string]string
	// suppliedAs has the name on the command line of each of the Sources, and priorities are by that name.
	suppliedAs []string
	priorities map[string]int
	// writtenAs has the kind of each package's manifest, if it has one.
	writtenAs map[string]object.Kind
	// guessed has the packages whose installed version is known only from a CSV's name.
	guessed map[string]bool
	// notes say what of the input was passed over or assumed.
	notes usertext.Notes
	// fromFiles says that some Subscription was read.
	fromFiles     bool
	platformNamed bool
}

// Read checks that the arguments and the documents of one namespace make sense together.
func (a Arguments) Read(opened []source.Opened, on platform.Platform, documents []inventory.Document) (*Input, error) {
	opened = slices.Clone(opened)
	in := &Input{
		Setup: whatif.Setup{API: cluster.V0, Namespace: a.Namespace, Platform: on}, platformNamed: on.Named(),
		opened: opened, anyName: len(opened) == 1 && !opened[0].Named,
		placedAs: map[string]string{}, priorities: map[string]int{}, writtenAs: map[string]object.Kind{}, guessed: map[string]bool{},
	}
	for _, name := range slices.Sorted(maps.Keys(a.Priorities)) {
		ranked, err := source.Find(opened, name)
		if err != nil {
			return nil, fmt.Errorf("--priority: %w", err)
		}
		ranked.Priority, in.priorities[ranked.Name] = a.Priorities[name], a.Priorities[name]
	}
	for _, o := range opened {
		in.Sources = append(in.Sources, cluster.Source{Name: o.Name, Content: o.Content, Priority: o.Priority})
	}
	if err := in.readDocuments(documents); err != nil {
		return nil, err
	}
	for _, flag := range []struct {
		name   string
		values []string
		add    func(mention) error
	}{{"installed", a.Installed, in.addInstalled}, {"install", a.Install, in.addInstall}, {"why-not", a.WhyNot, in.addQuestion}} {
		for _, value := range flag.values {
			m, err := in.parseMention(value)
			if err == nil {
				err = flag.add(m)
			}
			if err != nil {
				return nil, fmt.Errorf("--%s %q: %w", flag.name, value, err)
			}
		}
	}
	for _, r := range in.Requests {
		if slices.ContainsFunc(in.Requests, func(other *whatif.Request) bool { return other != r && other.Name == r.Name }) {
			return nil, fmt.Errorf("the requests for two packages have the name %q", r.Name)
		}
		r.Manual = r.Manual || a.Manual
		if in.anyName && len(in.Sources) > 1 {
			r.Catalog = cmp.Or(r.Catalog, in.Sources[0].Name) // Or the catalog would tie with itself on OLM v1.
		}
		if in.guessed[r.Package] {
			in.notes.Addf("That %s is at %s is a guess from the name %q, which no catalog has. If it is wrong, so is this outcome: add the CSV's manifest, or --installed %[1]s@VERSION.",
				r.Package, r.Installed.Version, r.Installed.Name)
		}
	}
	return in, nil
}

// nameOf returns the name of the catalog that the user means.
func (in *Input) nameOf(catalog string) (string, error) {
	if slices.ContainsFunc(in.Sources, func(s cluster.Source) bool { return s.Name == catalog }) {
		return catalog, nil
	}
	found, err := source.Find(in.opened, catalog)
	if err != nil {
		return "", err
	}
	return cmp.Or(in.placedAs[found.Name], found.Name), nil
}

// On returns the same namespace with other content for some catalogs, by their names on the command line. What is
// installed stays what it is, even where the new content lacks it.
func (in *Input) On(contents map[string]*catalogs.Catalog) *Input {
	changed := *in
	changed.Sources, changed.Requests = slices.Clone(in.Sources), slices.Clone(in.Requests)
	for i, name := range in.suppliedAs {
		changed.Sources[i].Content = cmp.Or(contents[name], in.Sources[i].Content)
	}
	for i, r := range in.Requests {
		if r.Installed == nil {
			continue
		}
		r = new(*r)
		r.Installed = new(*r.Installed)
		if changed.Requests[i], r.Installed.Bundle = r, in.Known(r); in.API == cluster.V0 {
			r.Catalog = in.Home(r.Package, r.Catalog).Name
		}
		if !r.Asked {
			r.Channels = in.ChannelsOf(r) // It was only guessed, from the catalog that has the bundle.
		}
	}
	return &changed
}

// SuppliedAs gives the name on the command line of the catalog that a request reads.
func (in *Input) SuppliedAs(r *whatif.Request) string {
	home := in.Home(r.Package, r.Catalog)
	return in.suppliedAs[slices.IndexFunc(in.Sources, func(s cluster.Source) bool { return s.Name == home.Name })]
}

// Notes say what of the input was passed over or assumed.
func (in *Input) Notes() []string { return slices.Clone(in.notes) }
