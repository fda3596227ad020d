package steps

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
)

// Journey is how far a package has come in a channel that it follows. Bundles are given by name.
type Journey struct {
	Package   *catalogs.Package
	Channel   string
	Path      []string
	Installed string
	// Expected is the bundle that a false claim asked for, if it asked for one of this package.
	Expected string
}

// Journeys describes each package that is requested or has been installed. The claim may be nil.
func (w *World) Journeys(ctx context.Context, claim *Mismatch) ([]Journey, error) {
	c := &call{World: w, ctx: ctx}
	requests, err := c.requests()
	if err != nil {
		return nil, err
	}
	installed, err := c.installed()
	if err != nil {
		return nil, err
	}
	history := slices.DeleteFunc(slices.Clone(w.session.History.Installs), func(b cluster.Bundle) bool { return !w.inView(b) })
	followed := map[string]following{}
	var packages []string
	for _, request := range requests {
		packages = append(packages, cluster.RequestedPackage(request))
		followed[cluster.RequestedPackage(request)] = followedBy(request)
	}
	for _, bundle := range history {
		packages = append(packages, bundle.Package)
	}
	slices.Sort(packages)
	var journeys []Journey
	for _, name := range slices.Compact(packages) {
		var journey Journey
		var origin string
		var passed []*catalogs.Bundle
		for _, bundle := range ofPackage(history, name) {
			journey.Path, origin = append(journey.Path, bundle.Name), bundle.Catalog
			passed = append(passed, &catalogs.Bundle{Name: bundle.Name, Package: name, Version: bundle.Version})
		}
		for _, bundle := range ofPackage(installed, name) {
			journey.Installed = bundle.Name
		}
		if journey.Package = w.shelf.packageFrom(cmp.Or(followed[name].catalog, origin), name); journey.Package == nil {
			continue
		}
		journey.Package = journey.Package.WithPruned(passed...)
		journey.Expected = claim.expectedBundle(journey.Package)
		for _, journey.Channel = range journey.channels(followed[name].channels, w.API) {
			journeys = append(journeys, journey)
		}
	}
	return journeys, nil
}

// following is the catalog and channels that a Subscription or extension names. Either may be empty.
type following struct {
	catalog  string
	channels []string
}

func followedBy(request object.Object) following {
	var f following
	switch request := request.(type) {
	case *v1alpha1.Subscription:
		if request.Spec != nil {
			f = following{request.Spec.CatalogSource, strings.Fields(request.Spec.Channel)}
		}
	case *ocv1.ClusterExtension:
		if request.Spec.Source.Catalog != nil {
			f.channels = request.Spec.Source.Catalog.Channels
		}
	case *operator2023.Operator:
		f.channels = strings.Fields(request.Spec.Channel)
	}
	return f
}

// packageFrom finds a package in the named catalog, or else in any.
func (s *catalogShelf) packageFrom(catalog, name string) *catalogs.Package {
	for _, source := range slices.Concat([]*cluster.Source{s.lookUp(catalog)}, s.sources) {
		if source != nil && source.Content != nil && source.Content.Package(name) != nil {
			return source.Content.Package(name)
		}
	}
	return nil
}

// channels picks those to show. An extension that names none follows all, so it gets those that matter.
func (j *Journey) channels(named []string, api cluster.API) []string {
	if len(named) > 0 {
		return named
	}
	var holding []string
	for _, channel := range j.Package.Channels {
		if slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == j.Installed || e.Name == j.Expected }) {
			holding = append(holding, channel.Name)
		}
	}
	if api == cluster.V0 || len(holding) == 0 {
		return []string{j.Package.DefaultChannel}
	}
	return holding
}

// expectedBundle is the last bundle of the package that the expected side names, in a line that was not found.
func (m *Mismatch) expectedBundle(pkg *catalogs.Package) string {
	if m == nil {
		return ""
	}
	var expected string
	for _, line := range m.Expected {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" |,", r) })
		aboutPackage := slices.Contains(words, pkg.Name) || strings.HasPrefix(m.Message, strconv.Quote(pkg.Name))
		for _, word := range words {
			bundle := pkg.Bundle(word)
			if bundle == nil && aboutPackage {
				bundle = pkg.BundleAt(word)
			}
			if bundle != nil && !slices.Contains(m.Found, line) {
				expected = bundle.Name
			}
		}
	}
	return expected
}
