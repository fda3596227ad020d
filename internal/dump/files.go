package dump

import (
	"archive/tar"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/usertext"
)

// entry is a regular file in a folder or an archive.
type entry struct {
	// path is slash-separated, and shown is how messages name the file.
	path, shown string
	size        int64
	open        func() (io.ReadCloser, error)
}

func (r *reader) readPath(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return r.readFolder(path)
	case promiseOf(filepath.ToSlash(path)) != certain && namesSecrets(filepath.Base(path)):
		r.warnings = append(r.warnings, path+" was not read, since its name says that it holds Secrets")
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	entries, text, err := archive.Open(file)
	switch {
	case entries != nil:
		err = entries(func(header *tar.Header, content io.Reader) error { return r.readArchived(path, header, content) })
	case err == nil && info.Size() > MaxFileSize:
		err = errFileTooLarge
	case err == nil:
		err = r.readText(text, path, certain)
	}
	return usertext.InFile(path, err)
}

// readFolder follows no symbolic link below the folder.
func (r *reader) readFolder(root string) error {
	files := os.DirFS(root)
	return fs.WalkDir(files, ".", func(path string, d fs.DirEntry, err error) error {
		shown := filepath.Join(root, filepath.FromSlash(path))
		if err != nil {
			return &usertext.Error{File: shown, Err: err}
		} else if !d.Type().IsRegular() {
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		return r.readEntry(entry{filepath.ToSlash(shown), shown, info.Size(), func() (io.ReadCloser, error) { return files.Open(path) }})
	})
}

func (r *reader) readArchived(path string, header *tar.Header, content io.Reader) error {
	if r.passed += min(header.Size, mostPassedBytes) + 512; r.passed > mostPassedBytes {
		return fmt.Errorf("the archive holds more than the limit of %d GiB", mostPassedBytes>>30)
	}
	if header.Typeflag != tar.TypeReg {
		return nil
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(content), nil }
	return r.readEntry(entry{header.Name, fmt.Sprintf("%s, entry %q", path, header.Name), header.Size, open})
}

func (r *reader) readEntry(e entry) error {
	if r.entries++; r.entries > mostEntries {
		return fmt.Errorf("the dump has more than the limit of %d files", mostEntries)
	}
	promise := promiseOf(e.path)
	switch {
	case promise == irrelevant || r.ctx.Err() != nil:
		return r.ctx.Err()
	case e.size > MaxFileSize && promise == certain:
		return &usertext.Error{File: e.shown, Err: errFileTooLarge}
	case e.size > MaxFileSize:
		r.warnings = append(r.warnings, fmt.Sprintf("%s was not read: %v", e.shown, errFileTooLarge))
		return nil
	}
	content, err := e.open()
	if err != nil {
		return &usertext.Error{File: e.shown, Err: err}
	}
	defer content.Close()
	return r.readText(content, e.shown, promise)
}

func (r *reader) readText(content io.Reader, shown string, promise promise) error {
	text, err := io.ReadAll(io.LimitReader(usertext.Decode(content), MaxFileSize+1))
	switch r.read += int64(len(text)); {
	case err != nil:
		return &usertext.Error{File: shown, Err: err}
	case len(text) > MaxFileSize:
		return &usertext.Error{File: shown, Err: errFileTooLarge}
	case r.read > mostReadBytes:
		return fmt.Errorf("the dump has more than the limit of %d GiB of YAML and JSON", mostReadBytes>>30)
	case promise == possible && !mentionsOLM(text):
		return nil
	}
	return r.readDocuments(text, shown)
}
