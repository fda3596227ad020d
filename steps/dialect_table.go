package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// packageRow is one channel entry of the dialect's catalog table.
type packageRow struct{ pkg, version, channel, replaces, contents string }

func (r packageRow) bundleName(version string) string { return r.pkg + "." + version }

// packageTable collects the packages of a table.
type packageTable []*catalogs.Package

// catalogOfPackageTable reads columns by position, and skips the header unread, as upstream does.
func catalogOfPackageTable(rows [][]string) (*catalogs.Catalog, error) {
	if len(rows) < 2 || len(rows[0]) < 5 {
		return nil, errors.New("the table needs a header and at least one row, with the columns package, version, channel, replaces and contents in this order")
	}
	var t packageTable
	for i, cells := range rows[1:] {
		if strings.Join(cells, "") == "" {
			continue
		}
		if cells[0] == "" || cells[2] == "" {
			return nil, atRow(i+1, errors.New("a row needs a package and a channel"))
		}
		if err := t.add(packageRow{dialectPackage(cells[0]), cells[1], cells[2], cells[3], cells[4]}); err != nil {
			return nil, atRow(i+1, err)
		}
	}
	if len(t) == 0 {
		return nil, errors.New("the table has only empty rows")
	}
	return scenariotext.CatalogOf(t)
}

func (t *packageTable) add(row packageRow) error {
	if !slices.ContainsFunc(*t, func(p *catalogs.Package) bool { return p.Name == row.pkg }) {
		*t = append(*t, &catalogs.Package{Name: row.pkg})
	}
	p := (*t)[slices.IndexFunc(*t, func(p *catalogs.Package) bool { return p.Name == row.pkg })]
	entry := catalogs.Entry{Name: row.bundleName(row.version)}
	if row.replaces != "" {
		entry.Replaces = row.bundleName(row.replaces)
	}
	if i := slices.IndexFunc(p.Channels, func(c *catalogs.Channel) bool { return c.Name == row.channel }); i >= 0 {
		p.Channels[i].Entries = append(p.Channels[i].Entries, entry)
	} else {
		p.Channels = append(p.Channels, &catalogs.Channel{Name: row.channel, Entries: []catalogs.Entry{entry}})
	}
	switch {
	case !slices.ContainsFunc(p.Bundles, func(b *catalogs.Bundle) bool { return b.Name == entry.Name }):
		p.Bundles = append(p.Bundles, &catalogs.Bundle{Name: entry.Name, Package: row.pkg})
		return fillBundle(p.Bundles[len(p.Bundles)-1], row)
	case row.contents != "":
		return fmt.Errorf("an earlier row has version %s already, so this one's contents must be empty", row.version)
	default:
		return nil
	}
}

func fillBundle(bundle *catalogs.Bundle, row packageRow) error {
	contents, err := parseContents(row.contents)
	if err != nil {
		return err
	}
	manifests, err := contents.manifests(row.pkg, row.version)
	if err != nil {
		return err
	}
	bundle.Image = fmt.Sprintf("%s/bundles/%s:v%s", contents.registry, row.pkg, strings.ReplaceAll(row.version, "+", "-"))
	bundle.Properties = []catalogs.Property{catalogs.Property(property.MustBuildPackage(row.pkg, row.version))}
	for _, manifest := range manifests {
		encoded, err := json.Marshal(manifest)
		if err != nil {
			return err
		}
		bundle.Properties = append(bundle.Properties, catalogs.Property(property.MustBuildBundleObject(encoded)))
	}
	return nil
}
