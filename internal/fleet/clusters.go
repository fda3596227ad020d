package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/inventory"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/suggest"
)

// reading is a Fleet while it is read.
type reading struct {
	Given
	*Fleet
	opened   []source.Opened
	platform platform.Platform
	files    inventory.Reader
	// known has the namespaces by a hash of all that they were read from.
	known map[[32]byte]*Namespace
	// empty names the clusters that have no operator.
	empty []string
}

func (r *reading) readClusters(ctx context.Context) error {
	names, paths, err := parseClusters(r.Given.Clusters)
	if err != nil {
		return err
	}
	for _, value := range r.Installed {
		if name, _, named := strings.Cut(value, "="); named && paths[name] == nil {
			return fmt.Errorf("--installed %q: %w", value, suggest.Unknown("cluster", name, names))
		}
	}
	common, err := r.readPaths(ctx, r.Files)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return r.addUnnamed(common)
	}
	for _, name := range names {
		own, err := r.readPaths(ctx, paths[name])
		if err == nil {
			err = r.addCluster(name, slices.Concat(common, own))
		}
		if err != nil {
			return fmt.Errorf("cluster %q: %w", name, err)
		}
	}
	return nil
}

func (r *reading) readPaths(ctx context.Context, paths []string) (all []*inventory.Part, err error) {
	for _, path := range paths {
		parts, err := r.files.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, parts...)
	}
	return all, nil
}

// addUnnamed takes the files for one cluster. If they have overlays that exclude each other, as a library of
// kustomizations does, each overlay is a cluster.
func (r *reading) addUnnamed(parts []*inventory.Part) error {
	loose := slices.DeleteFunc(slices.Clone(parts), func(p *inventory.Part) bool { return p.Kustomization != "" })
	overlays := slices.DeleteFunc(slices.Clone(parts), func(p *inventory.Part) bool { return p.Kustomization == "" })
	_, err := inventory.Merge(overlays)
	rivals, found := errors.AsType[*inventory.RivalsError](err)
	if !found {
		return r.addCluster("", parts)
	}
	r.Notes.AddOncef("Each overlay is taken for a cluster of its own, since no cluster can have both %s and %s.",
		filepath.Dir(rivals.First.File), filepath.Dir(rivals.Second.File))
	for _, overlay := range overlays {
		if err := r.addCluster(filepath.ToSlash(filepath.Clean(overlay.Kustomization)), append(slices.Clip(loose), overlay)); err != nil {
			return err
		}
	}
	return nil
}

// parseClusters gives the names in order, and the paths of each. A name may come again, with a further path.
func parseClusters(values []string) (names []string, paths map[string][]string, err error) {
	paths = map[string][]string{}
	for _, value := range values {
		name, pattern, named := strings.Cut(value, "=")
		if !named || exists(value) {
			name, pattern = "", value
		}
		matches := matchesOf(pattern)
		if len(matches) == 0 {
			return nil, nil, fmt.Errorf("--cluster %q: there is no file or folder %q", value, pattern)
		}
		for _, path := range matches {
			cluster := name
			if cluster == "" {
				cluster = nameOf(path, pattern)
			}
			if paths[cluster] == nil {
				names = append(names, cluster)
			}
			paths[cluster] = append(paths[cluster], path)
		}
	}
	return names, paths, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// matchesOf expands a pattern, which a shell leaves alone after NAME=, and of which a flag could take only one match.
func matchesOf(pattern string) []string {
	if pattern == inventory.Stdin || exists(pattern) {
		return []string{pattern}
	}
	matches, _ := filepath.Glob(pattern) // A malformed one matches nothing.
	return slices.DeleteFunc(matches, func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), ".") || strings.EqualFold(filepath.Ext(path), ".md")
	})
}

// nameOf is the path from the first folder that differs between a pattern's matches, without a file's extension.
func nameOf(path, pattern string) string {
	if wildcard := strings.IndexAny(pattern, "*?["); wildcard >= 0 {
		if rest, err := filepath.Rel(filepath.Dir(pattern[:wildcard]+"_"), path); err == nil {
			path = rest
		}
	}
	for _, extension := range []string{".gz", ".tgz", ".tar", ".zip", ".yaml", ".yml", ".json"} {
		path = strings.TrimSuffix(path, extension)
	}
	return filepath.ToSlash(filepath.Clean(path))
}
