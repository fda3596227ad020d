package repository

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/versions"
)

// The files by which the community and certified operators' pipelines are steered.
const (
	ciFile       = "ci.yaml"
	releaseFile  = "release-config.yaml"
	templatesDir = "catalog-templates"
)

// ciConfig is a package's ci.yaml.
type ciConfig struct {
	UpdateGraph string
	FBC         struct {
		Enabled bool
		Mapping []struct {
			Template string   `json:"template_name"`
			Catalogs []string `json:"catalog_names"`
			Type     string
		} `json:"catalog_mapping"`
	}
}

// releaseConfig is a bundle's release-config.yaml.
type releaseConfig struct {
	Templates []struct {
		Template string `json:"template_name"`
		Channels []string
		catalogs.Entry
	} `json:"catalog_templates"`
}

func (r *Repository) decode(file string, into any) error {
	text, err := r.files.ReadFile(file)
	if err == nil {
		err = documents.Each(bytes.NewReader(text), new(documents.Budget), func(d documents.Document) error { return d.Decode(into) })
	}
	return usertext.InFile(r.shown(file), err)
}

// addMappedTemplates adds the templates that a ci.yaml maps to catalogs. It returns their paths, and their folders'.
func (d *discovery) addMappedTemplates() (mapped map[string]bool) {
	mapped = map[string]bool{}
	for _, f := range d.files.Files {
		dir, name := split(f.Name)
		if name != ciFile || d.files.ReadInto(&d.text, f.Name) != nil || !bytes.Contains(d.text.Bytes(), []byte("catalog_mapping")) || d.whyNot(path.Join(dir, templatesDir), true) != "" {
			continue
		}
		var ci ciConfig
		if err := d.decode(f.Name, &ci); err != nil {
			h := d.of(d.packageIn(dir, snapshot.File{}))
			h.faults = append(h.faults, faultOf(err, ""))
			continue
		}
		for i, mapping := range ci.FBC.Mapping {
			if !ci.FBC.Enabled {
				break
			}
			t := &templateSource{file: path.Join(dir, templatesDir, mapping.Template), schema: mapping.Type, ci: f.Name}
			written, _ := d.files.File(t.file)
			h := d.of(d.packageIn(dir, written))
			for j, catalog := range mapping.Catalogs {
				if on := platformIn(catalog); on.Named() {
					t.platforms = append(t.platforms, on)
					continue
				}
				at := d.locate(f.Name, "fbc", "catalog_mapping", strconv.Itoa(i), "catalog_names", strconv.Itoa(j))
				h.faults = append(h.faults, Fault{Place: at, Err: fmt.Errorf(`%q names no catalog, such as "v4.21"`, catalog)})
			}
			if mapped[path.Dir(t.file)] = true; len(t.platforms) > 0 {
				h.templates, mapped[t.file] = append(h.templates, t), true
			}
		}
	}
	return mapped
}

// packageIn tells an operator's folder's package by a template, or by its bundles, or else by its name.
func (d *discovery) packageIn(dir string, template snapshot.File) string {
	if named := d.sniffed[template].packages; len(named) == 1 {
		return named[0]
	}
	if name := path.Base(dir); d.held[name] == nil {
		for _, pkg := range d.Packages() {
			if slices.ContainsFunc(d.held[pkg].bundles, func(b *bundleSource) bool { return within(b.dir, dir) }) {
				return pkg
			}
		}
	}
	return path.Base(dir)
}

// statedMode is the mode that the configuration or ci.yaml gives to bundle folders. It is empty if there is neither.
func (l *loader) statedMode(p *publication) catalogs.Mode {
	file := path.Join(p.path, ciFile)
	if mode := l.sourceOf(p.path).Mode; mode != "" || !l.files.Has(file) {
		return mode
	}
	var ci ciConfig
	if err := l.decode(file, &ci); err != nil {
		l.fault(err, everywhere)
	}
	mode, err := catalogs.ParseMode(strings.TrimSuffix(ci.UpdateGraph, "-mode"))
	if err != nil {
		known := []string{"replaces-mode", "semver-mode", "semver-skippatch"}
		l.faultAt(l.locate(file, "updateGraph"), suggest.Unknown("updateGraph", ci.UpdateGraph, known), everywhere)
		return catalogs.ModeReplaces
	}
	return mode
}

