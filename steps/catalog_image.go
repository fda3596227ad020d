package steps

func catalogImageSteps() []Step {
	return []Step{{
		Phrase: `a catalog "C" from image "REF"`,
		Help:   "A file-based catalog image, pulled with your Docker credentials.",
		Example: `Given a catalog "extra" from image "registry.example.com/wiki-catalog:v1"
When I subscribe to "wiki"
Then "wiki" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit, run: newCatalog(fromPlace),
	}}
}
