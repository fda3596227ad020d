package repository

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/versions"
)

// bundleSource is a bundle folder, or one version of a package manifest.
type bundleSource struct {
	dir string
	// version is the last that dir has in it, and series is what stands before that: the same for a package's releases.
	version, series string
	files           []snapshot.File
	// annotations looks at the metadata when it is first called.
	annotations func() annotations
	// csv is set for a version of a package manifest, which has its manifests in dir itself.
	csv, packageManifest string
	// isEnd marks the first and the last of a series.
	isEnd bool
}

// annotations are what a look at a bundle's metadata tells.
type annotations struct {
	file, pkg, openShift string
	// err is from reading a file.
	err error
}

var versionInName = regexp.MustCompile(`\d+\.\d+.*`)

func newBundleSource(dir string) *bundleSource {
	b := &bundleSource{dir: dir, series: dir, annotations: func() annotations { return annotations{} }}
	for rest := dir; rest != "." && b.version == ""; {
		parent, name := split(rest)
		if b.version = versionInName.FindString(name); b.version != "" {
			b.series = strings.TrimSuffix(strings.TrimSuffix(rest, b.version), "v") + "*"
		}
		rest = parent
	}
	return b
}

func bundleAt(files *snapshot.Snapshot, dir string) *bundleSource {
	b, metadata := newBundleSource(dir), files.Below(path.Join(dir, "metadata"))
	b.files = slices.Concat(files.Below(path.Join(dir, "manifests")), metadata)
	b.annotations = sync.OnceValue(func() annotations {
		missing := annotations{file: path.Join(dir, "metadata", "annotations.yaml")}
		for _, f := range metadata {
			m := sniffFile(files, f, new(bytes.Buffer))
			if m.kind == annotationsFile {
				return annotations{file: f.Name, pkg: m.packages[0], openShift: m.openShift}
			}
			missing.err = cmp.Or(missing.err, m.err)
		}
		return missing
	})
	return b
}

func (b *bundleSource) isFor(on platform.Platform) bool {
	span, _ := parseOpenShiftRange(b.annotations().openShift) // Loading reports it.
	return span.has(on)
}

// bundleDirs also takes a bundle that lacks one of its two folders, so that reading it says what is missing.
func (d *discovery) bundleDirs() map[string]bool {
	dirs := map[string]bool{}
	var packageManifests []string
	for _, f := range d.files.Files {
		parent, name := split(f.Name)
		switch dir, part := split(parent); {
		case part == "metadata" && isDataFile(name) && !dirs[dir]:
			if name == "annotations.yaml" && len(d.files.Below(path.Join(dir, "manifests"))) > 0 || d.marksOf(f).kind == annotationsFile {
				dirs[dir] = true
			}
		case part == "manifests" && strings.Contains(name, ".clusterserviceversion."):
			dirs[dir] = true
		case part == "manifests" && strings.HasSuffix(name, "package.yaml"):
			packageManifests = append(packageManifests, dir)
		}
	}
	for _, dir := range packageManifests {
		delete(dirs, dir)
	}
	return dirs
}

// inBundle reports whether a path is below a bundle folder. Of one at the top, only its two folders count.
func inBundle(file string, bundleDirs map[string]bool) bool {
	for dir, _ := split(file); dir != "."; dir, _ = split(dir) {
		if bundleDirs[dir] || bundleDirs["."] && (dir == "manifests" || dir == "metadata") {
			return true
		}
	}
	return false
}

func (d *discovery) addBundles(dirs map[string]bool) {
	var sources []*bundleSource
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if reason := d.whyNot(dir, true); reason != "" {
			d.passOver(dir, reason)
		} else if inBundle(dir, dirs) {
			d.passOver(dir, "it is within another bundle folder")
		} else {
			sources = append(sources, bundleAt(d.files, dir))
		}
	}
	for _, series := range grouping.By(sources, func(b *bundleSource) string { return b.series }) {
		d.addSeries(series)
	}
}

// addSeries gives each folder to the package that it names. One that names none is its neighbours'. So is, in a large
// repository, an unchanged one between ends that agree; if that is wrong, loading it says so.
func (d *discovery) addSeries(series []*bundleSource) {
	compare := func(a, b *bundleSource) int { return versions.Compare(a.version, b.version) }
	first, last := slices.MinFunc(series, compare), slices.MaxFunc(series, compare)
	first.isEnd, last.isEnd = true, true
	assumed := d.large && first.annotations().pkg == last.annotations().pkg && first.annotations().pkg != ""
	named := slices.DeleteFunc(slices.Clone(series), func(b *bundleSource) bool {
		return assumed && !b.isEnd && !d.touches(b) || b.annotations().pkg == ""
	})
	slices.SortStableFunc(named, compare)
	for _, source := range series {
		if len(named) == 0 {
			d.faults = append(d.faults, d.whyNameless(source))
			continue
		}
		i := slices.Index(named, source)
		pkg := named[max(i, 0)].annotations().pkg
		h := d.of(pkg)
		// A release of another package than the one before it would reach none of that one's users.
		if h.bundles = append(h.bundles, source); i > 0 && named[i-1].annotations().pkg != pkg {
			h.faults = append(h.faults, Fault{
				Place: d.annotation(source, packageKey),
				Err:   fmt.Errorf("the bundle is of package %q, but the earlier release in %s is of %q", pkg, d.shown(named[i-1].dir), named[i-1].annotations().pkg),
			})
		}
	}
}

// whyNameless gives the fault of a bundle folder that names no package.
func (d *discovery) whyNameless(source *bundleSource) Fault {
	_, _, err := new(catalogs.FolderReader).Read(d.files, d.prefix, source.dir)
	return faultOf(cmp.Or(err, fmt.Errorf("write %s on one line, as plain text", packageKey)), d.shown(source.dir))
}

// addPackageManifests gives each CSV to the nearest package manifest at or above its folder.
func (d *discovery) addPackageManifests() {
	byDir, used := map[string]snapshot.File{}, map[string]bool{}
	for _, f := range d.marked[packageManifestFile] {
		byDir[path.Dir(f.Name)] = f
	}
	for _, csv := range d.marked[csvFile] {
		dir := path.Dir(csv.Name)
		manifest, found := byDir[dir]
		for above := dir; !found && above != "."; manifest, found = byDir[above] {
			above = path.Dir(above)
		}
		if !found {
			d.passOver(csv.Name, "this CSV is in no bundle folder, and has no package manifest above it")
			continue
		}
		source := newBundleSource(dir)
		source.csv, source.packageManifest, source.isEnd = csv.Name, manifest.Name, true
		for _, f := range d.files.Below(dir) {
			if f == csv || path.Dir(f.Name) == dir && isDataFile(f.Name) && d.sniffed[f].kind == otherFile && path.Base(f.Name) != ciFile {
				source.files = append(source.files, f)
			}
		}
		h := d.of(d.sniffed[manifest].packages[0])
		if h.bundles = append(h.bundles, source); !used[manifest.Name] {
			h.manifests, used[manifest.Name] = append(h.manifests, manifest.Name), true
		}
	}
	for _, f := range d.marked[packageManifestFile] {
		if !used[f.Name] {
			d.passOver(f.Name, "this package manifest has no folders of manifests beside it")
		}
	}
}
