package audit

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	kiln := catalogOf(t, "kiln 1.0.0")
	switching := catalogOf(t, "ant 1.0.0 channel=s1,renamed", "bee 1.0.0 channel=s1,stable", "cat 1.0.0", "dog 1.0.0 channel=other")
	for want, options := range map[string]Options{
		`the switch "s1:stable" was not checked for ant, where there is no channel "stable"`: {Catalogs: only(switching, nil), Switches: rows{"s1:stable"}},
		`the switch "s1:stable" was not checked for cat, where there is no channel "s1"`:     {Catalogs: only(switching, nil), Switches: rows{"s1:stable"}},
		"matches no selected package": {Catalogs: only(switching, nil), Switches: rows{"s1:stable"}, Packages: rows{"dog"}},
		`catalogs "old" and "new" hold the same package, clay`: {Packages: rows{"kiln"}, Catalogs: []Catalog{
			{Name: "old", Content: catalogOf(t, "clay 1.0.0")}, {Name: "new", Content: catalogOf(t, "kiln 1.0.0 requires=clay", "clay 2.0.0")},
		}},
		"v4.20/catalog and v4.21/catalog differ only in a version": {Catalogs: []Catalog{
			{Name: "old", Place: "v4.20/catalog", Content: catalogOf(t, "clay 1.0.0")},
			{Name: "new", Place: "v4.21/catalog", Content: catalogOf(t, "kiln 1.0.0 requires=clay")},
		}},
		"packages that were not selected: clay":        {Catalogs: only(catalogOf(t, "kiln 1.0.0", "clay 1.0.0", "clay 2.0.0"), nil), Packages: rows{"kiln"}},
		"would not serve the previous catalog":         {Catalogs: only(catalogOf(t, "kiln 2.0.0 replaces=1.0.0"), catalogOf(t, "kiln 1.0.0", "kiln 2.0.0"))},
		"is its own previous catalog":                  {Catalogs: only(kiln, kiln)},
		`catalog "empty" has no package`:               {Catalogs: append(only(kiln, nil), Catalog{Name: "empty", Content: kiln.Only()})},
		"no swap or switch was checked from kiln.v0.9": {Catalogs: only(kiln, catalogOf(t, "kiln 0.9.0 requires=clay"))},
		`the previous catalog of "main" lacks kiln`:    {Catalogs: only(kiln, catalogOf(t, "clay 1.0.0")), Packages: rows{"kiln"}},
	} {
		report := run(t, options)
		expectText(t, written(t, report, "text"), want)
		if options.Strict = true; report.Failed() || !run(t, options).Failed() {
			t.Errorf("%q must fail a strict audit, and no other", want)
		}
	}
}

func TestASoundAuditHasNoWarningAndSaysWhatItJudged(t *testing.T) {
	now := catalogOf(t, "kiln 1.0.0 channel=s1,stable", "kiln 2.0.0 replaces=1.0.0", "clay 1.0.0")
	report := run(t, Options{Catalogs: only(now, catalogOf(t, "kiln 1.0.0")), Switches: rows{"*:stable"}, Strict: true})
	if text := written(t, report, "text"); report.Failed() || !strings.HasSuffix(text, "; judged resolution alone\n") {
		t.Error(text)
	}
}

func TestAnEmptyPreviousCatalogIsRefused(t *testing.T) {
	kiln := catalogOf(t, "kiln 1.0.0")
	_, err := Run(t.Context(), Options{Catalogs: only(kiln, kiln.Only())})
	expectText(t, fmt.Sprint(err), `the previous catalog of "main" is empty`)
}
