package conformance

import (
	"encoding/json"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// reach knows which packages can matter to which. Upstream gets only those, because its time grows with the whole
// catalog. Ours always gets the whole catalog.
type reach map[string][]string

func newReach(t *testing.T, contents ...*catalogs.Catalog) reach {
	// A package leads to names of packages, APIs and bundles, and those lead to the packages that have them.
	r := reach{}
	for _, content := range contents {
		for _, p := range content.Packages() {
			for _, bundle := range p.Bundles {
				r.link(p.Name, "bundle "+bundle.Name)
				r.link("bundle "+bundle.Name, p.Name)
				for _, bundleProperty := range bundle.Properties {
					r.read(t, content, p.Name, bundleProperty)
				}
			}
		}
	}
	return r
}

func (r reach) link(from, to string) {
	if known := r[from]; len(known) == 0 || known[len(known)-1] != to {
		r[from] = append(known, to)
	}
}

func (r reach) read(t *testing.T, content *catalogs.Catalog, pkg string, p catalogs.Property) {
	var value struct{ Group, Version, Kind, PackageName string }
	switch p.Type {
	case property.TypeGVK, property.TypeGVKRequired, property.TypePackageRequired:
		if err := json.Unmarshal(p.Value, &value); err != nil {
			t.Fatal(err)
		}
	}
	switch api := value.Group + "/" + value.Version + "/" + value.Kind; p.Type {
	case property.TypeGVK:
		r.link(api, pkg)
	case property.TypeGVKRequired:
		r.link(pkg, api)
	case property.TypePackageRequired:
		r.link(pkg, value.PackageName)
	case property.TypeConstraint, "olm.label.required":
		for _, other := range content.Packages() {
			r.link(pkg, other.Name)
		}
	}
}

func (r reach) from(pkg string) func(string) bool {
	reached := map[string]bool{pkg: true}
	for queue := []string{pkg}; len(queue) > 0; queue = queue[1:] {
		for _, next := range r[queue[0]] {
			if !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	return func(pkg string) bool { return reached[pkg] }
}
