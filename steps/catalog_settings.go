package steps

import (
	"strconv"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func catalogSettingSteps() []Step {
	ranked := []cluster.API{cluster.V0, cluster.V1}
	return []Step{{
		Phrase: string(phrase.Priority),
		Help:   "The higher priority is preferred. The default is 0.",
		Example: `Given catalog "main" has priority -10
Then CatalogSource "main" matches:
  """
  spec: {priority: -10}
  """`,
		APIs: ranked, role: catalogEdit,
		run: editSource(func(c *call, source *cluster.Source) (err error) {
			source.Priority, err = strconv.Atoi(c.arg("NUMBER"))
			return err
		}),
	}, {
		Phrase: string(phrase.Local),
		Help:   "Moves the catalog from the global catalog namespace into the one being worked in.",
		Example: `Given catalog "main" is local to the namespace
When I work in namespace "other"
And I subscribe to "app" from catalog "main"
Then resolution fails with "no operators found from catalog main"`,
		APIs: onlyV0, role: catalogEdit,
		run: editSource(func(c *call, source *cluster.Source) error { source.Namespace = c.namespace; return nil }),
	}, {
		Phrase: string(phrase.Label),
		Help:   "Labels the catalog, for an extension's selector.",
		Example: `Given catalog "main" has label "tier" set to "gold"
And I install extension "app"
When I set the selector of extension "app" to "tier=gold"
Then resolution succeeds`,
		APIs: []cluster.API{cluster.V1, cluster.V0, cluster.April2023, cluster.October2023}, role: catalogEdit,
		run: editSource(func(c *call, source *cluster.Source) error {
			source.Labels = labels.Merge(source.Labels, labels.Set{c.arg("K"): c.arg("VALUE")})
			return nil
		}),
	}, {
		Phrase: string(phrase.Unreachable),
		Help:   "The catalog cannot be read, and OLM has no cached copy of it left.",
		Example: `Given catalog "main" is unreachable
When I subscribe to "app"
Then resolution fails with "error using catalogsource"`,
		APIs: everyAPI, role: catalogEdit, run: setReach(cluster.Unreachable),
	}, {
		Phrase: `catalog "C" fails to refresh`,
		Help:   "New content cannot be pulled, and what was served before still is.",
		Example: `Given I install extension "db"
When catalog "main" fails to refresh
Then ClusterCatalog "main" has condition "Progressing" "True" with reason "Retrying"
And resolution succeeds`,
		APIs: onlyV1, role: catalogEdit, run: setReach(cluster.RefreshFails),
	}, {
		Phrase: string(phrase.ReachableAgain),
		Help:   "Ends an outage, or a failure to refresh.",
		Example: `Given catalog "main" is unreachable
And I subscribe to "app"
When catalog "main" is reachable again
Then "app" is installed at "1.1.0"`,
		APIs: everyAPI, role: catalogEdit, run: setReach(cluster.Reachable),
	}, {
		Phrase: string(phrase.Availability),
		Help:   "Sets the ClusterCatalog's availabilityMode.",
		Example: `Given catalog "main" has availability "Unavailable"
When I install extension "app"
Then resolution fails with "no bundles found"`,
		APIs: onlyV1, role: catalogEdit,
		run: editSource(func(c *call, source *cluster.Source) error {
			source.Unavailable = c.arg("CHOICE") == "Unavailable"
			return nil
		}),
	}}
}

func setReach(reach cluster.Reach) func(*call) error {
	return editSource(func(_ *call, source *cluster.Source) error { source.Reach = reach; return nil })
}
