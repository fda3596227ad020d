package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
)

// servedAPI is a version of a kind. The name of its CRD is known only from true manifests.
type servedAPI struct{ Group, Version, Kind, crd string }

func (a servedAPI) String() string { return a.Group + "/" + a.Version + " " + a.Kind }

// servedBy lists a bundle's APIs. Its properties also name the versions that a CRD has and does not serve.
func servedBy(bundle *catalogs.Bundle, byManifests bool) []servedAPI {
	var apis []servedAPI
	for _, property := range bundle.Properties {
		if api := (servedAPI{}); property.Type == "olm.gvk" && json.Unmarshal(property.Value, &api) == nil && !slices.Contains(apis, api) {
			apis = append(apis, api)
		}
	}
	if !byManifests {
		return apis
	}
	manifests, err := bundle.Manifests()
	if err != nil {
		return apis // Its install says what is wrong.
	}
	for _, crd := range manifests.CRDs {
		apis = slices.DeleteFunc(apis, func(a servedAPI) bool { return a.Group == crd.Spec.Group && a.Kind == crd.Spec.Names.Kind })
		for _, version := range crd.Spec.Versions {
			if version.Served {
				apis = append(apis, servedAPI{crd.Spec.Group, version.Name, crd.Spec.Names.Kind, crd.Name})
			}
		}
	}
	return apis
}

func (c *comparison) apis(channel string, previous, head *catalogs.Bundle) {
	byManifests := previous.HasManifests() && head.HasManifests()
	served := servedBy(head, byManifests)
	var gone []string
	place := c.world.Property(head.Name, "olm.gvk")
	for _, api := range servedBy(previous, byManifests) {
		if slices.ContainsFunc(served, func(other servedAPI) bool { return other.String() == api.String() }) {
			continue
		}
		if gone = append(gone, api.String()); len(gone) > 1 || api.crd == "" {
			continue
		}
		place = c.world.Manifest(head.Name, v1alpha1.ClusterServiceVersionKind, "", "spec", "customresourcedefinitions")
		if slices.ContainsFunc(served, func(other servedAPI) bool { return other.crd == api.crd }) {
			place = c.world.Manifest(head.Name, "CustomResourceDefinition", api.crd, "spec", "versions")
		}
	}
	if len(gone) > 0 {
		c.add(apiRemoved, channel, head, finding{
			sighting: sighting{identity: identity{Fault: strings.Join(gone, ", ")}}, place: place,
			headline: fmt.Sprintf("%s no longer serves %s", head.Version, english.And(gone)),
			why:      []string{fmt.Sprintf("%s did, so its users' manifests, and operators that require the API, may still name it.", previous.Version)},
			advice:   []string{"Go on serving it, marked as deprecated, until its users have moved."},
		})
	}
}
