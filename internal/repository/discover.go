package repository

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// mostBundlesOfSmall is how many bundle folders a repository may have, for every file to be looked at.
const mostBundlesOfSmall = 1000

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
	r.large = len(bundleDirs) > mostBundlesOfSmall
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
	if m, known = d.marksOfHead(f); !known {
		m = sniffFile(d.files, f, &d.text)
	}
	d.sniffed[f] = m
	return m
}

// marksOfHead spares a large repository the reading of its catalogs, which take hundreds of megabytes. A file that starts
// by declaring the package that its folder is named after is taken to hold no other.
func (d *discovery) marksOfHead(f snapshot.File) (m marks, known bool) {
	const head = 64 << 10
	if !d.large {
		return marks{}, false
	}
	file, err := d.files.Open(f.Name)
	if err != nil {
		return marks{}, false
	}
	defer file.Close()
	d.text.Reset()
	if size, err := d.text.ReadFrom(io.LimitReader(file, head)); size < head {
		return sniff(d.text.Bytes()), err == nil
	}
	m = sniff(d.text.Bytes()[:bytes.LastIndexByte(d.text.Bytes(), '\n')+1])
	m.hasBundles = true
	return m, m.kind == catalogFile && m.err == nil && slices.Equal(m.declared, []string{path.Base(path.Dir(f.Name))})
}

func sniffFile(files *snapshot.Snapshot, f snapshot.File, text *bytes.Buffer) marks {
	if err := files.ReadInto(text, f.Name); err != nil {
		return marks{kind: unreadFile, err: err}
	}
	return sniff(text.Bytes())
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
