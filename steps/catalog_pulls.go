package steps

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
)

func bundlePullSteps() []Step {
	return []Step{{
		Phrase: `"P" at "V" [in catalog "C"] cannot be pulled`,
		Help: "The catalog lists the bundle, and the registry lacks its image. On v0 the Job that unpacks it runs out of time within the step, " +
			"which holds up the whole namespace. On v1 the extension is retried.",
		Example: `Given "db" at "1.0.0" in catalog "main" cannot be pulled
When I subscribe to "db"
Then subscription "db" has condition "BundleUnpackFailed" "True"
And its message contains "DeadlineExceeded"`,
		APIs: todaysAPIs, role: catalogEdit,
		run: onBundleImage(func(source *cluster.Source, bundle string) error {
			source.Unpullable = append(slices.Clip(source.Unpullable), bundle)
			return nil
		}),
	}, {
		Phrase: `"P" at "V" [in catalog "C"] can be pulled again`,
		Help:   "The image is back, and OLM tries again within the step. By itself, v0 takes five minutes to do so.",
		Example: `Given "db" at "1.0.0" in catalog "main" cannot be pulled
And I subscribe to "db"
When "db" at "1.0.0" in catalog "main" can be pulled again
Then "db" is installed at "1.0.0"`,
		APIs: todaysAPIs, role: catalogEdit,
		run: onBundleImage(func(source *cluster.Source, bundle string) error {
			if !slices.Contains(source.Unpullable, bundle) {
				return fmt.Errorf("no earlier step says that %s in catalog %q cannot be pulled", bundle, source.Name)
			}
			source.Unpullable = slices.DeleteFunc(slices.Clone(source.Unpullable), func(name string) bool { return name == bundle })
			return nil
		}),
	}}
}

// onBundleImage hands on the name of the step's bundle, which has to have an image.
func onBundleImage(edit func(source *cluster.Source, bundle string) error) func(*call) error {
	return editSource(func(c *call, source *cluster.Source) error {
		bundle, err := source.Content.Find(c.arg("P"), c.arg("V"))
		if err != nil {
			return err
		} else if bundle.Image == "" {
			return fmt.Errorf("%s has no image to pull: catalog %q holds its manifests", bundle.Name, source.Name)
		}
		return edit(source, bundle.Name)
	})
}
