package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/memo"
)

var annotations = memo.Memo[string, *Facts]{Limit: 1024}

// FromAnnotation reads an installed CSV whose properties are all in the given annotation.
// Upstream: pkg/controller/registry/resolver/projection/properties.go, PropertyListFromPropertiesAnnotation.
func FromAnnotation(csv *v1alpha1.ClusterServiceVersion, annotation string) (*Entry, error) {
	if err := checkCRDNames(csv); err != nil {
		return nil, err
	}
	facts, err := annotations.Get(annotation, func() (*Facts, error) {
		var value annotationValue
		if err := json.Unmarshal([]byte(annotation), &value); err != nil {
			return nil, err
		}
		return readFacts(value.Properties, apiReader{}), nil
	})
	if err != nil {
		return nil, fmt.Errorf("failed to retrieve properties of csv %q: failed to unmarshal properties annotation: %w", csv.Name, err)
	}
	return installed(csv, facts), nil
}

// FromSpec reads an installed CSV by the APIs that it owns and requires. Its package is empty if unknown.
// Upstream: pkg/controller/registry/resolver/source_csvs.go, newEntryFromV1Alpha1CSV.
func FromSpec(csv *v1alpha1.ClusterServiceVersion, pkg string) (*Entry, error) {
	if err := checkCRDNames(csv); err != nil {
		return nil, err
	}
	crds, services := csv.Spec.CustomResourceDefinitions, csv.Spec.APIServiceDefinitions
	properties := append(apiProperties(opm.TypeGVK, crds.Owned, services.Owned),
		apiProperties(opm.TypeGVKRequired, crds.Required, services.Required)...)
	if pkg != "" {
		identity := packageValue{PackageName: pkg}
		if !csv.Spec.Version.Equals(semver.Version{}) {
			identity.Version = csv.Spec.Version.String()
		}
		properties = append(properties, newProperty(opm.TypePackage, identity))
	}
	return installed(csv, readFacts(properties, apiReader{})), nil
}

func installed(csv *v1alpha1.ClusterServiceVersion, facts *Facts) *Entry {
	o := &Operator{Facts: facts, Name: csv.Name, Version: &csv.Spec.Version.Version}
	if len(facts.Packages) > 0 {
		o.Package = facts.Packages[len(facts.Packages)-1]
	}
	return &Entry{Operator: o}
}

func checkCRDNames(csv *v1alpha1.ClusterServiceVersion) error {
	crds := csv.Spec.CustomResourceDefinitions
	for _, list := range [][]v1alpha1.CRDDescription{crds.Owned, crds.Required} {
		for i := range list {
			if !strings.Contains(list[i].Name, ".") {
				return fmt.Errorf("error parsing crd name: %s", list[i].Name)
			}
		}
	}
	return nil
}

func apiProperties(propertyType string, crds []v1alpha1.CRDDescription, services []v1alpha1.APIServiceDescription) []catalogs.Property {
	type resource struct {
		GVK
		plural string
	}
	distinct := map[resource]bool{}
	for _, crd := range crds {
		plural, group, _ := strings.Cut(crd.Name, ".")
		distinct[resource{GVK{Group: group, Version: crd.Version, Kind: crd.Kind}, plural}] = true
	}
	for _, service := range services {
		distinct[resource{GVK{Group: service.Group, Version: service.Version, Kind: service.Kind}, service.Name}] = true
	}
	var properties []catalogs.Property
	for r := range distinct {
		properties = append(properties, newProperty(propertyType, r.GVK))
	}
	slices.SortFunc(properties, func(a, b catalogs.Property) int { return bytes.Compare(a.Value, b.Value) })
	return properties
}
