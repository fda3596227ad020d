package dump

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
	err = r.readFile(file, path, info.Size())
	if _, placed := errors.AsType[*usertext.Error](err); err != nil && !placed {
		return &usertext.Error{File: path, Err: err}
	}
	return err
}

// readFile tells an archive from text by its first bytes.
func (r *reader) readFile(file *os.File, path string, size int64) error {
	stream := bufio.NewReader(file)
	switch {
	case hasMagic(stream, 0, "PK\x03\x04"):
		return r.readZip(file, path, size)
	case hasMagic(stream, 0, "\xfd7zXZ"), hasMagic(stream, 0, "\x28\xb5\x2f\xfd"), hasMagic(stream, 0, "BZh"), hasMagic(stream, 0, "7z\xbc\xaf"):
		return errors.New("only tar, gzip and zip archives are read; unpack this one, and import the folder")
	case hasMagic(stream, 0, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return err
		}
		stream, size = bufio.NewReader(unzipped), 0
	}
	const tarMagicAt = 257
	switch {
	case hasMagic(stream, tarMagicAt, "ustar"):
		return r.readTar(stream, path)
	case size > mostFileBytes:
		return errFileTooLarge
	}
	return r.readText(stream, path, certain)
}

func hasMagic(stream *bufio.Reader, offset int, magic string) bool {
	start, err := stream.Peek(offset + len(magic))
	return err == nil && bytes.HasSuffix(start, []byte(magic))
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

func (r *reader) readTar(stream io.Reader, path string) error {
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the archive is damaged or cut off: %w", err)
		}
		if r.passed += min(header.Size, mostPassedBytes) + 512; r.passed > mostPassedBytes {
			return fmt.Errorf("the archive holds more than the limit of %d GiB", mostPassedBytes>>30)
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }
		if err := r.readEntry(entry{header.Name, fmt.Sprintf("%s, entry %q", path, header.Name), header.Size, open}); err != nil {
			return err
		}
	}
}

func (r *reader) readZip(file io.ReaderAt, path string, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return fmt.Errorf("the archive is damaged or cut off: %w", err)
	}
	for _, f := range archive.File {
		if !f.Mode().IsRegular() {
			continue
		}
		name := strings.ReplaceAll(f.Name, `\`, "/")
		if err := r.readEntry(entry{name, fmt.Sprintf("%s, entry %q", path, name), f.FileInfo().Size(), f.Open}); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readEntry(e entry) error {
	if r.entries++; r.entries > mostEntries {
		return fmt.Errorf("the dump has more than the limit of %d files", mostEntries)
	}
	promise := promiseOf(e.path)
	switch {
	case promise == irrelevant || r.ctx.Err() != nil:
		return r.ctx.Err()
	case e.size > mostFileBytes && promise == certain:
		return &usertext.Error{File: e.shown, Err: errFileTooLarge}
	case e.size > mostFileBytes:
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
	text, err := io.ReadAll(io.LimitReader(usertext.Decode(content), mostFileBytes+1))
	switch r.read += int64(len(text)); {
	case err != nil:
		return &usertext.Error{File: shown, Err: err}
	case len(text) > mostFileBytes:
		return &usertext.Error{File: shown, Err: errFileTooLarge}
	case r.read > mostReadBytes:
		return fmt.Errorf("the dump has more than the limit of %d GiB of YAML and JSON", mostReadBytes>>30)
	case promise == possible && !mentionsOLM(text):
		return nil
	}
	return r.readDocuments(text, shown)
}
