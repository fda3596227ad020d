package catalogs

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"

	"github.com/olmspec/olmspec/internal/documents"
)

// FolderReader reads bundle folders one by one. A file that several have in common is parsed and kept once. The zero
// value is ready. It is not safe for concurrent use.
type FolderReader struct{ reading }

// Read reads the bundle folder dir. Errors and warnings give their files below name.
func (r *FolderReader) Read(files fs.FS, name, dir string) (*Folder, []Warning, error) {
	t := tree{files, name}
	f, err := t.readFolder(dir, r.anew())
	return f, r.warnings(t.nameOf(dir)), err
}

// ReadManifests is Read for one version in the package manifest format: a folder of manifests alone, in no channel.
func (r *FolderReader) ReadManifests(files fs.FS, name, dir, pkg string) (*Folder, []Warning, error) {
	t := tree{files, name}
	f, err := t.readManifests(dir, pkg, nil, r.anew())
	return f, r.warnings(t.nameOf(dir)), err
}

// anew gives each folder its own limits and warnings.
func (r *FolderReader) anew() *reading {
	if r.reading = (reading{manifests: r.manifests, seenFiles: r.seenFiles}); r.seenFiles == nil {
		r.seenFiles = &seenFiles{bySum: map[[sha256.Size]byte]seenFile{}}
	}
	return &r.reading
}

// seenFiles has the manifests that were read without a remark, but for CSVs, which never come again.
type seenFiles struct {
	bySum map[[sha256.Size]byte]seenFile
	text  bytes.Buffer
}

type seenFile struct {
	manifest manifest
	defined  []apiSummary
}

// addManifest reads one file of a bundle's manifests.
func (r *reading) addManifest(s *bundleSummary, text io.Reader, file string) error {
	parse := func(text io.Reader) error {
		return r.readBundleFile(text, file, func(d documents.Document, at origin) error {
			err := s.add(d, at)
			if err == nil {
				s.manifests = append(s.manifests, r.manifests.keep(d.JSON, at))
			}
			return err
		})
	}
	seen := r.seenFiles
	if seen == nil {
		return parse(text)
	}
	seen.text.Reset()
	if size, err := seen.text.ReadFrom(io.LimitReader(text, documents.MostDocumentBytes)); err != nil {
		return err
	} else if size == documents.MostDocumentBytes {
		return parse(io.MultiReader(&seen.text, text))
	}
	sum := sha256.Sum256(seen.text.Bytes())
	if known, ok := seen.bySum[sum]; ok {
		known.manifest.origin.file = file
		s.manifests, s.defined = append(s.manifests, known.manifest), append(s.defined, known.defined...)
		return nil
	}
	before, remarks := *s, r.passed.count+r.refused.count
	err := parse(&seen.text)
	if err == nil && s.csv == before.csv && remarks == r.passed.count+r.refused.count {
		seen.bySum[sum] = seenFile{s.manifests[len(before.manifests)], s.defined[len(before.defined):]}
	}
	return err
}
