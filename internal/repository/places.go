package repository

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
)

// DefaultChannel is where the package's default channel is set. Like every place below, it falls back on the nearest thing
// that is written.
func (w *World) DefaultChannel() Place {
	if w.packageManifest != "" {
		return w.loader.locate(w.packageManifest, "defaultChannel")
	} else if len(w.files) > 0 {
		return cmp.Or(w.place(w.blob(catalogs.SchemaPackage, w.loader.Name), "defaultChannel"), w.streamOf(w.own().DefaultChannel), Place{w.loader.shown(w.files[0]), 1})
	}
	if f := cmp.Or(w.newest(func(f *folder) bool { return f.DefaultChannel != "" }), w.newest(func(*folder) bool { return true })); f != nil {
		return w.loader.annotation(w.editable(f.Bundle.Name), defaultChannelKey)
	}
	return Place{File: w.Source}
}

// streamOf is the line of a channel's head in a semver template.
func (w *World) streamOf(channel string) Place {
	if c := w.own().Channel(channel); c != nil && w.template != nil && w.template.IsSemver() {
		return w.image(channel, c.Entries[len(c.Entries)-1].Name)
	}
	return Place{}
}

// Channel is where a channel is declared.
func (w *World) Channel(channel string) Place {
	if w.packageManifest != "" {
		return w.loader.locate(w.packageManifest, "channels", channel, "currentCSV")
	} else if at := cmp.Or(w.place(w.blob(catalogs.SchemaChannel, channel), "name"), w.streamOf(channel)); at.File != "" {
		return at
	} else if f := w.newest(func(f *folder) bool { return slices.Contains(f.Channels, channel) }); f != nil {
		return w.loader.annotation(w.editable(f.Bundle.Name), channelsKey)
	} else if c := w.own().Channel(channel); c != nil && len(c.Entries) > 0 && w.releases[c.Entries[0].Name] != nil {
		return w.place(w.release(channel, c.Entries[0].Name), "channels")
	} else if f := w.newest(func(*folder) bool { return true }); f != nil && len(w.files) == 0 {
		return w.loader.annotation(w.editable(f.Bundle.Name), channelsKey)
	}
	return w.DefaultChannel()
}

// release is the item of a release-config.yaml that puts a bundle into a channel, or else its last for this world.
func (w *World) release(channel, bundle string) (found spot) {
	for _, item := range w.releases[bundle] {
		found = fileSpot(item.file).at("catalog_templates", strconv.Itoa(item.index))
		if slices.ContainsFunc(found.node(w.loader.Repository, w.loader.Name).Get("channels").Items(), func(n outline.Node) bool { return n.Text() == channel }) {
			break
		}
	}
	return found
}

// image is the line of a template that has a bundle's image, in a channel's stream if it has streams.
func (w *World) image(channel, bundle string) Place {
	if w.releases[bundle] != nil {
		return w.place(w.release(channel, bundle))
	} else if w.template != nil {
		for _, image := range w.template.Images {
			if image.Bundle != nil && image.Bundle.Name == bundle && (channel == "" || strings.HasPrefix(channel, image.Stream)) {
				return Place{w.loader.shown(w.files[0]), image.Line}
			}
		}
	}
	return Place{}
}

// edgeInCSV has the path of each field of an entry in a CSV.
var edgeInCSV = map[string][]string{
	"": {"metadata", "name"}, "replaces": {"spec", "replaces"}, "skips": {"spec", "skips"}, "skipRange": {"metadata", "annotations", skipRangeKey},
}

// entry finds the mapping in which one of an entry's fields is written, and the field's path in that.
func (w *World) entry(channel, bundle, field string) (spot, []string) {
	if _, inCSV := w.inCSV[bundle]; inCSV {
		return w.csv(bundle), edgeInCSV[field]
	} else if w.releases[bundle] != nil {
		return w.release(channel, bundle), []string{field}
	}
	return w.blob(catalogs.SchemaChannel, channel).at("entries", bundle), []string{field}
}

