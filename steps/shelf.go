package steps

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/suggest"
)

// catalogShelf is the scenario's catalogs, as the steps have left them and as the cluster last got them.
type catalogShelf struct {
	sources   []*cluster.Source
	edited    []string
	drafts    []draft
	gains     []gain
	published []cluster.Source
	// contents is everything that was ever published, since plans and history outlive a catalog's content.
	contents []*catalogs.Catalog
	readings map[string][]source.Reading
	// unknown says that linting has passed over a catalog's content.
	unknown bool
}

func (s *catalogShelf) lookUp(name string) *cluster.Source {
	for _, source := range s.sources {
		if source.Name == name {
			return source
		}
	}
	return nil
}

func (s *catalogShelf) find(name string) (*cluster.Source, error) {
	if source := s.lookUp(name); source != nil {
		return source, nil
	}
	return nil, fmt.Errorf("the scenario has no catalog %q%s", name, suggest.Hint(name, each(s.sources, sourceName)))
}

// edit returns a catalog to change, and marks it for publishing.
func (s *catalogShelf) edit(name string) (*cluster.Source, error) {
	if !slices.Contains(s.edited, name) {
		s.edited = append(s.edited, name)
	}
	return s.find(name)
}

func (s *catalogShelf) remove(name string) {
	s.sources = slices.DeleteFunc(s.sources, func(source *cluster.Source) bool { return source.Name == name })
}

// forget drops a catalog whose object was deleted by name.
func (s *catalogShelf) forget(name string) {
	s.remove(name)
	s.published = slices.DeleteFunc(s.published, func(source cluster.Source) bool { return source.Name == name })
}

// publishCatalogs hands the cluster what a run of catalog steps has changed.
func (c *call) publishCatalogs() error {
	s := &c.shelf
	c.seen.catalogsNewer = true
	var sources []cluster.Source
	for _, name := range s.edited {
		source := s.lookUp(name)
		if i := slices.IndexFunc(s.published, func(old cluster.Source) bool { return old.Name == name }); i >= 0 {
			old := s.published[i].Ref(c.API)
			s.published = slices.Delete(s.published, i, i+1)
			if source == nil || source.Ref(c.API) != old {
				if err := c.cluster.Delete(c.ctx, old); err != nil {
					return err
				}
			}
		}
		if source != nil {
			sources = append(sources, *source)
			s.contents = append(s.contents, source.Content)
		}
	}
	s.edited, s.published = nil, append(s.published, sources...)
	if len(sources) == 0 {
		return nil
	}
	return c.cluster.Publish(c.ctx, sources...)
}

// catalogOf picks the catalog for a step that names none: the only one that has the package, or the only one.
func (w *World) catalogOf(pkg string) (*cluster.Source, error) {
	var visible, having []*cluster.Source
	for _, source := range w.shelf.sources {
		if source.Namespace != w.namespace && source.Namespace != w.cluster.Site().CatalogNamespace() {
			continue
		}
		if source.Content == nil {
			return nil, errUnknownContent
		}
		visible = append(visible, source)
		if source.Content.Package(pkg) != nil {
			having = append(having, source)
		}
	}
	switch {
	case len(having) == 1:
		return having[0], nil
	case len(having) > 1:
		return nil, fmt.Errorf(`package %q is in several catalogs (%s); say which, with: from catalog "C"`, pkg, strings.Join(each(having, sourceName), ", "))
	case w.shelf.unknown:
		return nil, errUnknownContent
	case len(visible) == 1:
		return visible[0], nil
	case slices.Contains(w.shelf.packageNames(), pkg):
		return nil, fmt.Errorf("package %q is no longer in a catalog, or only in one that is local to another namespace", pkg)
	default:
		return nil, fmt.Errorf("no catalog has package %q%s", pkg, suggest.Hint(pkg, w.shelf.packageNames()))
	}
}

// catalogNamedOrOf is catalogOf, unless a name is given.
func (w *World) catalogNamedOrOf(name, pkg string) (*cluster.Source, error) {
	if name != "" {
		return w.shelf.find(name)
	}
	return w.catalogOf(pkg)
}

// packageIn finds a package in a catalog, whose name may be empty.
func (w *World) packageIn(name, catalog string) (*catalogs.Package, error) {
	source, err := w.catalogNamedOrOf(catalog, name)
	switch {
	case err != nil:
		return nil, err
	case source.Content == nil:
		return nil, errUnknownContent
	case source.Content.Package(name) == nil:
		return nil, fmt.Errorf("catalog %q has no package %q%s", source.Name, name, suggest.Hint(name, source.Content.PackageNames()))
	}
	return source.Content.Package(name), nil
}

func channelOf(pkg *catalogs.Package, name string) (*catalogs.Channel, error) {
	if channel := pkg.Channel(name); channel != nil {
		return channel, nil
	}
	return nil, fmt.Errorf("package %q has no channel %q%s", pkg.Name, name, suggest.Hint(name, pkg.ChannelNames()))
}

// offers counts the catalogs that have a package.
func (s *catalogShelf) offers(pkg string) (count int) {
	for _, source := range s.published {
		if source.Content.Package(pkg) != nil {
			count++
		}
	}
	return count
}

// packageNames lists every package that a catalog has had.
func (s *catalogShelf) packageNames() []string {
	var list []string
	for _, content := range s.contents {
		list = append(list, content.PackageNames()...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func sourceName(source *cluster.Source) string { return source.Name }

// mentions reports whether any bundle's property has the text as one of its values, as a requirement does.
func (s *catalogShelf) mentions(text string) bool {
	for bundle := range s.bundles() {
		if hasValue(bundle, text) {
			return true
		}
	}
	return false
}

func hasValue(bundle *catalogs.Bundle, text string) bool {
	quoted := []byte(strconv.Quote(text))
	return slices.ContainsFunc(bundle.Properties, func(p catalogs.Property) bool { return bytes.Contains(p.Value, quoted) })
}

func (s *catalogShelf) hasHad(pkg string) bool {
	return slices.ContainsFunc(s.contents, func(content *catalogs.Catalog) bool { return content.Package(pkg) != nil })
}

func (s *catalogShelf) bundleNamed(name string) *catalogs.Bundle {
	for bundle := range s.bundles() {
		if bundle.Name == name {
			return bundle
		}
	}
	return nil
}

// bundleOf finds an installed bundle: in the catalog that it came from, or else in any that has had it. It may be nil.
func (s *catalogShelf) bundleOf(installed cluster.Bundle) *catalogs.Bundle {
	contents := slices.Clone(s.contents)
	if source := s.lookUp(installed.Catalog); source != nil {
		contents = append(contents, source.Content)
	}
	for _, content := range slices.Backward(contents) {
		if pkg := content.Package(installed.Package); pkg != nil && pkg.Bundle(installed.Name) != nil {
			return pkg.Bundle(installed.Name)
		}
	}
	return nil
}

// bundles yields every bundle that a catalog has had, from the latest content back.
func (s *catalogShelf) bundles() iter.Seq[*catalogs.Bundle] {
	return func(yield func(*catalogs.Bundle) bool) {
		for _, content := range slices.Backward(s.contents) {
			for _, pkg := range content.Packages() {
				for _, bundle := range pkg.Bundles {
					if !yield(bundle) {
						return
					}
				}
			}
		}
	}
}
