// Package source describes where a catalog comes from, and opens it. Every command and step gets its catalogs here.
package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/internal/catalog/fromimage"
	"github.com/olmspec/olmspec/internal/image"
)

const (
	// Stdin is the place that means standard input.
	Stdin = "-"
	// ImagePrefix marks a place as an image's reference.
	ImagePrefix = "docker://"
	// layoutPrefix is how oc-mirror marks the path of an OCI layout. A layout is known without it too.
	layoutPrefix = "oci://"
)

// Source says where a catalog comes from.
type Source struct {
	Name string
	// Named says that the user gave the name. Otherwise it is made from the place.
	Named bool
	// Aliases are further names by which a manifest may mean it.
	Aliases []string
	// Place is a file, a folder, an archive, an image, an OCI layout, or Stdin.
	Place string
	// Mode is for bundle folders alone.
	Mode catalogs.Mode
	// Overlays are the places of bundle folders and catalog fragments to lay over it, in order.
	Overlays []string
	Priority int
}

// Opened is a source with its content.
type Opened struct {
	Source
	Content *catalogs.Catalog
}

// Open reads a source. The library reads each place once.
func Open(ctx context.Context, library *catalogs.Library, s Source) (Opened, error) {
	place, err := fetch(ctx, library, s.Place)
	if err != nil {
		return Opened{}, err
	}
	content, err := library.Load(place, s.Mode)
	for _, overlay := range s.Overlays {
		if err == nil {
			content, err = Overlay(ctx, library, content, overlay)
		}
	}
	return Opened{s, content}, err
}

// Overlay lays what a place holds over a catalog.
func Overlay(ctx context.Context, library *catalogs.Library, base *catalogs.Catalog, place string) (*catalogs.Catalog, error) {
	place, err := fetch(ctx, library, place)
	if err != nil {
		return nil, err
	}
	return library.LoadOver(base, place)
}

// OpenAll opens the sources of one command line. Their mode holds for those that are bundle folders, if any is.
func OpenAll(ctx context.Context, library *catalogs.Library, sources []Source) ([]Opened, error) {
	var places []string
	for _, s := range sources {
		places = append(append(places, s.Place), s.Overlays...)
	}
	if slices.Contains(places[slices.Index(places, Stdin)+1:], Stdin) {
		return nil, errors.New("only one catalog can come from standard input")
	}
	all, modeless := make([]Opened, len(sources)), 0
	for i, s := range sources {
		var err error
		if all[i], err = Open(ctx, library, s); errors.Is(err, catalogs.ErrOwnEdges) && modeless < len(sources)-1 {
			s.Mode, modeless = "", modeless+1
			all[i], err = Open(ctx, library, s)
		}
		if err != nil && s.Named {
			return nil, fmt.Errorf("catalog %q: %w", s.Name, err)
		} else if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// fetch reads a place that is an image or an OCI layout, and returns the name by which the library knows the place.
func fetch(ctx context.Context, library *catalogs.Library, place string) (_ string, err error) {
	place = Locate("", place)
	if reference, isImage := strings.CutPrefix(place, ImagePrefix); isImage {
		if isOffline(ctx) {
			return "", ErrOffline
		}
		_, err = library.Fetch(place, func() (*catalogs.Catalog, error) { return images.Load(ctx, reference) })
	} else if IsPath(place) && image.IsLayout(place) {
		_, err = library.Fetch(place, func() (*catalogs.Catalog, error) { return fromimage.InLayout(place) })
	}
	return place, err
}

// explicitImage demands a host, and a tag or digest, so that a misspelt path is never looked for on Docker Hub.
var explicitImage = regexp.MustCompile(`^(localhost|[\w-]+(\.[\w-]+)+|[\w.-]+:\d+)/[^:@]+[:@][^/]+$`)

// Locate spells out a place that was written in dir: a path is joined to dir, and an image gets ImagePrefix.
func Locate(dir, place string) string {
	place = strings.TrimPrefix(place, layoutPrefix)
	path := filepath.Join(dir, filepath.FromSlash(place))
	switch {
	case explicitImage.MatchString(place) && !exists(path):
		return ImagePrefix + place
	case dir == "" || !IsPath(place) || filepath.IsAbs(place):
		return place
	}
	return path
}

// IsPath says that a located place is neither an image nor standard input.
func IsPath(place string) bool { return place != Stdin && !strings.HasPrefix(place, ImagePrefix) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Reading is what a step read into a catalog from a place.
type Reading struct {
	Opened
	// Over is the content that it was laid over, and nil if it took the place of all.
	Over *catalogs.Catalog
}
