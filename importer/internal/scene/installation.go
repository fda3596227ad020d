package scene

import (
	"context"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator"
)

// globalNamespace works out where OLM v0 finds global catalogs. A Subscription's catalogHealth lists those of its
// own namespace and of that one. Failing that, it is OpenShift's if the dump mentions it, or else upstream's.
func globalNamespace(d *dump.Dump) string {
	const openShift, upstream = "openshift-marketplace", "olm"
	var mentioned []string
	for _, sub := range object.Those[*v1alpha1.Subscription](d.Objects) {
		for _, health := range sub.Status.CatalogHealth {
			if ref := health.CatalogSourceRef; ref != nil && ref.Namespace != sub.Namespace {
				return ref.Namespace
			}
		}
		mentioned = append(mentioned, sub.Spec.CatalogSourceNamespace)
	}
	for _, catalog := range object.Those[*v1alpha1.CatalogSource](d.Objects) {
		mentioned = append(mentioned, catalog.Namespace)
	}
	if slices.Contains(mentioned, openShift) {
		return openShift
	}
	return upstream
}

// olmVersion is the one on the CSV of OLM v0's own package server, or empty.
func olmVersion(d *dump.Dump) string {
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](d.Objects) {
		if version, labelled := csv.Labels["olm.version"]; csv.Name == "packageserver" && labelled {
			return strings.TrimPrefix(version, "v")
		} else if csv.Name == "packageserver" {
			return csv.Spec.Version.String()
		}
	}
	return ""
}

func modelledVersion(api cluster.API) string {
	version, _ := simulator.Backend{}.OLMVersion(context.Background(), api) // The simulator always knows.
	return version
}

// Model names the release that the simulator models for the scene.
func (s *Scene) Model() string {
	name := "OLM "
	if s.API == cluster.V1 {
		name = "operator-controller "
	}
	if s.Platform.Named() {
		return name + modelledVersion(s.API) + " on " + s.Platform.Title()
	}
	return name + modelledVersion(s.API)
}
