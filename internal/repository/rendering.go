package repository

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
)

// addCatalog makes the worlds of a catalog and its template. Where the two differ, either may be the one that was edited,
// so each gets a world.
func (l *loader) addCatalog(p *publication) {
	rendered, edition := l.rendered[p.catalog], Written
	if p.template != nil {
		if current, w := l.addTemplate(p); w != nil && rendered != nil {
			at, how := w.difference(current, rendered)
			if how == "" {
				w.isRendered = len(w.releases) == 0
				return
			}
			l.warnAt(at, fmt.Errorf("the rendered catalog is not what this template gives, so both are checked: %s", how), p.platform)
			edition = Rendered
		}
	}
	if rendered == nil {
		return
	}
	l.prefetch(rendered.Bundles)
	written := l.newWriting()
	for _, f := range p.catalog.files {
		if l.sniffed[f].kind == catalogFile {
			written.files = append(written.files, f.Name)
		}
	}
	joined := rendered.WithManifests(func(b *catalogs.Bundle) *catalogs.Bundle {
		if b.HasManifests() {
			return nil
		}
		return l.manifestsOf(b, written)
	})
	w := l.add(p, p.platform, p.catalog.path, joined, written)
	w.Edition, w.isRendered = edition, true
}

// addTemplate also returns what the template gives as it stands, without the releases that are on their way into it.
func (l *loader) addTemplate(p *publication) (current *catalogs.Package, w *World) {
	t, exists := template.Empty(l.shown(p.template.file), l.Name, p.template.schema), l.files.Has(p.template.file)
	if f, _ := l.files.File(p.template.file); exists {
		read, err := l.shelf.templates.Get(f, func() (*template.Template, error) {
			text, err := l.files.ReadFile(f.Name)
			if err != nil {
				return nil, faultOf(err, l.shown(f.Name))
			}
			return template.Read(l.shown(f.Name), l.Name, text)
		})
		if err != nil {
			l.fault(err, p.platform)
			return nil, nil
		}
		t = read.Clone()
	}
	written := l.newWriting()
	written.template, written.files = t, []string{p.template.file}
	if !l.resolve(p, t, written) {
		l.Unrendered = append(l.Unrendered, p.platform)
		return nil, nil
	}
	l.pruneFor(p, t)
	standing := t.Clone()
	if l.addReleases(p.template, t, written); !exists && len(written.releases) == 0 {
		l.faultAt(l.locate(p.template.ci, "fbc", "catalog_mapping"), errors.New("there is no template "+l.shown(p.template.file)), p.platform)
		return nil, nil
	}
	catalog, err := t.Render()
	own := l.take(catalog, err, p.platform)
	if own == nil {
		if err == nil {
			l.faultAt(l.locate(p.template.file), fmt.Errorf("this template gives no package %q", l.Name), p.platform)
		}
		return nil, nil
	}
	if current = own; len(written.releases) > 0 {
		if catalog, err := standing.Render(); err == nil {
			current = cmp.Or(catalog.Package(l.Name), own)
		}
	}
	return current, l.add(p, p.platform, p.template.file, own, written)
}

// pruneFor serves one template for all platforms, which a script cuts down for each: a bundle that is rendered for another
// platform, and not for this one, was left out on purpose.
func (l *loader) pruneFor(p *publication, t *template.Template) {
	here := l.rendered[p.catalog]
	if here == nil || len(p.template.platforms) > 0 {
		return
	}
	t.Prune(func(name string) bool {
		return here.Bundle(name) == nil && slices.ContainsFunc(l.held.publications, func(other *publication) bool {
			there := l.rendered[other.catalog]
			return other.template == p.template && other.platform != p.platform && there != nil && there.Bundle(name) != nil
		})
	})
}

// difference words the first thing that tells what a template gives from a rendered catalog. Order, images and the form
// of manifests make none.
func (w *World) difference(given, rendered *catalogs.Package) (Place, string) {
	top := Place{w.Source, 1}
	if given.DefaultChannel != rendered.DefaultChannel {
		return w.DefaultChannel(), fmt.Sprintf("its default channel is %q, not %q", rendered.DefaultChannel, given.DefaultChannel)
	} else if name := firstUnlike(given.ChannelNames(), rendered.ChannelNames(), func(name string) string { return name }, func(_, _ string) bool { return true }); name != "" {
		return w.Channel(name), fmt.Sprintf("only one of them has channel %q", name)
	}
	for i, channel := range given.Channels {
		if name := firstUnlike(channel.Entries, rendered.Channels[i].Entries, func(e catalogs.Entry) string { return e.Name }, sameEntry); name != "" {
			return w.Entry(channel.Name, name, ""), fmt.Sprintf("they differ at %s in channel %q", name, channel.Name)
		}
	}
	if name := firstUnlike(given.Bundles, rendered.Bundles, func(b *catalogs.Bundle) string { return b.Name }, func(a, b *catalogs.Bundle) bool {
		return w.guessed[a.Name] || hasProperties(a, b) && hasProperties(b, a)
	}); name != "" {
		return cmp.Or(w.image("", name), top), "they differ in the properties of " + name
	} else if !slices.Equal(given.Deprecations, rendered.Deprecations) {
		return top, "they differ in their deprecations"
	}
	return top, ""
}

// firstUnlike names an item that only one list has, or that differs between them.
func firstUnlike[T any](as, bs []T, nameOf func(T) string, same func(a, b T) bool) string {
	byName := map[string]T{}
	for _, a := range as {
		byName[nameOf(a)] = a
	}
	for _, b := range bs {
		if a, found := byName[nameOf(b)]; !found || !same(a, b) {
			return nameOf(b)
		}
		delete(byName, nameOf(b))
	}
	for _, a := range as {
		if _, left := byName[nameOf(a)]; left {
			return nameOf(a)
		}
	}
	return ""
}

func sameEntry(a, b catalogs.Entry) bool {
	return a.Replaces == b.Replaces && a.SkipRange == b.SkipRange && slices.Equal(slices.Sorted(slices.Values(a.Skips)), slices.Sorted(slices.Values(b.Skips)))
}

// hasProperties reports whether a bundle has every property of another.
func hasProperties(b, of *catalogs.Bundle) bool {
	return !slices.ContainsFunc(of.Properties, func(wanted catalogs.Property) bool {
		return !slices.ContainsFunc(b.Properties, func(p catalogs.Property) bool { return p.Type == wanted.Type && bytes.Equal(p.Value, wanted.Value) })
	})
}
