// Package variant names the departures from today's OLM that the simulator can replay: past bugs and proposals.
package variant

import (
	"slices"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Variant is one named switch.
type Variant string

// The variants of OLM v0.
const (
	ArbitraryCatalogOrder        Variant = "arbitrary-catalog-order"
	RequirerCatalogThenArbitrary Variant = "requirer-catalog-then-arbitrary"
	HiddenSubscribedCSVs         Variant = "hidden-subscribed-csvs"
	UnknownInstalledPackage      Variant = "unknown-installed-package"
	UncheckedCSVAPIVersion       Variant = "unchecked-csv-apiversion"
	PlanFailsOnCSVAPIVersion     Variant = "plan-fails-on-csv-apiversion"
	InferCSVAPIVersion           Variant = "infer-csv-apiversion"
)

// The variants of the extension APIs.
const (
	KeepInstalledVersion          Variant = "keep-installed-version"
	RefuseForeignBundleDeployment Variant = "refuse-foreign-bundledeployment"
)

// All lists every variant.
func All() []Variant {
	return []Variant{
		ArbitraryCatalogOrder, RequirerCatalogThenArbitrary, HiddenSubscribedCSVs, UnknownInstalledPackage,
		UncheckedCSVAPIVersion, PlanFailsOnCSVAPIVersion, InferCSVAPIVersion,
		KeepInstalledVersion, RefuseForeignBundleDeployment,
	}
}

// Parse finds the variant with the given name.
func Parse(name string) (Variant, error) {
	return suggest.Pick("variant", name, All())
}

// Set is the variants in force. The empty set is today's OLM.
type Set []Variant

// Has reports whether v is in force, by name or as part of a wider variant.
func (s Set) Has(v Variant) bool {
	if v == UnknownInstalledPackage && slices.Contains(s, HiddenSubscribedCSVs) {
		return true
	}
	return slices.Contains(s, v)
}
