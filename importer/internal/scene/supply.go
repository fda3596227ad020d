package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Supply gives the scenes their catalogs, and then the objects that the dump only implies.
// paths has a place for each NAME, or NAMESPACE/NAME.
func Supply(ctx context.Context, scenes []*Scene, paths map[string]string, mode catalogs.Mode, library *catalogs.Library) error {
	for _, s := range scenes {
		s.implyClusterCatalogs(slices.Sorted(maps.Keys(paths)))
	}
	needed, err := checkSupplied(scenes, paths, mode)
	if err != nil {
		return err
	}
	opened, err := source.OpenAll(ctx, library, needed)
	if err != nil {
		return err
	}
	for _, s := range scenes {
		for _, c := range s.catalogs {
			if i := slices.IndexFunc(opened, func(o source.Opened) bool { return o.Place == c.pathIn(paths) }); i >= 0 {
				if c.Content = opened[i].Content; s.API == cluster.V0 {
					err = c.Content.ValidateModel()
				}
				if err != nil {
					return fmt.Errorf("catalog %q: %w", c.Name, err)
				}
			} else {
				s.Unknown = append(s.Unknown, c)
				if c.InService() {
					continue // No extension selects it.
				}
			}
			s.Sources = append(s.Sources, c.Source)
		}
		s.addImplied()
	}
	return nil
}

// InService is false for a catalog that is down or switched off.
func (c Catalog) InService() bool { return c.Reach == cluster.Reachable && !c.Unavailable }

// HowToGet gives the commands that supply the catalog.
func (c Catalog) HowToGet() string { return c.howToGet(c.Name) }

func (c Catalog) fullName() string { return strings.TrimPrefix(c.Namespace+"/"+c.Name, "/") }

func (c Catalog) pathIn(paths map[string]string) string {
	return cmp.Or(paths[c.fullName()], paths[c.Name])
}

// checkSupplied refuses a name that nothing reads, and says how to get each catalog that is needed and missing.
// It returns the sources to open.
func checkSupplied(scenes []*Scene, paths map[string]string, mode catalogs.Mode) (needed []source.Source, err error) {
	all := map[string]Catalog{}
	var names []string
	for _, s := range scenes {
		for _, c := range s.catalogs {
			if known, seen := all[c.fullName()]; !seen || known.unread {
				all[c.fullName()], names = c, append(names, c.Name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if _, known := all[name]; known || slices.Contains(names, name) {
			needed = append(needed, source.Source{Name: name, Named: true, Place: paths[name], Mode: mode})
		} else if len(names) > 0 {
			if nearest, _ := suggest.Nearest(name, names); nearest != "" && paths[nearest] == "" {
				return nil, suggest.Unknown("catalog", name, names)
			}
			scenes[0].Warnings = append(scenes[0].Warnings, fmt.Sprintf("catalog %q was supplied, but nothing that is diagnosed reads it", name))
		}
	}
	var advice []string
	for _, fullName := range slices.Sorted(maps.Keys(all)) {
		if c := all[fullName]; !c.unread && c.pathIn(paths) == "" {
			name := c.Name
			if slices.ContainsFunc(slices.Collect(maps.Values(all)), func(other Catalog) bool { return other.Name == c.Name && other.Image != c.Image }) {
				name = fullName
			}
			advice = append(advice, c.howToGet(name))
		}
	}
	if len(advice) == 0 {
		return needed, nil
	}
	return nil, IncompleteError{errors.New("a dump names its catalogs but lacks their content, and these were not supplied:\n\n" + strings.Join(advice, "\n\n"))}
}

func (c Catalog) howToGet(name string) string {
	file := strings.ReplaceAll(name, "/", "_") + ".json"
	origin, image := "image "+c.Image, shellescape.Quote(c.Image)
	switch {
	case c.Image == "" || strings.HasPrefix(c.Image, "-"):
		origin, image = "whose image the dump does not name", "IMAGE"
	case !strings.Contains(c.Image, "@"):
		origin += " (a tag, which may have moved since)"
	}
	return fmt.Sprintf("  %s, %s\n    opm render %s > %s\n    then add: --catalog %s", c.fullName(), origin, image, shellescape.Quote(file), shellescape.Quote(name+"="+file))
}
