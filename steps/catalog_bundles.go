package steps

import (
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/suggest"
)

func bundleEditSteps() []Step {
	withDeprecations := []cluster.API{cluster.V0, cluster.V1}
	return []Step{{
		Phrase: `catalog "C" deprecates package "P" [with message "M"]`,
		Help:   "Adds an olm.deprecations entry for a package.",
		Example: `Given catalog "main" deprecates package "app" with message "use wiki"
When I subscribe to "app"
Then subscription "app" has condition "PackageDeprecated" "True"`,
		APIs: withDeprecations, role: catalogEdit, run: editContent(deprecate(catalogs.SchemaPackage)),
	}, {
		Phrase: `catalog "C" deprecates channel "CH" of "P" [with message "M"]`,
		Help:   "Adds an olm.deprecations entry for a channel.",
		Example: `Given catalog "main" deprecates channel "stable" of "app" with message "use fast"
When I subscribe to "app"
Then subscription "app" has condition "ChannelDeprecated" "True"`,
		APIs: withDeprecations, role: catalogEdit, run: editContent(deprecate(catalogs.SchemaChannel)),
	}, {
		Phrase: `catalog "C" deprecates "P" at "V" [with message "M"]`,
		Help:   "Adds an olm.deprecations entry for a bundle.",
		Example: `Given catalog "main" deprecates "app" at "1.1.0" with message "it leaks"
When I subscribe to "app"
Then subscription "app" has condition "BundleDeprecated" "True"`,
		APIs: withDeprecations, role: catalogEdit, run: editContent(deprecate(catalogs.SchemaBundle)),
	}, {
		Phrase: string(phrase.CSVPatched),
		Help:   "Edits a bundle's ClusterServiceVersion with a YAML merge patch.",
		Example: `Given "db" at "1.0.0" in catalog "main" has its CSV patched with:
  """
  spec: {minKubeVersion: 99.0.0}
  """
When I subscribe to "db"
Then the CSV of "db" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"`,
		APIs: everyAPI, role: catalogEdit, takes: aDocString,
		run: editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			return old.WithCSVPatch(c.arg("P"), c.arg("V"), []byte(c.doc))
		}),
	}, {
		Phrase: `"P" at "V" [in catalog "C"] has its CRD "NAME" patched with:`,
		Help:   "Edits one of a bundle's CRDs with a YAML merge patch.",
		Example: `Given "db" at "1.0.0" in catalog "main" has its CRD "clusters.db.example.com" patched with:
  """
  spec: {scope: Cluster}
  """
When I subscribe to "db"
Then CustomResourceDefinition "clusters.db.example.com" matches:
  """
  spec: {scope: Cluster}
  """`,
		APIs: everyAPI, role: catalogEdit, takes: aDocString,
		run: editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			return old.WithCRDPatch(c.arg("P"), c.arg("V"), c.arg("NAME"), []byte(c.doc))
		}),
	}, {
		Phrase: string(phrase.Property),
		Help:   "Adds a property to a bundle. The doc string is its value, in YAML or JSON.",
		Example: `Given "app" at "1.1.0" in catalog "main" has property "olm.constraint":
  """
  package: {packageName: db, versionRange: ">=1.0.0"}
  """
When I subscribe to "app"
Then "db" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit, takes: aDocString,
		run: editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			for _, known := range []string{property.TypePackageRequired, property.TypeGVK, property.TypeGVKRequired, property.TypeConstraint, "olm.maxOpenShiftVersion"} {
				if c.arg("TYPE") != known && suggest.IsSlip(c.arg("TYPE"), known) {
					c.warnf("OLM ignores a property %q; did you mean %q?", c.arg("TYPE"), known)
				}
			}
			return old.WithProperty(c.arg("P"), c.arg("V"), c.arg("TYPE"), []byte(c.doc))
		}),
	}, {
		Phrase: string(phrase.NeverReady),
		Help:   "The bundle's Deployment passes its progress deadline. On v0 its CSV fails; on v1 it counts as installed.",
		Example: `Given "db" at "1.0.0" in catalog "main" never becomes ready
When I subscribe to "db"
Then the CSV of "db" at "1.0.0" has phase "Failed" with reason "InstallCheckFailed"`,
		APIs: everyAPI, role: catalogEdit,
		run: editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			return old.WithNeverReady(c.arg("P"), c.arg("V"))
		}),
	}}
}

func deprecate(schema catalogs.Schema) func(*call, *catalogs.Catalog) (*catalogs.Catalog, error) {
	return func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
		deprecation := catalogs.Deprecation{Schema: schema, Name: c.arg("CH"), Message: "deprecated"}
		if message, given := c.optional("M"); given {
			deprecation.Message = message
		}
		if schema == catalogs.SchemaBundle {
			bundle, err := old.Find(c.arg("P"), c.arg("V"))
			if err != nil {
				return nil, err
			}
			deprecation.Name = bundle.Name
		}
		return old.WithDeprecation(c.arg("P"), deprecation)
	}
}