// Entry is where a bundle's edges in a channel are written. The field is empty, "replaces", "skips" or "skipRange".
func (w *World) Entry(channel, bundle, field string) Place {
	s, path := w.entry(channel, bundle, field)
	if _, inCSV := w.inCSV[bundle]; inCSV {
		// An edge that is missing is best shown at one that is there, or else at the version.
		csv := s.node(w.loader.Repository, w.loader.Name)
		for _, candidate := range [][]string{path, edgeInCSV["replaces"], edgeInCSV["skipRange"], {"spec", "version"}} {
			if csv.Get(candidate...).Exists() && (field != "" || !slices.Equal(candidate, path)) {
				return w.place(s, candidate...)
			}
		}
	}
	if at := cmp.Or(w.place(s, path...), w.image(channel, bundle)); at.File != "" {
		return at
	}
	return w.Channel(channel)
}

// Exclusion is the line that keeps a bundle's folder out of this world. It is the zero value if no line does.
func (w *World) Exclusion(channel, bundle string) Place {
	i := slices.IndexFunc(w.loader.folders, func(f *folder) bool { return f.Bundle.Name == bundle })
	switch {
	case i < 0 || len(w.files) > 0 || w.own().Bundle(bundle) != nil:
	case w.packageManifest != "":
		return w.Channel(channel)
	case !w.loader.folders[i].source.isFor(w.Platform):
		return w.loader.annotation(w.loader.folders[i].source, openShiftKey)
	}
	return Place{}
}

// Fault is where to mend one of the faults of Catalog.EveryFault.
func (w *World) Fault(err error) Place {
	var known interface {
		Field() (channel, entry, field string)
	}
	if errors.As(err, &known) {
		switch channel, entry, field := known.Field(); {
		case entry != "":
			return w.Entry(channel, entry, field)
		case channel != "":
			return w.Channel(channel)
		}
		return w.DefaultChannel()
	}
	return faultOf(err, w.Source).Place
}

// Bundle is where a bundle is named: in its CSV, a template or a catalog.
func (w *World) Bundle(bundle string) Place {
	if at := w.place(w.csv(bundle), "metadata", "name"); at.File != "" {
		return at
	} else if at := cmp.Or(w.image("", bundle), w.place(w.blob(catalogs.SchemaBundle, bundle), "name")); at.File != "" {
		return at
	}
	return w.DefaultChannel()
}

// Property is where a bundle's first property of a type comes from.
func (w *World) Property(bundle, propertyType string) Place {
	if at := w.place(w.blob(catalogs.SchemaBundle, bundle), "properties", propertyType); at.File != "" {
		return at
	}
	source := w.editable(bundle)
	if source == nil {
		return w.Bundle(bundle)
	}
	for _, f := range source.files {
		if !within(f.Name, path.Join(source.dir, "metadata")) {
			continue
		}
		stated := []spot{fileSpot(f.Name).at("properties", propertyType)}
		if wanted, isRequired := strings.CutSuffix(propertyType, ".required"); isRequired || propertyType == "olm.constraint" {
			stated = append(stated, fileSpot(f.Name).at("dependencies", wanted))
		}
		for _, s := range stated {
			if at := w.place(s); at.File != "" {
				return at
			}
		}
	}
	derived := map[string][]string{
		"olm.package": {"spec", "version"}, "olm.gvk": {"spec", "customresourcedefinitions", "owned"}, "olm.gvk.required": {"spec", "customresourcedefinitions", "required"},
	}
	if field := derived[propertyType]; field != nil {
		return w.Manifest(bundle, csvKind, "", field...)
	}
	return w.Manifest(bundle, csvKind, "", "metadata", "annotations", "olm.properties")
}

// Manifest is where a field of one of a bundle's manifests is written. An empty name matches any of the kind.
func (w *World) Manifest(bundle, kind, name string, path ...string) Place {
	if source := w.editable(bundle); source != nil {
		if at := w.place(w.loader.manifest(source, kind, name), path...); at.File != "" {
			return at
		}
		// OLM makes Deployments and roles from the CSV.
		if at := w.place(w.csv(bundle).at("spec", "install", "spec", "deployments", name), path...); at.File != "" {
			return at
		}
	} else if kind == csvKind && len(path) > 1 {
		if at := w.place(w.blob(catalogs.SchemaBundle, bundle).at("properties", "olm.csv.metadata", "value", path[1]), path[2:]...); at.File != "" {
			return at
		}
	}
	return w.Bundle(bundle)
}