// releaseConfigOf is the path of a bundle's release-config.yaml, which is in the folder of its version. It is empty without one.
func (r *Repository) releaseConfigOf(source *bundleSource) string {
	for _, dir := range []string{source.dir, path.Dir(source.dir)} {
		if file := path.Join(dir, releaseFile); strings.Contains(dir, source.version) && source.version != "" && r.files.Has(file) {
			return file
		}
	}
	return ""
}

// release is one item of a release-config.yaml.
type release struct {
	file  string
	index int
}

// addReleases adds to a template the bundles that the pipeline is yet to add.
// Upstream: operator-pipelines/operatorcert/entrypoints/add_bundle_to_fbc.py, release_bundle_to_fbc.
func (l *loader) addReleases(source *templateSource, t *template.Template, w *writing) {
	listed, newest := map[string]bool{}, ""
	for _, image := range t.Images {
		if b := image.Bundle; b != nil {
			listed[b.Name], newest = true, slices.MaxFunc([]string{newest, b.Version}, versions.Compare)
		}
	}
	var coming []pending
	for _, f := range l.folders {
		file := l.releaseConfigOf(f.source)
		if source.ci == "" || file == "" || listed[f.Bundle.Name] || !l.isPending(f, file, newest, source) {
			continue
		}
		w.folders[f.Bundle.Name] = f
		var config releaseConfig
		if err := l.decode(file, &config); err != nil {
			l.fault(err, everywhere)
		} else if len(config.Templates) == 0 {
			l.faultAt(l.locate(file), errors.New(`this file has no "catalog_templates", so the release joins no catalog`), everywhere)
		}
		for i, item := range config.Templates {
			if err := l.checkRelease(item.Template, item.Channels, source, t); err != nil {
				l.faultAt(l.locate(file, "catalog_templates", strconv.Itoa(i)), err, everywhere)
			} else if item.Template == path.Base(source.file) {
				item.Name = f.Bundle.Name
				coming = append(coming, pending{release{file, i}, f, item.Entry, item.Channels})
			}
		}
	}
	for i, p := range coming {
		if name := p.entry.Name; (l.base == nil || !l.isChanged(p.file)) && slices.ContainsFunc(coming[i+1:], p.givesWayTo) {
			l.Notes.AddOncef("%s never reached a catalog, and a later release takes its place", name)
		} else {
			w.releases[name], w.guessed[name] = append(w.releases[name], p.release), p.folder.guessed
			t.Release(p.folder.Bundle, p.entry, p.channels)
		}
	}
}

// pending is a release that no catalog has yet.
type pending struct {
	release
	folder   *folder
	entry    catalogs.Entry
	channels []string
}

// givesWayTo is true where a later release was written as if this one had failed. The pipeline adds each release alone.
func (p pending) givesWayTo(later pending) bool {
	return later.folder != p.folder && p.entry.Replaces != "" && later.entry.Replaces == p.entry.Replaces &&
		!slices.Contains(later.entry.Skips, p.entry.Name) && slices.Equal(later.channels, p.channels)
}

// isPending tells a release that is on its way from one that was made, and later taken out of the template.
func (l *loader) isPending(f *folder, file, newest string, source *templateSource) bool {
	if l.base != nil && l.isChanged(file) {
		return true
	} else if versions.Compare(f.Bundle.Version, newest) <= 0 {
		return false
	}
	return l.base == nil || !slices.ContainsFunc(l.base.own(l.ctx, l.Name).Worlds, func(w *World) bool {
		return w.Source == l.shown(source.file) && w.Edition == Written && w.own().Bundle(f.Bundle.Name) != nil && w.releases[f.Bundle.Name] == nil
	})
}

func (l *loader) checkRelease(name string, channels []string, source *templateSource, t *template.Template) error {
	var mapped []string
	for _, other := range l.held.templates {
		mapped = append(mapped, path.Base(other.file))
	}
	switch {
	case !slices.Contains(mapped, name):
		return fmt.Errorf("%s maps no template %q to a catalog%s", ciFile, name, suggest.Hint(name, mapped))
	case len(channels) == 0:
		return errors.New(`a release needs "channels"`)
	case name != path.Base(source.file) || !t.IsSemver():
		return nil
	}
	for _, channel := range channels {
		if !slices.Contains(template.Streams, strings.ToLower(channel)) {
			return fmt.Errorf("a semver template has the channels Candidate, Fast and Stable, not %q", channel)
		}
	}
	return nil
}
