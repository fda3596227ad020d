package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func catalogContentSteps() []Step {
	return []Step{{
		Phrase: string(phrase.CatalogWithBundles),
		Help:   "A catalog from a table, a bundle a row. Columns: package, version, name, channel, default, replaces, skips, skipRange, provides, requires.",
		Example: `Given a catalog "extra" with bundles:
  | package | version | requires   |
  | wiki    | 1.0.0   | db >=1.0.0 |
When I subscribe to "wiki"
Then "db" is installed at "1.0.0" from catalog "main"`,
		APIs: everyAPI, role: catalogEdit, takes: aTable, run: newCatalog(fromTable),
	}, {
		Phrase: string(phrase.CatalogWithContent),
		Help:   "A file-based catalog, written out in YAML or JSON.",
		Example: `Given a catalog "extra" with content:
  """
  {schema: olm.package, name: wiki, defaultChannel: stable}
  ---
  {schema: olm.channel, package: wiki, name: stable, entries: [{name: wiki.v1.0.0}]}
  ---
  schema: olm.bundle
  package: wiki
  name: wiki.v1.0.0
  image: registry.example.com/wiki-bundle:1.0.0
  properties: [{type: olm.package, value: {packageName: wiki, version: 1.0.0}}]
  """
When I subscribe to "wiki"
Then "wiki" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit, takes: aDocString,
		run: newCatalog(fromContent),
	}, {
		Phrase: string(phrase.CatalogFrom),
		Help:   "A file-based catalog or bundle folders: a file, a folder, an archive, docker://REF, or - for standard input. For bundle folders, MODE is replaces, semver or semver-skippatch.",
		Example: `Given a catalog "extra" from "wiki-catalog.yaml"
When I subscribe to "wiki"
Then "wiki" is at the head of channel "stable"`,
		APIs: everyAPI, role: catalogEdit, run: newCatalog(fromPlace),
	}, {
		Phrase: `catalog "C" gains bundles:`,
		Help:   "Adds rows to a catalog. The columns are those of a new one.",
		Example: `Given I subscribe to "db"
When catalog "main" gains bundles:
  | package | version | replaces | provides                  |
  | db      | 1.0.1   | 1.0.0    | db.example.com/v1/Cluster |
Then "db" is installed at "1.0.1"`,
		APIs: everyAPI, role: catalogEdit, takes: aTable,
		run: gainContent(false, func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) { return c.withRows(old.WithRows) }),
	}, {
		Phrase: `catalog "C" gains "PATH"`,
		Help:   "Lays an unpushed bundle folder, or a catalog fragment, over a catalog. A bundle folder joins its package in the mode that the package was read in.",
		Example: `Given catalog "main" gains "wiki-catalog.yaml"
When I subscribe to "wiki"
Then "wiki" is installed at "1.0.0" from catalog "main"`,
		APIs: everyAPI, role: catalogEdit,
		run: gainContent(false, func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			place, err := c.place()
			if err != nil {
				return nil, err
			}
			content, err := source.Overlay(c.ctx, c.Library, old, place)
			return c.opened(source.Opened{Source: source.Source{Place: place}, Content: content}, true, err)
		}),
	}, {
		Phrase: string(phrase.ReplacedWithBundles),
		Help:   "Swaps a catalog's whole content for a table. Its priority and other settings stay.",
		Example: `Given I subscribe to "app"
When catalog "main" is replaced with bundles:
  | package | version | replaces |
  | app     | 1.2.0   | 1.1.0    |
Then "app" is installed at "1.2.0"`,
		APIs: everyAPI, role: catalogEdit, takes: aTable, run: replaceContent(fromTable),
	}, {
		Phrase: string(phrase.ReplacedWithContent),
		Help:   "Swaps a catalog's whole content for a file-based catalog that is written out.",
		Example: `Given I subscribe to "app"
When catalog "main" is replaced with content:
  """
  {"schema": "olm.package", "name": "app", "defaultChannel": "stable"}
  {"schema": "olm.channel", "package": "app", "name": "stable", "entries": [{"name": "app.v1.2.0", "replaces": "app.v1.1.0"}]}
  {"schema": "olm.bundle", "package": "app", "name": "app.v1.2.0", "image": "registry.example.com/app-bundle:1.2.0",
   "properties": [{"type": "olm.package", "value": {"packageName": "app", "version": "1.2.0"}}]}
  """
Then "app" is installed at "1.2.0"`,
		APIs: everyAPI, role: catalogEdit, takes: aDocString, run: replaceContent(fromContent),
	}, {
		Phrase: string(phrase.ReplacedFrom),
		Help:   "Swaps a catalog's whole content for files.",
		Example: `Given I subscribe to "app"
When catalog "main" is replaced from "wiki-catalog.yaml"
Then resolution fails with "no operators found in package app"`,
		APIs: everyAPI, role: catalogEdit, run: replaceContent(fromPlace),
	}, {
		Phrase: string(phrase.DeleteCatalog),
		Help:   "Deletes the CatalogSource or ClusterCatalog.",
		Example: `Given I subscribe to "app"
When I delete catalog "main"
Then resolution fails with "no operators found from catalog main"`,
		APIs: everyAPI, role: catalogEdit,
		run: editSource(func(c *call, source *cluster.Source) error { c.shelf.remove(source.Name); return nil }),
	}, {
		Phrase: `a catalog "C" from image "REF"`,
		Help:   "A file-based catalog image, pulled with your Docker or Podman login.",
		Example: `Given a catalog "extra" from image "registry.example.com/wiki-catalog:v1"
When I subscribe to "wiki"
Then "wiki" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit, run: newCatalog(fromPlace),
	}}
}

