package archive

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// mostBytes leaves room for opm and its cache beside the largest catalog.
const mostBytes, mostFiles = 4 << 30, 200_000

// Unpack writes the catalog that an archive has below dir into a temporary folder, and hands that to read. No name
// or link leads out of the folder.
func Unpack[T any](entries Entries, dir string, read func(fs.FS) (T, error)) (none T, err error) {
	temporary, err := os.MkdirTemp("", "olmspec-catalog-")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(temporary)
	root, err := os.OpenRoot(temporary)
	if err != nil {
		return none, err
	}
	defer root.Close()
	if err := extract(entries, dir, root, mostFiles); err != nil {
		return none, err
	}
	return read(root.FS())
}

func extract(entries Entries, dir string, root *os.Root, mostFiles int64) error {
	below := func(name string) (string, bool) {
		return strings.CutPrefix(path.Join("/", name), strings.TrimSuffix(dir, "/")+"/")
	}
	var allBytes, files int64
	return entries(func(header *tar.Header, content io.Reader) error {
		if allBytes += min(header.Size, mostBytes) + 512; allBytes > mostBytes {
			return errors.New("it is larger than the limit of 4 GiB, uncompressed")
		}
		name, wanted := below(header.Name)
		if !wanted || header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			return nil
		}
		if files++; files > mostFiles {
			return fmt.Errorf("the catalog has more than the limit of %d files", mostFiles)
		}
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		switch target, _ := below(header.Linkname); header.Typeflag {
		case tar.TypeSymlink:
			return root.Symlink(header.Linkname, name)
		case tar.TypeLink:
			return root.Link(target, name)
		}
		file, err := root.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	})
}
