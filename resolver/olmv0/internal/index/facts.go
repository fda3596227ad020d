package index

import (
	"encoding/json"
	"slices"
	"sync"
	"unique"

	"github.com/blang/semver/v4"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// The property types that the resolver reads and opm has no name for.
const (
	typeLabel         = "olm.label"
	typeDeprecated    = "olm.deprecated"
	typeLabelRequired = "olm.label.required"
)

// GVK is an API. Its fields are in the order in which OLM writes them.
type GVK struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// API is a GVK that is cheap to compare and to hash.
type API = unique.Handle[GVK]

type packageValue struct {
	PackageName string `json:"packageName"`
	Version     string `json:"version"`
}

type labelValue struct {
	Label string `json:"label"`
}

// Facts is what a list of properties says. Like upstream, it ignores a package, API or label that does not decode.
type Facts struct {
	// Packages and APIs have an item for each property, repeats included.
	Packages   []string
	APIs       []API
	Deprecated bool
	// RepeatsAPI says that an API is listed twice, which makes the bundle clash with itself.
	RepeatsAPI bool

	versions []semver.Version
	labels   []string
	// listed are the properties as written, and fromCatalog says that a registry serves them.
	listed      []catalogs.Property
	fromCatalog bool

	parse          sync.Once
	requirements   []*Requirement
	requirementErr error
}

// apiReader saves decoding the same text for each version of a package.
type apiReader map[string]API

func (r apiReader) read(value json.RawMessage) (API, bool) {
	api, known := r[string(value)]
	if !known {
		var gvk GVK
		if json.Unmarshal(value, &gvk) != nil {
			return api, false
		}
		api = unique.Make(gvk)
		r[string(value)] = api
	}
	return api, true
}

func readFacts(properties []catalogs.Property, apis apiReader) *Facts {
	f := &Facts{listed: properties}
	for _, p := range properties {
		switch p.Type {
		case opm.TypeGVK:
			if api, ok := apis.read(p.Value); ok {
				f.RepeatsAPI = f.RepeatsAPI || slices.Contains(f.APIs, api)
				f.APIs = append(f.APIs, api)
			}
		case opm.TypePackage:
			f.readPackage(p.Value)
		case typeLabel:
			var v labelValue
			if json.Unmarshal(p.Value, &v) == nil {
				f.labels = append(f.labels, v.Label)
			}
		case typeDeprecated:
			f.Deprecated = true
		}
	}
	return f
}

func (f *Facts) readPackage(value json.RawMessage) {
	var v packageValue
	if json.Unmarshal(value, &v) != nil {
		return
	}
	f.Packages = append(f.Packages, v.PackageName)
	if version, err := semver.Parse(v.Version); err == nil {
		f.versions = append(f.versions, version)
	}
}

// Requirements returns the requirements in upstream's order, repeats included, or the fault in the first bad one.
// Upstream: pkg/controller/registry/resolver/resolver.go, convertDependencyProperties.
func (f *Facts) Requirements() ([]*Requirement, error) {
	f.parse.Do(func() {
		var echoes []*Requirement
		for _, p := range f.listed {
			r, err := parseRequirement(p)
			if err != nil {
				f.requirements, f.requirementErr = nil, err
				return
			}
			if r != nil {
				f.requirements = append(f.requirements, r)
			}
			if f.fromCatalog && (p.Type == opm.TypeGVKRequired || p.Type == opm.TypePackageRequired) {
				echoes = append(echoes, r)
			}
		}
		f.requirements = append(f.requirements, echoes...)
	})
	return f.requirements, f.requirementErr
}

// properties returns the list as the resolver holds it. A registry serves required APIs and packages a second time,
// as dependencies, and the resolver appends those.
// Upstream: pkg/controller/registry/resolver/source_registry.go, legacyDependenciesToProperties.
// Upstream: operator-registry pkg/api/model_to_api.go, convertModelPropertiesToAPIDependencies.
func (f *Facts) properties() []catalogs.Property {
	all := slices.Clip(f.listed)
	for _, p := range f.listed {
		switch {
		case !f.fromCatalog:
		case p.Type == opm.TypeGVKRequired:
			all = append(all, rewritten[GVK](p))
		case p.Type == opm.TypePackageRequired:
			all = append(all, rewritten[opm.PackageRequired](p))
		}
	}
	return all
}

func rewritten[V any](p catalogs.Property) catalogs.Property {
	var value V
	if json.Unmarshal(p.Value, &value) != nil {
		return p
	}
	return newProperty(p.Type, value)
}

// newProperty takes a struct of strings, which always encodes.
func newProperty[V any](propertyType string, value V) catalogs.Property {
	encoded, _ := json.Marshal(value)
	return catalogs.Property{Type: propertyType, Value: encoded}
}
