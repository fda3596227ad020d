package index

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

func catalogOf(t *testing.T, bundles int) Catalog {
	var rows []catalogs.Row
	for i := range bundles {
		rows = append(rows, catalogs.Row{Package: strings.Repeat("p", i+1), Version: "1.0.0", Provides: "example.com/v1/Tool"})
	}
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	return Of(content)
}

func TestTheLimitOnTheCostOfARuleOnOneCatalog(t *testing.T) {
	// A search costs the product of its texts' tenths, here 902,500, and takes no time.
	text := strings.Repeat("x", 9500)
	r, err := parseRequirement(catalogs.Property{Type: opm.TypeConstraint, Value: []byte(`{"cel": {"rule": "'` + text + `'.contains('` + text + `')"}}`)})
	if err != nil {
		t.Fatal(err)
	}
	if match := catalogOf(t, 22).Matches(r); len(match.Entries) != 22 || match.Err != nil {
		t.Errorf("within the limit: %d matches, %.100v", len(match.Entries), match.Err)
	}
	if err := catalogOf(t, 23).Matches(r).Err; !errors.Is(err, ErrLimit) || !strings.HasSuffix(err.Error(), "on one catalog is past the limit of 20000000") {
		t.Errorf("past the limit: %.100v", err)
	}
}

func FuzzRequirement(f *testing.F) {
	f.Add(opm.TypePackageRequired, `{"packageName": "p", "versionRange": "<1.0.0 || || >2.x"}`)
	f.Add(opm.TypeGVKRequired, `{"group": "example.com", "version": "v1", "kind": "Tool"}`)
	f.Add(opm.TypeConstraint, `{"any": {"constraints": [{"gvk": {"group": "example.com", "version": "v1", "kind": "Tool"}}, {"not": {}}]}}`)
	f.Add(opm.TypeConstraint, `{"all": {"constraints": [{"package": {"packageName": "pp", "versionRange": ">0.0.0"}}]}}`)
	f.Add(opm.TypeConstraint, `{"cel": {"rule": "properties.exists(p, semver_compare(p.value.version, '1.0') == 0)"}}`)
	f.Fuzz(func(t *testing.T, propertyType, value string) {
		r, err := parseRequirement(catalogs.Property{Type: propertyType, Value: json.RawMessage(value)})
		if err != nil || r == nil {
			return
		}
		// The search looks only at the packages that can pass, and must miss none.
		c, judge, passing := catalogOf(t, 2), NewJudge(r), 0
		for _, p := range c.content.Packages() {
			if judge.Passes(c.Channels(p.Name)[0].Entries[0].Operator) {
				passing++
			}
		}
		if match := c.Matches(r); match.Err == nil && len(match.Entries) != passing {
			t.Errorf("%d bundles pass, and the search found %d", passing, len(match.Entries))
		}
	})
}
