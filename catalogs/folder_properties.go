package catalogs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/platform"
)

// bundleSummary is what opm reads of a bundle's manifests to make its properties and edges.
type bundleSummary struct {
	notes *notebook
	csv   *csvSummary
	// origin is the CSV's.
	origin origin
	// defined are the APIs of the bundle's CRDs.
	defined   []apiSummary
	manifests []manifest
}

type csvSummary struct {
	Metadata struct {
		Name                string
		Annotations, Labels map[string]documents.Raw
	}
	Spec struct {
		Version, Replaces                                string
		Release                                          documents.Raw
		Skips                                            []string
		CustomResourceDefinitions, APIServiceDefinitions struct{ Owned, Required []apiSummary }
		RelatedImages                                    []imageUser
		Install                                          struct {
			Spec struct{ Deployments []deploymentSummary }
		}
	}
}

type deploymentSummary struct {
	Spec struct {
		Template struct {
			Spec struct{ InitContainers, Containers []imageUser }
		}
	}
}

type imageUser struct{ Image string }

// annotation is empty unless the key is spelt exactly so, and has text.
func (csv *csvSummary) annotation(key string) (text string) {
	_ = documents.Unmarshal(csv.Metadata.Annotations[key], &text) // checkCSV reports a wrong type.
	return text
}

type crdSummary struct {
	Spec struct {
		Group, Version string
		Names          struct{ Kind, Plural string }
		Versions       []crdVersion
	}
}

type crdVersion struct {
	Name   string
	Schema documents.Raw
}

// apiSummary describes an API service, or a CRD, which has its group only in its name.
type apiSummary struct{ Name, Group, Version, Kind string }

func (api apiSummary) gvk() gvkValue {
	return gvkValue{Group: cmp.Or(api.Group, groupOfCRD(api.Name)), Kind: api.Kind, Version: api.Version}
}

func (s *bundleSummary) add(d documents.Document, at origin) error {
	// A raw value is passed over much faster than an unknown key, and a CRD's schemas are most of a bundle.
	var header struct {
		Kind string
		Spec documents.Raw
	}
	if err := d.Decode(&header); err != nil {
		return err
	}
	switch header.Kind {
	case "":
		return at.fault(errors.New(`this manifest has no "kind"`))
	case v1alpha1.ClusterServiceVersionKind:
		if s.csv != nil {
			return at.fault(fmt.Errorf("a bundle has one CSV, and %s is one already", s.origin.file))
		}
		s.csv, s.origin = new(csvSummary), at
		if err := d.Decode(s.csv); err != nil {
			return err
		}
		return s.notes.checkCSV(d, s.csv, at)
	case kindCRD:
		var crd crdSummary
		if err := d.Decode(&crd); err != nil {
			return err
		}
		spec := crd.Spec
		for _, version := range append(spec.Versions, crdVersion{Name: spec.Version}) {
			if version.Name != "" {
				s.defined = append(s.defined, apiSummary{Name: spec.Names.Plural + "." + spec.Group, Version: version.Name, Kind: spec.Names.Kind})
			}
		}
	}
	return nil
}

// properties adds what the manifests imply to the stated ones, in the order of `opm render`.
// Upstream: operator-registry/pkg/registry/parse.go, derivedProperties; pkg/registry/bundle.go, AllProvidedAPIsInBundle.
func (s *bundleSummary) properties(pkg string, stated []Property) ([]Property, error) {
	spec := s.csv.Spec
	for _, owned := range spec.CustomResourceDefinitions.Owned {
		if !slices.Contains(s.defined, apiSummary{Name: owned.Name, Version: owned.Version, Kind: owned.Kind}) {
			return nil, fmt.Errorf("the CSV owns %s with version %q and kind %q, but the bundle has no such CRD", owned.Name, owned.Version, owned.Kind)
		}
	}
	var annotated []rawProperty
	if text := s.csv.annotation("olm.properties"); text != "" {
		if err := documents.Unmarshal([]byte(text), &annotated); err != nil {
			return nil, fmt.Errorf("the annotation olm.properties: %w", err)
		}
	}
	statesLimit := slices.ContainsFunc(stated, func(p Property) bool { return p.Type == platform.LimitProperty })
	for _, property := range annotated {
		var self packageValue
		if property.Type == opm.TypePackage && (documents.Unmarshal(property.Value, &self) != nil || self.PackageName != pkg || self.Version != spec.Version) {
			s.notes.passOver(s.origin, "passed over: olm.properties gives another package or version, which opm would take for the bundle's")
		}
		if property.Type == platform.LimitProperty && statesLimit {
			s.notes.passOver(s.origin, "%s is in metadata/ too; OLM v1 joins the two, which blocks every upgrade of OpenShift and is not modelled", property.Type)
		}
		stated = append(stated, canonicalProperty(property.Type, property.Value))
	}
	properties := slices.DeleteFunc(stated, func(p Property) bool { return p.Type == opm.TypePackage })
	self := packageValue{PackageName: pkg, Version: spec.Version}
	if spec.Release.Kind() != 'n' {
		self.Release = strings.Trim(string(spec.Release), `"`)
	}
	properties = append(properties, newProperty(opm.TypePackage, self))
	for _, api := range slices.Concat(s.defined, spec.APIServiceDefinitions.Owned) {
		properties = append(properties, newProperty(opm.TypeGVK, api.gvk()))
	}
	for _, api := range spec.CustomResourceDefinitions.Required {
		if !strings.Contains(api.Name, ".") {
			return nil, fmt.Errorf("couldn't parse plural.group from crd name: %s", api.Name)
		}
	}
	for _, api := range slices.Concat(spec.CustomResourceDefinitions.Required, spec.APIServiceDefinitions.Required) {
		properties = append(properties, newProperty(opm.TypeGVKRequired, api.gvk()))
	}
	slices.SortFunc(properties, func(a, b Property) int { return cmp.Or(cmp.Compare(a.Type, b.Type), bytes.Compare(a.Value, b.Value)) })
	return slices.CompactFunc(properties, sameProperty), nil
}

func requirementsOf(dependencies []rawProperty, at origin) (requirements []Property, err error) {
	for i, dependency := range dependencies {
		requirement, err := requirementOf(dependency)
		if err != nil {
			return nil, at.fault(fmt.Errorf("dependency %d, of type %q: %w", i+1, dependency.Type, err))
		}
		requirements = append(requirements, requirement)
	}
	return requirements, nil
}

// requirementOf turns an item of dependencies.yaml into the property that the resolver reads.
// Upstream: operator-registry/pkg/registry/registry_to_model.go, ObjectsAndPropertiesFromBundle.
func requirementOf(dependency rawProperty) (Property, error) {
	if len(dependency.Value) == 0 {
		return Property{}, errors.New(`it has no "value"`)
	}
	switch dependency.Type {
	case opm.TypeGVK:
		var api gvkValue
		err := documents.Unmarshal(dependency.Value, &api)
		return newProperty(opm.TypeGVKRequired, api), err
	case opm.TypePackage:
		var wanted packageValue
		err := documents.Unmarshal(dependency.Value, &wanted)
		if err == nil && (wanted.PackageName == "" || wanted.Version == "") {
			err = errors.New(`it needs a "packageName" and a "version"`)
		}
		return newProperty(opm.TypePackageRequired, packageRequiredValue{PackageName: wanted.PackageName, VersionRange: wanted.Version}), err
	case "olm.label":
		return canonicalProperty("olm.label.required", dependency.Value), nil
	}
	return canonicalProperty(dependency.Type, dependency.Value), nil
}
