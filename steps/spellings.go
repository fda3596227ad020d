package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/grammar"
)

// An argument may be spelt in more than one way. Steps see only the plain one.

// plainArgument reads "v1.2.3" as a version, and CSV and CRD as Kinds.
func plainArgument(name, value string) string {
	switch name {
	case "V", "OLD", "RELEASE":
		return grammar.PlainVersion(value)
	case "CHOICE", "SKIPS":
		return plainVersions(value)
	case "KIND":
		return grammar.FullKind(value)
	}
	return value
}

func plainVersions(list string) string {
	written := splitList(list)
	if plain := each(written, grammar.PlainVersion); !slices.Equal(plain, written) {
		return strings.Join(plain, ", ")
	}
	return list
}

// plainCells does the same for a table's columns of versions.
func plainCells(rows [][]string) {
	var header []string
	for _, cells := range rows {
		if header == nil && strings.Join(cells, "") != "" {
			header = each(cells, strings.ToLower)
		}
		for i, column := range header[:min(len(header), len(cells))] {
			if (column == "version" || column == "replaces" || column == "skips") && strings.Contains(cells[i], "v") {
				cells[i] = plainVersions(cells[i])
			}
		}
	}
}

// takesBundleForPackage finds `"app.v1.2.3" is installed`, which means more than the step that it matches.
func (s *Step) takesBundleForPackage(text string) bool {
	at := max(s.pattern.SubexpIndex("P"), s.pattern.SubexpIndex("S"))
	return at >= 0 && strings.Count(text, ".") >= 3 && grammar.IsBundleName(s.pattern.FindStringSubmatch(text)[at])
}

// resolveBundleNames puts a version in place of a bundle's name. Where the name stands for the package too, it has been
// reworded into both arguments.
func (c *call) resolveBundleNames() error {
	for i, a := range c.values {
		if a.name != "V" && a.name != "OLD" || !grammar.IsBundleName(a.value) {
			continue
		}
		pkg, version, err := c.bundleCalled(a.value)
		if err != nil {
			return err
		}
		owner := slices.IndexFunc(c.values, func(other argument) bool { return other.name == "P" || other.name == "S" })
		if named := c.values[owner].value; named != a.value && named != pkg {
			return fmt.Errorf("bundle %q is of package %q, not of %q", a.value, pkg, named)
		}
		c.values[owner].value, c.values[i].value = pkg, version
	}
	return nil
}

// bundleCalled asks the catalogs, since a name need not be made of the package and version: etcd has etcdoperator.v0.9.4.
// Only a step that edits a catalog may name a bundle that none has had.
func (c *call) bundleCalled(name string) (pkg, version string, err error) {
	if bundle := c.shelf.bundleNamed(name); bundle != nil {
		return bundle.Package, bundle.Version, nil
	}
	pkg, version = grammar.SplitBundleName(name)
	if c.step.role != catalogEdit {
		err = fmt.Errorf("no catalog has had a bundle %q; name its package and version, as in %q at %q", name, pkg, version)
	}
	return pkg, version, err
}
