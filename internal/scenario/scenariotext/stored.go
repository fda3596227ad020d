package scenariotext

import (
	"encoding/json"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// dropsStoredVersion reports whether one bundle lacks the version of a kind that another would store. A table's CRDs
// are true ones, so OLM would refuse an upgrade between the two, which is no matter of resolution.
func dropsStoredVersion(p *catalogs.Package) bool {
	// served has, for each kind, the versions of each bundle that provides it. The last is stored.
	served := map[property.GVK][][]string{}
	for _, bundle := range p.Bundles {
		own := map[property.GVK][]string{}
		for _, provided := range bundle.Properties {
			var api property.GVK
			if provided.Type == property.TypeGVK && json.Unmarshal(provided.Value, &api) == nil {
				kind := property.GVK{Group: api.Group, Kind: api.Kind}
				own[kind] = append(own[kind], api.Version)
			}
		}
		for kind, versions := range own {
			if !slices.ContainsFunc(served[kind], func(other []string) bool { return slices.Equal(other, versions) }) {
				served[kind] = append(served[kind], versions)
			}
		}
	}
	for _, lists := range served {
		for _, versions := range lists {
			if slices.ContainsFunc(lists, func(other []string) bool { return !slices.Contains(other, versions[len(versions)-1]) }) {
				return true
			}
		}
	}
	return false
}
