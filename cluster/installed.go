package cluster

import (
	"encoding/json"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
)

// OLM forgets where a bundle came from, so back ends add these annotations to the objects that they return.
const (
	// CatalogAnnotation is on a CSV, and on an extension or BundleDeployment that has something installed.
	CatalogAnnotation = "olmspec.dev/catalog"
	// PackageAnnotation is on a CSV or BundleDeployment.
	PackageAnnotation = "olmspec.dev/package"
	// BundleAnnotation and VersionAnnotation are on a BundleDeployment.
	BundleAnnotation  = "olmspec.dev/bundle"
	VersionAnnotation = "olmspec.dev/version"
)

// Bundle is a bundle on a cluster.
type Bundle struct {
	Package, Version, Name, Catalog string
	// Place is the CSV's namespace, or the name of the extension or BundleDeployment.
	Place string
}

// InstalledBy returns the bundle that obj says is installed, if it says so.
func InstalledBy(obj object.Object) (Bundle, bool) {
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		phase := obj.Status.Phase
		if obj.IsCopied() || (phase != v1alpha1.CSVPhaseSucceeded && phase != v1alpha1.CSVPhaseReplacing) {
			return Bundle{}, false
		}
		return BundleOf(obj), true
	case *ocv1.ClusterExtension:
		if obj.Status.Install == nil || obj.Spec.Source.Catalog == nil {
			return Bundle{}, false
		}
		return Bundle{
			Package: obj.Spec.Source.Catalog.PackageName,
			Version: obj.Status.Install.Bundle.Version,
			Name:    obj.Status.Install.Bundle.Name,
			Catalog: obj.Annotations[CatalogAnnotation],
			Place:   obj.Name,
		}, true
	case *operator2023.BundleDeployment:
		return Bundle{
			Package: obj.Annotations[PackageAnnotation],
			Version: obj.Annotations[VersionAnnotation],
			Name:    obj.Annotations[BundleAnnotation],
			Catalog: obj.Annotations[CatalogAnnotation],
			Place:   obj.Name,
		}, meta.IsStatusConditionTrue(obj.Status.Conditions, "Installed")
	default:
		return Bundle{}, false
	}
}

// BundleOf returns the bundle of a CSV in any phase.
func BundleOf(csv *v1alpha1.ClusterServiceVersion) Bundle {
	bundle := Bundle{
		Package: csv.Annotations[PackageAnnotation],
		Version: csv.Spec.Version.String(),
		Name:    csv.Name,
		Catalog: csv.Annotations[CatalogAnnotation],
		Place:   csv.Namespace,
	}
	if bundle.Package != "" {
		return bundle
	}
	// The CSV was applied by hand.
	var declared bool
	if bundle.Package, _, declared = DeclaredPackage(csv.Annotations[object.PropertiesAnnotation]); !declared {
		bundle.Package = packageInName(csv.Name, bundle.Version)
	}
	return bundle
}

// DeclaredPackage reads the olm.package property from a list as OLM writes it on CSVs and in plans.
func DeclaredPackage(properties string) (name, version string, found bool) {
	var declared struct {
		Properties []catalogs.Property
	}
	if json.Unmarshal([]byte(properties), &declared) != nil {
		return "", "", false
	}
	for _, property := range declared.Properties {
		var value struct{ PackageName, Version string }
		if property.Type == "olm.package" && json.Unmarshal(property.Value, &value) == nil {
			return value.PackageName, value.Version, true
		}
	}
	return "", "", false
}

// packageInName reads the conventional CSV name, <package>.v<version>.
func packageInName(name, version string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".v"+version), "."+version)
}
