package steps

import (
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
)

func catalogImageSteps() []Step {
	return []Step{{
		Phrase: `a catalog "C" from image "REF"`,
		Help:   "A file-based catalog image, pulled with your Docker credentials.",
		Example: `Given a catalog "extra" from image "registry.example.com/wiki-catalog:v1"
When I subscribe to "wiki"
Then "wiki" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit,
		check: newCatalog(func(*call) (*catalogs.Catalog, error) { return nil, errUnknownContent }),
		run: newCatalog(func(c *call) (*catalogs.Catalog, error) {
			return c.Library.Fetch(c.arg("REF"), func() (*catalogs.Catalog, error) { return images.Load(c.ctx, c.arg("REF")) })
		}),
	}}
}
