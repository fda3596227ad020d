// Package maxversion reads olm.maxOpenShiftVersion, by which a bundle holds back the upgrade of a cluster.
package maxversion

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// Annotation is on an extension whose bundle has olm.maxOpenShiftVersion. It holds that property's values,
// as a JSON list. Back ends add it, since OLM v1 keeps them only inside its Helm release.
const Annotation = "olmspec.dev/max-openshift-version"

// Limited is a bundle on a cluster that has olm.maxOpenShiftVersion.
type Limited struct {
	cluster.Bundle
	Limit platform.Limit
	// Fault is why OLM cannot read the property, which holds the cluster back on every release.
	Fault error
}

// Holds reports whether the bundle keeps an OpenShift cluster from its next minor version.
func (l Limited) Holds(p platform.Platform) bool { return l.Fault != nil || l.Limit.Holds(p) }

func (l Limited) String() string {
	if l.Fault != nil {
		return fmt.Sprintf("%s has invalid %s properties: %v", l.Name, platform.LimitProperty, l.Fault)
	}
	return fmt.Sprintf("%s has %s %s", l.Name, platform.LimitProperty, l.Limit)
}

// Blockers lists the bundles, in any namespace, that keep the cluster from its next minor version. On plain
// Kubernetes nothing does.
func Blockers(ctx context.Context, c cluster.Cluster, api cluster.API, p platform.Platform) ([]Limited, error) {
	if !p.IsOpenShift() || (api == cluster.V1 && !p.HasOLMv1()) {
		return nil, nil
	}
	objects, err := c.List(ctx, api.InstallKind(), "")
	var blockers []Limited
	for _, obj := range objects {
		if limited, ok := Of(obj); ok && limited.Holds(p) {
			blockers = append(blockers, limited)
		}
	}
	return blockers, err
}

// Notes says, a clause each, which bundles among the objects block an upgrade of p. If p is not named, it
// says how far each lets OpenShift go.
func Notes(objects []object.Object, p platform.Platform) []string {
	var notes []string
	for _, obj := range objects {
		switch limited, ok := Of(obj); {
		case !ok:
		case p.IsOpenShift() && limited.Holds(p):
			notes = append(notes, fmt.Sprintf("%s, so it blocks the upgrade from %s", limited, p.Title()))
		case !p.Named() && limited.Fault != nil:
			notes = append(notes, fmt.Sprintf("%s, so it blocks every upgrade of OpenShift to another minor version", limited))
		case !p.Named():
			notes = append(notes, fmt.Sprintf("%s, so it blocks an upgrade of OpenShift beyond that", limited))
		}
	}
	return notes
}

// Of reads olm.maxOpenShiftVersion from a CSV in any phase, or from an extension that has a bundle installed.
//
// Upstream: openshift/operator-framework-olm, pkg/controller/operators/openshift/helpers.go, incompatibleOperators;
// openshift/cluster-olm-operator, pkg/controller/incompatible_operator_controller.go, checkIncompatibility.
func Of(obj object.Object) (limited Limited, found bool) {
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		if text, ok := obj.Annotations[object.PropertiesAnnotation]; ok && !obj.IsCopied() {
			var declared struct{ Properties []catalogs.Property }
			if limited.Bundle, limited.Fault = cluster.BundleOf(obj), json.Unmarshal([]byte(text), &declared); limited.Fault == nil {
				limited.Limit, limited.Fault = platform.LimitOnV0(limitValues(declared.Properties))
			}
		}
	case *ocv1.ClusterExtension:
		if bundle, installed := cluster.InstalledBy(obj); installed && obj.Annotations[Annotation] != "" {
			var values []json.RawMessage
			if limited.Bundle, limited.Fault = bundle, json.Unmarshal([]byte(obj.Annotations[Annotation]), &values); limited.Fault == nil {
				limited.Limit, limited.Fault = platform.LimitOnV1(values)
			}
		}
	}
	return limited, limited.Fault != nil || limited.Limit.IsSet()
}

// InCatalog is Of for the CSV that OLM v0 would make from a bundle.
func InCatalog(bundle *catalogs.Bundle) (limited Limited, found bool) {
	limited.Bundle = cluster.Bundle{Package: bundle.Package, Version: bundle.Version, Name: bundle.Name}
	limited.Limit, limited.Fault = platform.LimitOnV0(limitValues(bundle.Properties))
	return limited, limited.Fault != nil || limited.Limit.IsSet()
}

// AnnotationFor gives the Annotation for a bundle, or nothing. OLM v1 reads the bundle's image and not
// the catalog, so the CSV's own olm.properties come first. The catalog's stand for the image's properties.yaml.
func AnnotationFor(bundle *catalogs.Bundle) string {
	var values []json.RawMessage
	if content, err := bundle.Manifests(); err == nil {
		var own []catalogs.Property
		if text, ok := content.CSV.Annotations["olm.properties"]; ok && json.Unmarshal([]byte(text), &own) == nil {
			values = limitValues(own)
		}
	}
	if values == nil {
		values = limitValues(bundle.Properties)
	}
	if values == nil {
		return ""
	}
	text, _ := json.Marshal(values) // Each was read as JSON.
	return string(text)
}

func limitValues(properties []catalogs.Property) []json.RawMessage {
	var values []json.RawMessage
	for _, property := range properties {
		if property.Type == platform.LimitProperty {
			values = append(values, property.Value)
		}
	}
	return values
}
