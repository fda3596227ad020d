package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Help says how a command line gives a catalog.
const Help = `A CATALOG is [NAME=]PLACE. PLACE is a file-based catalog or bundle folders, as a file, a folder, or a tar or zip archive;
"-" for standard input; or an image, as docker://REF or an OCI layout.`

var (
	namedPlace = regexp.MustCompile(`^((?:[a-z0-9][a-z0-9.-]*/)?[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?)=(.*)$`)
	imageTag   = regexp.MustCompile(`^(` + ImagePrefix + `.*?)(:[^/@]*)?(@.*)?$`)
	unfit      = regexp.MustCompile(`(\.(json|ya?ml|t?gz|tar|zip))+$|[^a-z0-9]+`)
)

// Parse reads the catalogs of a command line, each [[NAMESPACE/]NAME=]PLACE. A path may have a "=" too, so what comes
// before the first is a name only if a catalog could have it, and no file has the whole text as its path.
func Parse(values []string, mode string) ([]Source, error) {
	sources, taken := make([]Source, len(values)), map[string]bool{}
	for i, value := range values {
		s := Source{Place: value, Mode: catalogs.Mode(mode)}
		if parts := namedPlace.FindStringSubmatch(value); parts != nil && !exists(value) {
			s.Name, s.Named, s.Place = parts[1], true, parts[2]
		}
		if s.Place == "" {
			return nil, fmt.Errorf("catalog %q has no path", value)
		} else if taken[s.Name] {
			return nil, fmt.Errorf("two catalogs are called %q", s.Name)
		}
		s.Place = Locate("", s.Place)
		sources[i], taken[s.Name] = s, s.Named
	}
	for i, s := range sources {
		if s.Named {
			continue
		}
		name := nameOf(s.Place)
		for count := 2; taken[name]; count++ {
			name = fmt.Sprintf("%s-%d", nameOf(s.Place), count)
		}
		sources[i].Name, taken[name] = name, true
	}
	return sources, nil
}

// nameOf makes a name that a CatalogSource can have from the last part of a path, or of an image's repository.
func nameOf(place string) string {
	last := strings.ToLower(filepath.Base(imageTag.ReplaceAllString(place, "$1")))
	return cmp.Or(strings.Trim(fmt.Sprintf("%.40s", unfit.ReplaceAllString(last, "-")), "-"), "catalog")
}

// Find returns the catalog with a name. One that the user did not name also answers to its default name without a
// leading "catalog", or to "main" if nothing is left: released command lines and Subscriptions call it so.
func Find(all []Opened, name string) (*Opened, error) {
	var names, short []string
	for _, o := range all {
		names, short = append(names, o.Name), append(short, o.Name)
		if !o.Named {
			short[len(short)-1] = cmp.Or(regexp.MustCompile(`^catalog(-|$)`).ReplaceAllString(nameOf(o.Place), ""), "main")
		}
	}
	if i := slices.Index(slices.Concat(names, short), name); i >= 0 {
		return &all[i%len(all)], nil
	}
	if i := slices.IndexFunc(all, func(o Opened) bool { return slices.Contains(o.Aliases, name) }); i >= 0 {
		return &all[i], nil
	}
	return nil, suggest.Unknown("catalog", name, names)
}
