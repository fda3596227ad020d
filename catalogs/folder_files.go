package catalogs

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// eachFile reads each file in a bundle's manifests/ or metadata/. Like opm, it passes over folders, hidden files and
// files such as a README. It returns them, but for the hidden ones, which seldom get into an image.
func (t tree) eachFile(dir string, r *reading, read func(text io.Reader, file string) error) (strays []Stray, err error) {
	entries, err := fs.ReadDir(t.files, dir)
	if err != nil {
		return nil, usertext.InFile(t.nameOf(dir), err)
	}
	unpacked := path.Base(dir) == manifestsDir
	for _, entry := range entries {
		file := path.Join(dir, entry.Name())
		switch at, hidden := (origin{file: t.nameOf(file)}), strings.HasPrefix(entry.Name(), "."); {
		case hidden && unpacked:
			if info, err := entry.Info(); err != nil || info.Size() > 0 || entry.IsDir() {
				r.passOver(at, "passed over: opm reads nothing that is hidden, but OLM does if it gets into the bundle's image")
			}
		case entry.IsDir() && unpacked:
			r.passOver(at, "passed over: opm reads no folder within %s/, and OLM cannot unpack a bundle that has one", manifestsDir)
			strays = append(strays, Stray{Name: entry.Name(), IsDir: true})
		case entry.IsDir():
			r.passOver(at, "passed over: opm reads no folder within a bundle's")
		case !hidden || isDataFile(file):
			err := t.open(file, func(text io.Reader) error { return read(text, at.file) })
			if err != nil && (isDataFile(file) || errors.Is(err, errSecondDocument)) {
				return nil, err
			} else if err != nil {
				r.passOver(at, "passed over: %w", errors.Unwrap(err))
				strays = append(strays, t.strayAt(file)...)
			}
		}
	}
	return strays, nil
}

// strayAt is empty if the file cannot be opened, which has been reported.
func (t tree) strayAt(file string) (found []Stray) {
	const enough = 2 << 20 // More than OLM v0 can unpack.
	_ = t.open(file, func(r io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(r, enough))
		found = []Stray{{Name: path.Base(file), Text: text}}
		return err
	})
	return found
}

var errSecondDocument = errors.New("opm and OLM v0 read only the first document of a bundle's file: give this one a file of its own")

// vitalMark is in the files without which opm refuses a bundle.
var vitalMark = regexp.MustCompile(`"kind":\s*"(ClusterServiceVersion|CustomResourceDefinition)"|"operators\.operatorframework\.io\.bundle\.package\.v1"`)

// Upstream: operator-registry/pkg/registry/decode.go, decodeFileFS.
func (r *reading) readBundleFile(text io.Reader, file string, visit func(documents.Document, origin) error) error {
	var count int
	var emptyFirst bool
	err := documents.EachNoting(text, &r.budget, func(d documents.Document) error {
		at := origin{file, d.Line}
		const cause = `opm reads only the first document of a bundle's file, and here that is what stands above "---": move that below the "---"`
		switch count++; {
		case count > 1:
			return at.fault(errSecondDocument)
		case emptyFirst && vitalMark.Match(d.JSON):
			r.refuse(at, errors.New(cause))
		case emptyFirst:
			r.passOver(at, "a real catalog would lack this: %s", cause)
		}
		return visit(d, at)
	}, func(cause error) { emptyFirst = emptyFirst || errors.Is(cause, documents.ErrEmptyDocument) })
	if err == nil && count == 0 {
		r.passOver(origin{file: file}, "passed over: the file is empty")
	}
	return err
}