type contentReader func(*call) (*catalogs.Catalog, error)

func newCatalog(read contentReader) func(*call) error {
	return func(c *call) error {
		name := c.arg("C")
		if c.shelf.lookUp(name) != nil {
			return fmt.Errorf("catalog %q exists already; say that it gains bundles, or is replaced", name)
		}
		c.shelf.sources = append(c.shelf.sources, &cluster.Source{Name: name, Namespace: c.cluster.Site().CatalogNamespace()})
		return replaceContent(read)(c)
	}
}

func replaceContent(read contentReader) func(*call) error {
	return gainContent(true, func(c *call, _ *catalogs.Catalog) (*catalogs.Catalog, error) {
		delete(c.shelf.readings, c.arg("C"))
		return read(c)
	})
}

func editContent(edit func(*call, *catalogs.Catalog) (*catalogs.Catalog, error)) func(*call) error {
	return editSource(func(c *call, source *cluster.Source) (err error) {
		old := cmp.Or(source.Content, new(catalogs.Catalog))
		if source.Content, err = edit(c, source.Content); err != nil {
			return err
		}
		for _, warning := range source.Content.Warnings() {
			if !slices.Contains(old.Warnings(), warning) {
				c.warnf("%s", warning)
			}
		}
		return nil
	})
}

func editSource(edit func(*call, *cluster.Source) error) func(*call) error {
	return func(c *call) error {
		source, err := c.catalogNamedOrOf(c.arg("C"), c.arg("P"))
		if err == nil {
			c.set("C", source.Name)
			source, err = c.shelf.edit(source.Name)
		}
		if err != nil {
			return err
		}
		return edit(c, source)
	}
}

// place locates the catalog that a step names. Linting pulls no image, and does not wait for standard input.
func (c *call) place() (string, error) {
	place := source.Locate(c.Dir, c.arg("PATH"))
	if reference, given := c.optional("REF"); given {
		place = source.ImagePrefix + strings.TrimPrefix(reference, source.ImagePrefix)
	}
	if c.linting && !source.IsPath(place) {
		return "", errUnknownContent
	}
	c.aboutToRead(place)
	return place, nil
}

func fromPlace(c *call) (*catalogs.Catalog, error) {
	place, err := c.place()
	if err != nil {
		return nil, err
	}
	opened, err := source.Open(c.ctx, c.Library, source.Source{Place: place, Mode: catalogs.Mode(c.arg("MODE"))})
	return c.opened(opened, false, err)
}

func fromContent(c *call) (*catalogs.Catalog, error) { return catalogs.FromContent([]byte(c.doc)) }

func fromTable(c *call) (*catalogs.Catalog, error) { return c.withRows(catalogs.FromRows) }

func (c *call) withRows(build func([]catalogs.Row) (*catalogs.Catalog, error)) (*catalogs.Catalog, error) {
	t, err := c.table("package", "version", "name", "channel", "default", "replaces", "skips", "skipRange", "provides", "requires")
	if err != nil {
		return nil, err
	}
	for _, required := range []string{"package", "version"} {
		if !slices.Contains(t.columns, required) {
			return nil, atRow(0, fmt.Errorf("the table needs a column %q", required))
		}
	}
	rows := make([]catalogs.Row, len(t.rows))
	for i, r := range t.rows {
		rows[i] = catalogs.Row{
			Package: t.cell(r, "package"), Version: t.cell(r, "version"), Name: t.cell(r, "name"),
			Channel: t.cell(r, "channel"), Default: t.cell(r, "default"),
			Replaces: t.cell(r, "replaces"), Skips: t.cell(r, "skips"), SkipRange: t.cell(r, "skipRange"),
			Provides: t.cell(r, "provides"), Requires: t.cell(r, "requires"),
		}
	}
	catalog, err := build(rows)
	if bad, ok := errors.AsType[*catalogs.RowError](err); ok {
		return nil, atRow(t.rows[bad.Row].index, fmt.Errorf("column %q: %w", bad.Column, bad.Err))
	}
	return catalog, err
}
