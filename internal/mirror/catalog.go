package mirror

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
)

// Catalog is the full catalog of one of a configuration's mirrors.
type Catalog struct {
	source.Opened
	// Index is the mirror's in the configuration.
	Index int
	// Previous is what an earlier mirror held, and Mirrored what oc-mirror made of this one. Either may be nil.
	Previous, Mirrored *source.Opened
}

// open opens the catalogs of a flag, and pairs them with the configuration's.
func (g Given) open(ctx context.Context, library *catalogs.Library, config *imageset.Config, flag string, values []string) (all []Catalog, _ error) {
	for _, value := range values {
		indexes, given, err := g.parse(config.Mirrors, value)
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", flag, value, err)
		}
		opened, err := source.Open(ctx, library, given)
		if err != nil {
			return nil, err
		}
		for _, i := range indexes {
			c := Catalog{Opened: opened, Index: i}
			if c.Aliases = usualNames(config.Mirrors, i); !given.Named || len(indexes) > 1 {
				// The only catalog answers to any name, unless the user gave it one.
				c.Name, c.Named = c.Aliases[0], len(config.Mirrors) > 1
			}
			if slices.ContainsFunc(all, func(other Catalog) bool { return other.Index == i || other.Name == c.Name }) {
				return nil, fmt.Errorf("%s %q: %s, or another catalog called %q, is given already", flag, value, config.Mirrors[i].Catalog, c.Name)
			}
			all = append(all, c)
		}
	}
	return all, nil
}

// parse gives the mirrors that a value is for. There are several if one catalog goes to several targets.
func (g Given) parse(mirrors []imageset.Mirror, value string) (indexes []int, _ source.Source, _ error) {
	those := func(meant func(i int) bool) (indexes []int) {
		for i := range mirrors {
			if meant(i) {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	ref, rest, cut := strings.Cut(value, "=")
	if indexes = those(func(i int) bool { return cut && mirrors[i].Catalog == ref }); indexes != nil {
		value = rest
	}
	sources, err := source.Parse([]string{value}, g.Mode)
	if err != nil {
		return nil, source.Source{}, err
	}
	given := sources[0]
	if indexes == nil && given.Named {
		indexes = those(func(i int) bool { return slices.Contains(usualNames(mirrors, i), given.Name) })
	}
	if indexes == nil {
		indexes = those(func(i int) bool { return mirrors[i].Catalog == mirrors[0].Catalog })
		if len(indexes) < len(mirrors) || cut && !given.Named && strings.Contains(ref, ":") {
			var refs []string
			for _, m := range mirrors {
				refs = append(refs, m.Catalog)
			}
			return nil, given, errors.New("write REF=PATH, where REF is a catalog of the configuration; it has " + english.And(slices.Compact(refs)))
		}
	}
	return indexes, given, nil
}

// usualNames are those that manifests may have for one mirror's catalog, and for no other's. There is at least one.
func usualNames(mirrors []imageset.Mirror, index int) []string {
	names := namesOf(mirrors[index])
	for i, other := range mirrors {
		if i != index {
			names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(namesOf(other), name) })
		}
	}
	if len(names) == 0 {
		return []string{fmt.Sprint("catalog-", index+1)}
	}
	return names
}

var unfitForName = regexp.MustCompile(`[^a-z0-9]+`)

// namesOf gives the image's own name, OpenShift's names for its default catalogs, and those that oc-mirror makes.
//
// Upstream: oc-mirror/internal/pkg/clusterresources/clusterresources.go, generateCatalogSource and generateClusterCatalog.
func namesOf(m imageset.Mirror) []string {
	fit := func(text string) string {
		return strings.Trim(unfitForName.ReplaceAllString(strings.ToLower(text), "-"), "-")
	}
	own := fit(path.Base(m.Source().Repository))
	made := fit(fmt.Sprintf("%s-%.12s", path.Base(m.Target().Repository), m.Target().Tag))
	onOpenShift := strings.Replace(strings.Replace(own, "-operator-index", "-operators", 1), "-marketplace-index", "-marketplace", 1)
	return slices.DeleteFunc([]string{onOpenShift, own, "cs-" + made, "cc-" + made, "openshift-" + onOpenShift}, func(name string) bool { return name == "" })
}
