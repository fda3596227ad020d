// Package archive reads tar, tar.gz and zip archives, which it tells from other files by their first bytes.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Entries calls visit with each entry of an archive, in order, until it returns an error.
type Entries func(visit func(header *tar.Header, content io.Reader) error) error

// Open returns the entries of an archive. For any other stream it returns the content, without gzip's compression.
func Open(r io.Reader) (entries Entries, content *bufio.Reader, err error) {
	stream := bufio.NewReader(r)
	switch {
	case hasMagic(stream, 0, "PK\x03\x04"):
		entries, err = openZip(r)
		return entries, nil, err
	case hasMagic(stream, 0, "\xfd7zXZ"), hasMagic(stream, 0, "\x28\xb5\x2f\xfd"), hasMagic(stream, 0, "BZh"), hasMagic(stream, 0, "7z\xbc\xaf"):
		return nil, nil, errors.New("only tar, gzip and zip archives are read; unpack this one, and name the folder")
	case hasMagic(stream, 0, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return nil, nil, err
		}
		stream = bufio.NewReader(unzipped)
	}
	const tarMagicAt = 257
	if hasMagic(stream, tarMagicAt, "ustar\x00") || hasMagic(stream, tarMagicAt, "ustar  \x00") {
		return Tar(stream), nil, nil
	}
	return nil, stream, nil
}

func hasMagic(stream *bufio.Reader, offset int, magic string) bool {
	start, err := stream.Peek(offset + len(magic))
	return err == nil && bytes.HasSuffix(start, []byte(magic))
}

func damaged(err error) error { return fmt.Errorf("the archive is damaged or cut off: %w", err) }

// Tar gives the entries of a tar stream.
func Tar(stream io.Reader) Entries {
	return func(visit func(*tar.Header, io.Reader) error) error {
		for archive := tar.NewReader(unending{stream}); ; {
			header, err := archive.Next()
			if errors.Is(err, io.EOF) {
				// The error of a failed image layer, or of gzip's checksum, comes after the last entry.
				rest, err := io.ReadAll(io.LimitReader(stream, 1<<20))
				if len(bytes.Trim(rest, "\x00")) > 0 {
					return errors.New("more follows the end of the archive, as if two were joined")
				}
				return err
			} else if err != nil {
				return damaged(err)
			}
			if err := visit(header, archive); err != nil {
				return err
			}
		}
	}
}

// unending makes an error of a stream's end. A whole tar archive ends before that, with a mark of its own, but
// tar.Reader also takes one that is cut off between two entries.
type unending struct{ io.Reader }

func (u unending) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		if err = nil; n == 0 {
			err = io.ErrUnexpectedEOF
		}
	}
	return n, err
}

func openZip(r io.Reader) (Entries, error) {
	file, _ := r.(*os.File)
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, errors.New("this is a zip archive, which is read only as a file of its own: name it, or unpack it")
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged(err)
	}
	return func(visit func(*tar.Header, io.Reader) error) error {
		for _, f := range archive.File {
			if err := visitZipped(f, visit); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func visitZipped(f *zip.File, visit func(*tar.Header, io.Reader) error) error {
	content, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	var link []byte
	if f.Mode()&os.ModeSymlink != 0 {
		link, _ = io.ReadAll(io.LimitReader(content, 4096)) // A damaged link leads nowhere.
	}
	header, err := tar.FileInfoHeader(f.FileInfo(), string(link))
	if err != nil {
		return damaged(err)
	}
	header.Name = strings.ReplaceAll(f.Name, `\`, "/")
	return visit(header, content)
}

// WithoutMacFiles leaves out the "._" files in which macOS archives the attributes of other files.
func (e Entries) WithoutMacFiles() Entries {
	return func(visit func(*tar.Header, io.Reader) error) error {
		return e(func(header *tar.Header, content io.Reader) error {
			if strings.HasPrefix(path.Base(header.Name), "._") {
				return nil
			}
			return visit(header, content)
		})
	}
}
