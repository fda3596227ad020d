package catalogs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/versions"
)

// The layout of a registry+v1 bundle.
const (
	manifestsDir    = "manifests"
	metadataDir     = "metadata"
	annotationsFile = "annotations.yaml"
)

// Folder is a bundle folder: a bundle, and the place that it asks for in its package.
type Folder struct {
	Bundle *Bundle
	// Entry has the CSV's edges.
	Entry          Entry
	Channels       []string
	DefaultChannel string

	version semver.Version
	// substitutes names the bundle of which this is a rebuild.
	substitutes string
}

// bundleMetadata is the content of all files in metadata/. opm tells them apart by content, not by name.
type bundleMetadata struct {
	Annotations struct {
		Package        string `json:"operators.operatorframework.io.bundle.package.v1"`
		Channels       string `json:"operators.operatorframework.io.bundle.channels.v1"`
		DefaultChannel string `json:"operators.operatorframework.io.bundle.channel.default.v1"`
	} `json:"annotations"`
	Dependencies []rawProperty `json:"dependencies"`
	Properties   []rawProperty `json:"properties"`
}

// isBundleFolder also takes a bundle that lacks its annotations, so that reading it reports the missing file.
func (t tree) isBundleFolder(dir string) bool {
	if _, err := fs.Stat(t.files, path.Join(dir, metadataDir, annotationsFile)); err == nil {
		return true
	}
	entries, _ := fs.ReadDir(t.files, path.Join(dir, manifestsDir))
	if _, err := fs.Stat(t.files, path.Join(dir, metadataDir)); err == nil && len(entries) > 0 {
		return true
	}
	// A project made by operator-sdk has a config/manifests that is no bundle, but keeps its CSV further down.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.Contains(entry.Name(), ".clusterserviceversion.") })
}

func (t tree) readFolder(dir string, r *reading) (*Folder, error) {
	metadata, stated, err := t.readMetadata(dir, r)
	if err != nil {
		return nil, err
	}
	f, err := t.readManifests(path.Join(dir, manifestsDir), metadata.Annotations.Package, stated, r)
	if err != nil {
		return nil, err
	}
	f.Channels, f.DefaultChannel = strings.Split(metadata.Annotations.Channels, ","), metadata.Annotations.DefaultChannel
	if slices.ContainsFunc(f.Channels, func(name string) bool { return name != strings.TrimSpace(name) }) {
		r.passOver(origin{file: t.nameOf(path.Join(dir, metadataDir, annotationsFile))}, "opm keeps the spaces in a list of channels, which gives %q", f.Channels)
	}
	return f, nil
}

// Upstream: operator-registry/pkg/registry/parse.go, bundleParser.addManifests.
func (t tree) readManifests(dir, pkg string, stated []Property, r *reading) (*Folder, error) {
	summary := bundleSummary{notes: &r.notebook}
	strays, err := t.eachFile(dir, r, func(text io.Reader, file string) error { return r.addManifest(&summary, text, file) })
	if _, missing := fs.Stat(t.files, dir); err != nil && missing != nil {
		return nil, origin{file: t.nameOf(dir)}.fault(errors.New("a bundle folder needs this folder, with its CSV and other manifests"))
	} else if err != nil {
		return nil, err
	}
	csv, manifests := summary.csv, summary.manifests
	if csv == nil {
		return nil, usertext.InFile(t.nameOf(dir), errors.New("no csv in bundle: no manifest has kind ClusterServiceVersion"))
	}
	f := &Folder{
		Entry:       Entry{Name: csv.Metadata.Name, Replaces: csv.Spec.Replaces, Skips: csv.Spec.Skips, SkipRange: csv.annotation(skipRangeKey)},
		substitutes: csv.annotation(substitutesKey),
	}
	if f.version, err = semver.Parse(csv.Spec.Version); err != nil {
		return nil, summary.origin.fault(fmt.Errorf("spec.version: %w", versions.Check(csv.Spec.Version)))
	}
	properties, err := summary.properties(pkg, stated)
	if err == nil {
		err = checkRangeLengths(f.Entry.SkipRange, properties...)
	}
	if err != nil {
		return nil, summary.origin.fault(err)
	}
	for _, property := range properties {
		r.checkPropertyType(summary.origin, property.Type)
	}
	f.Bundle = &Bundle{
		Name: csv.Metadata.Name, Package: pkg, Version: csv.Spec.Version, Image: placeholderImage(pkg, csv.Spec.Version),
		Properties: properties, origin: summary.origin,
		content: &content{
			read:   func() (*Manifests, error) { return parseManifests(manifests, strays...) },
			madeOf: ingredients{Files: manifests, Strays: strays},
		},
	}
	return f, nil
}

// readMetadata also returns the properties that dependencies.yaml and properties.yaml state.
// Upstream: operator-registry/pkg/registry/parse.go, bundleParser.addMetadata.
func (t tree) readMetadata(dir string, r *reading) (*bundleMetadata, []Property, error) {
	var all bundleMetadata
	var properties, requirements []Property
	annotations := origin{file: t.nameOf(path.Join(dir, metadataDir, annotationsFile))}
	add := func(d documents.Document, at origin) (err error) {
		var one bundleMetadata
		if err := d.Decode(&one); err != nil {
			return err
		}
		r.checkMetadataKeys(d, at)
		annotated := one.Annotations.Package != "" || one.Annotations.Channels != ""
		if annotated && all.Annotations.Package != "" || len(one.Dependencies) > 0 && requirements != nil || len(one.Properties) > 0 && properties != nil {
			r.passOver(at, "passed over: opm takes annotations, dependencies and properties each from the first file that has them")
		}
		if annotated && all.Annotations.Package == "" {
			all.Annotations, annotations = one.Annotations, at
		}
		if properties == nil {
			for _, property := range one.Properties {
				properties = append(properties, canonicalProperty(property.Type, property.Value))
			}
		}
		if requirements == nil {
			requirements, err = requirementsOf(one.Dependencies, at)
		}
		return err
	}
	_, err := t.eachFile(path.Join(dir, metadataDir), r, func(text io.Reader, file string) error { return r.readBundleFile(text, file, add) })
	if err == nil { // opm takes the annotations from a file of any name, and OLM does not.
		_, err = fs.Stat(t.files, path.Join(dir, metadataDir, annotationsFile))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		annotations = origin{file: t.nameOf(path.Join(dir, metadataDir, annotationsFile))}
		err = annotations.fault(errors.New("a bundle folder needs this file, which names its package and channels"))
	case err != nil:
	case all.Annotations.Package == "":
		err = annotations.fault(errors.New("the annotation operators.operatorframework.io.bundle.package.v1 is missing"))
	case all.Annotations.Channels == "":
		err = annotations.fault(errors.New("the annotation operators.operatorframework.io.bundle.channels.v1 is missing"))
	}
	return &all, append(properties, requirements...), err
}

// compare orders by version, and then by build metadata as if it were a pre-release, as opm does.
// Upstream: operator-registry/pkg/registry/populator.go, bundleVersion.compare.
func (f *Folder) compare(other *Folder) int {
	build := func(v semver.Version) semver.Version {
		var order semver.Version
		if len(v.Build) > 0 {
			order.Major = 1
		}
		for _, part := range v.Build {
			identifier, err := semver.NewPRVersion(part)
			if err != nil {
				identifier = semver.PRVersion{VersionStr: part}
			}
			order.Pre = append(order.Pre, identifier)
		}
		return order
	}
	return cmp.Or(f.version.Compare(other.version), build(f.version).Compare(build(other.version)))
}
