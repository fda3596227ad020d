package repository

import (
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
)

// ErrDerived is the error for an edge that is not written anywhere that can be edited.
var ErrDerived = errors.New("this edge cannot be edited")

// Edit is a change to one file.
type Edit struct {
	Place
	// Diff is a unified diff, which `git apply` takes.
	Diff string
}

// Edit returns the change that gives an entry of a channel the wanted edges. It writes nothing.
func (w *World) Edit(channel string, wanted catalogs.Entry) (edit Edit, err error) {
	var entries []catalogs.Entry
	if c := w.own().Channel(channel); c != nil {
		entries = c.Entries
	}
	i := slices.IndexFunc(entries, func(e catalogs.Entry) bool { return e.Name == wanted.Name })
	if i < 0 {
		return Edit{}, fmt.Errorf("channel %q has no entry %q", channel, wanted.Name)
	}
	var file string
	var edited *outline.File
	for _, field := range []struct {
		name    string
		differs bool
		value   outline.Value
	}{
		{"replaces", wanted.Replaces != entries[i].Replaces, outline.Value{Text: wanted.Replaces}},
		{"skips", !slices.Equal(wanted.Skips, entries[i].Skips), outline.Value{List: append([]string{}, wanted.Skips...)}},
		{"skipRange", wanted.SkipRange != entries[i].SkipRange, outline.Value{Text: wanted.SkipRange}},
	} {
		if !field.differs {
			continue
		} else if why := w.whyDerived(wanted.Name, field.name); why != "" {
			return Edit{}, fmt.Errorf("%w: %s", ErrDerived, why)
		}
		s, path := w.entry(channel, wanted.Name, field.name)
		if s.find == nil {
			return Edit{}, fmt.Errorf("%w: the file that has it cannot be read", ErrDerived)
		} else if edited == nil {
			file, edited, edit.Place = s.file, w.loader.outline(s.file, w.loader.Name), w.Entry(channel, wanted.Name, field.name)
		}
		if edited, err = edited.Set(s.find, path, field.value); err != nil {
			return Edit{}, fmt.Errorf("%s: %w", w.loader.shown(file), err)
		}
	}
	if edited == nil {
		return Edit{}, fmt.Errorf("%s has those edges already", wanted.Name)
	}
	edit.Diff, err = outline.Diff(edit.File, w.loader.outline(file, w.loader.Name), edited)
	return edit, err
}

// CanEdit reports whether a field of a bundle's entries is written where Edit can change it.
func (w *World) CanEdit(bundle, field string) bool { return w.whyDerived(bundle, field) == "" }

func (w *World) whyDerived(bundle, field string) string {
	switch allEdges, inCSV := w.inCSV[bundle]; {
	case inCSV && w.folders[bundle].tag != "":
		return "the bundle was released, as it is in " + w.folders[bundle].tag
	case inCSV && w.folders[bundle].renumbered:
		return "the bundle has a placeholder version, so its edges are the release job's to write"
	case inCSV && !allEdges && field != "skipRange":
		return "replaces and skips follow from the order of versions here, and only the CSV's " + skipRangeKey + " counts"
	case !inCSV && w.template != nil && w.template.IsSemver():
		return "a semver template derives all edges from the versions; a basic template states them"
	}
	return ""
}
