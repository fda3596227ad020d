package repository

import (
	"maps"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
	"github.com/olmspec/olmspec/internal/versions"
)

const skipRangeKey = "olm.skipRange"

// writing says where the parts of a world's package are written. Its maps are by bundle name.
type writing struct {
	loader *loader
	// files are a catalog's, or a template's one.
	files           []string
	template        *template.Template
	packageManifest string
	folders         map[string]*folder
	// inCSV has the bundles whose entries come from their folders: true if all their edges do, and not only the skipRange.
	inCSV    map[string]bool
	releases map[string][]release
	guessed  map[string]bool
}

func (l *loader) newWriting() *writing {
	return &writing{loader: l, folders: map[string]*folder{}, inCSV: map[string]bool{}, releases: map[string][]release{}, guessed: map[string]bool{}}
}

func (l *loader) writingOf(folders []*folder, mode catalogs.Mode) *writing {
	w := l.newWriting()
	for _, f := range folders {
		w.addFolder(f, mode == catalogs.ModeReplaces)
	}
	return w
}

func (w *writing) addFolder(f *folder, allEdges bool) {
	w.folders[f.Bundle.Name], w.inCSV[f.Bundle.Name], w.guessed[f.Bundle.Name] = f, allEdges && !f.renumbered, f.guessed
}

func (w *writing) clone() *writing {
	clone := *w
	clone.folders, clone.inCSV, clone.guessed = maps.Clone(w.folders), maps.Clone(w.inCSV), maps.Clone(w.guessed)
	return &clone
}

// spot is a value in a file. It is found anew after an edit.
type spot struct {
	file string
	find func(*outline.File) outline.Node
}

func (r *Repository) outline(file, pkg string) *outline.File {
	f, _ := r.files.File(file)
	return r.shelves.of(pkg).outlines.Value(f, func() *outline.File {
		text, _ := r.files.ReadFile(file) // Reading the package has reported any fault.
		read, _ := outline.Read(text)
		return read
	})
}

func (s spot) node(r *Repository, pkg string) outline.Node {
	if s.find == nil {
		return outline.Node{}
	}
	return s.find(r.outline(s.file, pkg))
}

// documentSpot is the last document of a file that matches, since that is the one that counts.
func documentSpot(file string, matches func(outline.Header) bool) spot {
	return spot{file, func(f *outline.File) outline.Node {
		for _, d := range slices.Backward(f.Documents) {
			if matches(d.Header) {
				return d.Root()
			}
			if d.Schema != template.SchemaBasic {
				continue
			}
			for _, entry := range slices.Backward(d.Root().Get("entries").Items()) {
				if matches(outline.Header{Schema: entry.Get("schema").Text(), Package: entry.Get("package").Text(), Name: entry.Get("name").Text()}) {
					return entry
				}
			}
		}
		return outline.Node{}
	}}
}

func fileSpot(file string) spot { return documentSpot(file, func(outline.Header) bool { return true }) }

func (s spot) at(path ...string) spot {
	if s.find == nil {
		return s
	}
	return spot{s.file, func(f *outline.File) outline.Node { return s.find(f).Get(path...) }}
}

// locate finds a field of a file that has one document.
func (r *Repository) locate(file string, path ...string) Place {
	return Place{r.shown(file), max(1, fileSpot(file).node(r, "").Nearest(path...).Line())}
}

func (r *Repository) annotation(source *bundleSource, key string) Place {
	return r.locate(source.annotations().file, "annotations", key)
}

// manifest finds an object in a bundle's folder. An empty name matches any.
func (l *loader) manifest(source *bundleSource, kind, name string) spot {
	matches := func(h outline.Header) bool { return h.Kind == kind && (name == "" || h.Metadata.Name == name) }
	files := source.files
	if kind == csvKind {
		files = source.statements()
	}
	for _, f := range files {
		if text, _ := l.files.ReadFile(f.Name); !strings.Contains(string(text), name) {
			continue
		}
		if slices.ContainsFunc(l.outline(f.Name, l.Name).Documents, func(d *outline.Document) bool { return matches(d.Header) }) {
			return documentSpot(f.Name, matches)
		}
	}
	return spot{}
}

// place is the zero value for a spot that is not there.
func (w *World) place(s spot, path ...string) Place {
	if node := s.node(w.loader.Repository, w.loader.Name); node.Exists() {
		return Place{w.loader.shown(s.file), node.Nearest(path...).Line()}
	}
	return Place{}
}

// blob finds a blob of the package in the catalog or basic template.
func (w *World) blob(schema catalogs.Schema, name string) spot {
	for _, file := range w.files {
		s := documentSpot(file, func(h outline.Header) bool {
			return h.Schema == string(schema) && h.Name == name && (schema == catalogs.SchemaPackage || h.Package == w.loader.Name)
		})
		if s.node(w.loader.Repository, w.loader.Name).Exists() {
			return s
		}
	}
	return spot{}
}

// editable is the folder in which a bundle is written. For a release in a tag, that is the folder as it is now.
func (w *World) editable(bundle string) *bundleSource {
	f := w.folders[bundle]
	if f == nil {
		return nil
	} else if i := slices.IndexFunc(w.loader.held.bundles, func(b *bundleSource) bool { return b.dir == f.source.dir }); f.tag != "" && i >= 0 {
		return w.loader.held.bundles[i]
	}
	return f.source
}

func (w *World) csv(bundle string) spot {
	if source := w.editable(bundle); source != nil {
		return w.loader.manifest(source, csvKind, "")
	}
	return spot{}
}

// newest is the highest of the bundles that come from folders and match, or nil.
func (w *World) newest(matches func(*folder) bool) (newest *folder) {
	for _, name := range slices.Sorted(maps.Keys(w.inCSV)) {
		if f := w.folders[name]; matches(f) && f.source.csv == "" && (newest == nil || versions.Compare(f.Bundle.Version, newest.Bundle.Version) > 0) {
			newest = f
		}
	}
	return newest
}
