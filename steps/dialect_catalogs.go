package steps

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/suggest"
)

func dialectCatalogSteps() []Step {
	return []Step{{
		Phrase: `OLM is available`,
		Help:   "Does nothing: every back end starts with OLM.",
		role:   focus, run: func(*call) error { return nil },
	}, {
		Phrase: `an image registry is available`,
		Help:   "Does nothing: every back end serves its own images.",
		role:   focus, run: func(*call) error { return nil },
	}, {
		Phrase: `a catalog "C" with packages:`,
		Help:   "Pushes the table as the tag v1, and makes a ClusterCatalog that polls it.",
		role:   catalogEdit, takes: aTable, needs: staticBundleNeed, run: createDialectCatalog,
	}, {
		Phrase: `catalog "C" version "TAG" with packages:`,
		Help:   "Pushes another tag, which holds only these rows.",
		role:   catalogEdit, takes: aTable, needs: staticBundleNeed,
		run: func(c *call) error { return c.pushTable(c.arg("TAG")) },
	}, {
		Phrase: `catalog "C" is updated to version "TAG"`,
		Help:   "Points the ClusterCatalog at a tag. If nothing was pushed there, the refresh fails.",
		role:   catalogEdit, run: func(c *call) error { return c.followTag(c.arg("TAG")) },
	}, {
		Phrase: `catalog "C" image version "TAG" is also tagged as "NEW"`,
		Help:   "Moves a tag. A ClusterCatalog that polls it gets the content at once.",
		role:   catalogEdit,
		run: func(c *call) error {
			content := c.dialect.images[catalogImage{c.arg("C"), c.arg("TAG")}]
			if content == nil {
				return fmt.Errorf("catalog %q has no version %q", c.arg("C"), c.arg("TAG"))
			}
			return c.push(c.arg("NEW"), content)
		},
	}, {
		Phrase: `catalog "C" is labeled with "LABEL"`,
		Help:   "LABEL is key=value.",
		role:   catalogEdit,
		run: func(c *call) error {
			added, err := labels.ConvertSelectorToLabelsMap(c.arg("LABEL"))
			if err != nil {
				return err
			}
			return c.editDialectCatalog(func(source *cluster.Source) { source.Labels = labels.Merge(source.Labels, added) })
		},
	}, {
		Phrase: `catalog "C" is deleted`,
		Help:   "Deletes the ClusterCatalog. Its images stay.",
		role:   catalogEdit,
		run: func(c *call) error {
			return c.editDialectCatalog(func(source *cluster.Source) { c.shelf.remove(source.Name) })
		},
	}}
}

func createDialectCatalog(c *call) error {
	const firstTag = "v1"
	if err := c.pushTable(firstTag); err != nil {
		return err
	}
	if name := dialectCatalog(c.arg("C")); c.shelf.lookUp(name) == nil {
		c.shelf.sources = append(c.shelf.sources, &cluster.Source{Name: name, Namespace: c.cluster.Site().CatalogNamespace()})
	}
	return c.followTag(firstTag)
}

func (c *call) pushTable(tag string) error {
	content, err := catalogOfPackageTable(c.rows)
	if err != nil {
		return err
	}
	return c.push(tag, content)
}

func (c *call) push(tag string, content *catalogs.Catalog) error {
	name := c.arg("C")
	if c.dialect.images == nil {
		c.dialect.images, c.dialect.followed = map[catalogImage]*catalogs.Catalog{}, map[string]string{}
	}
	c.dialect.images[catalogImage{name, tag}] = content
	if c.dialect.followed[name] == tag && c.shelf.lookUp(dialectCatalog(name)) != nil {
		return c.followTag(tag)
	}
	return nil
}

func (c *call) followTag(tag string) error {
	return c.editDialectCatalog(func(source *cluster.Source) {
		c.dialect.followed[c.arg("C")] = tag
		source.Reach = cluster.RefreshFails
		if content := c.dialect.images[catalogImage{c.arg("C"), tag}]; content != nil {
			source.Content, source.Reach = content, cluster.Reachable
		}
	})
}

func (c *call) editDialectCatalog(edit func(*cluster.Source)) error {
	name := c.arg("C")
	if c.shelf.lookUp(dialectCatalog(name)) == nil {
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(c.dialect.followed)), func(other string) bool { return other == name })
		return fmt.Errorf("the scenario has no catalog %q%s", name, suggest.Hint(name, others))
	}
	source, err := c.shelf.edit(dialectCatalog(name))
	if err == nil {
		edit(source)
	}
	return err
}

func (d *dialectState) hasPackage(name string) bool {
	for _, content := range d.images {
		if content.Package(dialectPackage(name)) != nil {
			return true
		}
	}
	return false
}
