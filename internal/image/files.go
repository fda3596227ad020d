package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/archive"
)

// A layer deletes what lower ones hold with files of these names.
const (
	whiteoutPrefix = ".wh."
	opaqueWhiteout = ".wh..wh..opq"
)

// Files gives the entries that a container of the image would see. mutate.Extract would not do: it takes "/configs"
// and "configs" for two paths, and oc-mirror v1 deletes the one by the other name.
func Files(image v1.Image) archive.Entries {
	return func(visit func(*tar.Header, io.Reader) error) error {
		layers, err := image.Layers()
		if err != nil {
			return err
		}
		upper := newCover()
		for _, layer := range slices.Backward(layers) {
			if err := upper.visitLayer(layer, visit); err != nil {
				return err
			}
		}
		return nil
	}
}

// cover is what layers hide of those below them, by absolute path.
type cover struct {
	// taken paths have been given or deleted, and emptied ones have lost all that was below them.
	taken, emptied sets.Set[string]
}

func newCover() cover { return cover{sets.New[string](), sets.New[string]()} }

func (c cover) hides(name string) bool {
	for dir := name; dir != "/"; {
		if dir = path.Dir(dir); c.emptied.Has(dir) {
			return true
		}
	}
	return c.taken.Has(name)
}

// note adds an entry, and reports whether it is more than a whiteout.
func (c cover) note(name string, isFolder bool) bool {
	dir, base := path.Dir(name), path.Base(name)
	if base == opaqueWhiteout {
		c.emptied.Insert(dir)
		return false
	}
	base, deletes := strings.CutPrefix(base, whiteoutPrefix)
	name = path.Join(dir, base)
	c.taken.Insert(name)
	if deletes || !isFolder {
		c.emptied.Insert(name)
	}
	return !deletes
}

// visitLayer visits what is not hidden, and then adds the layer to the cover: it hides nothing of its own.
func (c cover) visitLayer(layer v1.Layer, visit func(*tar.Header, io.Reader) error) error {
	stream, err := layer.Uncompressed()
	if err != nil {
		return fmt.Errorf("reading a layer: %w", err)
	}
	defer stream.Close()
	own := newCover()
	for entries := tar.NewReader(stream); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("reading a layer: %w", err)
		}
		if name := path.Join("/", header.Name); own.note(name, header.Typeflag == tar.TypeDir) && !c.hides(name) {
			if err := visit(header, entries); err != nil {
				return err
			}
		}
	}
	c.taken.Insert(own.taken.UnsortedList()...)
	c.emptied.Insert(own.emptied.UnsortedList()...)
	// A layer's digest is checked at its very end.
	if _, err := io.Copy(io.Discard, io.LimitReader(stream, 1<<20)); err != nil {
		return fmt.Errorf("reading a layer: %w", err)
	}
	return nil
}
