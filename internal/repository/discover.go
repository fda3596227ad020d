package repository

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// holdings are the files of one package.
type holdings struct {
	bundles   []*bundleSource
	catalogs  []*catalogSource
	templates []*templateSource
	// manifests are files of the package manifest format.
	manifests []string
	// fragments have blobs of the package, and wait to be joined to the file that declares it.
	fragments    []snapshot.File
	publications []*publication
	faults       []Fault

	findEnds     sync.Once
	firstAndLast []*bundleSource
}

// bundleSource is a bundle folder, or one version of a package manifest.
type bundleSource struct {
	dir   string
	files []snapshot.File
	// csv is set for a version of a package manifest, which has its manifests in dir itself.
	csv, packageManifest string
	openShift            string
}

// discovery is the state of one look through the files.
type discovery struct {
	*Repository
	text bytes.Buffer
	// marked has the files in no bundle folder, by kind.
	marked map[fileKind][]snapshot.File
}

func (r *Repository) discover(ctx context.Context) error {
	r.held = map[string]*holdings{}
	d := &discovery{Repository: r, marked: map[fileKind][]snapshot.File{}}
	for _, omission := range r.files.Omissions {
		d.passOver(omission.Path, omission.Reason)
	}
	bundleDirs := d.bundleDirs()
	for _, f := range r.files.Files {
		if err := ctx.Err(); err != nil {
			return err
		} else if isDataFile(f.Name) && !inBundle(f.Name, bundleDirs) {
			d.mark(f)
		}
	}
	d.addBundles(bundleDirs)
	d.addPackageManifests()
	d.addCatalogs()
	d.addTemplates()
	for _, name := range r.Packages() {
		d.publish(name)
	}
	r.platforms = inOrder(r.platforms)
	return nil
}

func (d *discovery) passOver(file, reason string) {
	d.passed = append(d.passed, PassedOver{d.shown(file), reason})
}

func (d *discovery) of(pkg string) *holdings {
	if d.held[pkg] == nil {
		d.held[pkg] = new(holdings)
	}
	return d.held[pkg]
}

func (d *discovery) marksOf(f snapshot.File) marks {
	m, known := d.sniffed[f]
	if known {
		return m
	}
	if err := d.files.ReadInto(&d.text, f.Name); err != nil {
		m = marks{kind: unreadFile, err: err}
	} else {
		m = sniff(d.text.Bytes())
	}
	d.sniffed[f] = m
	return m
}

func (d *discovery) mark(f snapshot.File) {
	m := d.marksOf(f)
	if m.kind == otherFile || m.kind == annotationsFile {
		return
	}
	switch reason := cmp.Or(d.whyNot(f.Name, false), m.reason); {
	case reason != "":
		d.passOver(f.Name, reason)
	case m.err != nil && len(m.packages) == 0:
		d.faults = append(d.faults, faultOf(m.err, d.shown(f.Name)))
	default:
		d.marked[m.kind] = append(d.marked[m.kind], f)
	}
}

func isDataFile(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file)))
}

// split is path.Dir and path.Base for a clean path, at a fraction of their cost.
func split(file string) (dir, name string) {
	if i := strings.LastIndexByte(file, '/'); i >= 0 {
		return file[:i], file[i+1:]
	}
	return ".", file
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
	packages, bySeries := map[*bundleSource]string{}, map[string]string{}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if reason := d.whyNot(dir, true); reason != "" {
			d.passOver(dir, reason)
		} else if inBundle(dir, dirs) {
			d.passOver(dir, "it is within another bundle folder")
		} else {
			source, pkg := bundleAt(d.files, dir, d.marksOf)
			sources, packages[source] = append(sources, source), pkg
			bySeries[seriesOf(dir)] = cmp.Or(pkg, bySeries[seriesOf(dir)])
		}
	}
	for _, source := range sources {
		// One that does not name its package is a fault of its neighbours' package.
		if pkg := cmp.Or(packages[source], bySeries[seriesOf(source.dir)]); pkg != "" {
			d.of(pkg).bundles = append(d.of(pkg).bundles, source)
		} else {
			d.faults = append(d.faults, d.whyNameless(source))
		}
	}
	d.bundleCount = len(sources)
	d.checkNeighbours(sources, packages)
}

func bundleAt(files *snapshot.Snapshot, dir string, marksOf func(snapshot.File) marks) (source *bundleSource, pkg string) {
	metadata := files.Below(path.Join(dir, "metadata"))
	source = &bundleSource{dir: dir, files: slices.Concat(files.Below(path.Join(dir, "manifests")), metadata)}
	for _, f := range metadata {
		if m := marksOf(f); m.kind == annotationsFile {
			source.openShift = m.openShift
			return source, m.packages[0]
		}
	}
	return source, ""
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
		source := &bundleSource{dir: dir, csv: csv.Name, packageManifest: manifest.Name}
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
