package shrink

import (
	"fmt"
	"slices"
	"strings"
)

// eachName passes every name in the sketch through the function for its sort.
func (s *sketch) eachName(pkg, channel, catalog, api func(string) string) {
	unlessEmpty := func(name *string, edit func(string) string) {
		if *name != "" {
			*name = edit(*name)
		}
	}
	for _, r := range s.allRows() {
		unlessEmpty(&r.catalog, catalog)
		r.Package, r.Channel, r.Provides = pkg(r.Package), editList(r.Channel, ",", channel), editList(r.Provides, ",", api)
		r.Requires = editList(r.Requires, ";", func(need string) string {
			if strings.Contains(need, "/") {
				return api(need)
			}
			name, versions, _ := strings.Cut(need, " ")
			return pkg(name) + " " + versions
		})
	}
	for i := range s.catalogs {
		unlessEmpty(&s.catalogs[i].Name, catalog)
	}
	for _, name := range []*string{&s.stuck, &s.about, &s.by} {
		unlessEmpty(name, pkg)
	}
}

// names is a sorted set.
type names []string

func (n *names) note(name string) string {
	if at, known := slices.BinarySearch(*n, name); !known {
		*n = slices.Insert(*n, at, name)
	}
	return name
}

// inventedAs keeps the order of the names, on which OLM's preferences depend.
func (n names) inventedAs(invent func(place int) string) func(string) string {
	return func(name string) string { return invent(slices.Index(n, name)) }
}

func unchanged(name string) string { return name }

// renamed has invented names for the packages, channels, catalogs and APIs. Versions stay.
func (s sketch) renamed() sketch {
	s = s.clone()
	var packages, channels, catalogs, apis names
	s.eachName(packages.note, channels.note, catalogs.note, apis.note)
	channel := channels.inventedAs(func(place int) string { return "channel-" + letters(place) })
	if len(channels) == 1 {
		channel = func(string) string { return defaultChannel }
	}
	s.eachName(
		packages.inventedAs(func(place int) string {
			if trees := []string{"alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple"}; place < len(trees) {
				return trees[place]
			}
			return "tree-" + letters(place)
		}),
		channel,
		catalogs.inventedAs(func(place int) string { return "catalog-" + letters(place) }),
		apis.inventedAs(func(place int) string { return "example.com/v1/Thing" + strings.ToUpper(letters(place)) }),
	)
	return s
}

// letters counts from "a" to "y", and then from "z025".
func letters(place int) string {
	if place < 'z'-'a' {
		return string(rune('a' + place))
	}
	return fmt.Sprintf("z%03d", place)
}
