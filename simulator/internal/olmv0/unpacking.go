package olmv0

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/variant"
	resolver "github.com/olmspec/olmspec/resolver/olmv0"
)

var errUnknownStrategy = errors.New("unrecognized install strategy")

// bundleImage names the Job that unpacks an image, which outlives the plan.
type bundleImage struct {
	catalog types.NamespacedName
	image   string
}

// unpackedBundle is a chosen bundle with its content.
type unpackedBundle struct {
	resolver.Install
	manifests *catalogs.Manifests
	// csv is the manifest as OLM will create it.
	csv *serviceVersion
	// fault is why the bundle cannot be turned into steps.
	fault error
}

func (b *unpackedBundle) inline() bool { return b.Bundle.Image == "" }

func (o *OLM) unpack(namespace string, installs []resolver.Install) ([]*unpackedBundle, error) {
	bundles := make([]*unpackedBundle, len(installs))
	for i, install := range installs {
		manifests, err := install.Bundle.Manifests()
		if err != nil {
			return nil, fmt.Errorf("catalog %q: %w", install.Catalog.Name, err)
		}
		csv := object.ShallowCopy(manifests.CSV)
		csv.Namespace, csv.Spec.Replaces, csv.Status = namespace, install.Replaces, v1alpha1.ClusterServiceVersionStatus{}
		csv.Annotations = labels.Merge(csv.Annotations, labels.Set{
			resolver.PropertiesAnnotation: install.Properties,
			cluster.CatalogAnnotation:     install.Catalog.Name,
			cluster.PackageAnnotation:     install.Bundle.Package,
		})
		fault := o.checkType(csv)
		if fault == nil && !hasKnownStrategy(csv) {
			fault = errUnknownStrategy
		}
		bundles[i] = &unpackedBundle{Install: install, manifests: manifests, csv: csv, fault: fault}
	}
	return bundles, nil
}

// checkType refuses a CSV without an apiVersion or kind. Under some variants it fills them in instead.
//
// Upstream: pkg/controller/registry/resolver/steps.go, V1alpha1CSVFromBundle.
func (o *OLM) checkType(csv *serviceVersion) error {
	unchecked := o.Variants.Has(variant.UncheckedCSVAPIVersion)
	if unchecked && csv.GroupVersionKind().Empty() {
		csv.SetGroupVersionKind(object.ClusterServiceVersion.GroupVersionKind)
	}
	if o.Variants.Has(variant.InferCSVAPIVersion) {
		csv.APIVersion = cmp.Or(csv.APIVersion, v1alpha1.ClusterServiceVersionAPIVersion)
	}
	switch {
	case unchecked:
		return nil
	case csv.APIVersion == "":
		return fmt.Errorf("bundle CSV %s missing APIVersion", csv.Name)
	case csv.Kind == "":
		return fmt.Errorf("bundle CSV %s missing Kind", csv.Name)
	default:
		return nil
	}
}

// reportUnpacking sets the conditions that unpacking leads to, and reports whether they end the pass.
//
// Upstream: pkg/controller/operators/catalog/operator.go, unpackBundles.
func (o *OLM) reportUnpacking(bundles []*unpackedBundle, drafts []draft) (stopped bool) {
	for _, bundle := range bundles {
		if bundle.inline() && bundle.fault != nil {
			raiseOnAll(drafts, v1alpha1.SubscriptionResolutionFailed, errorPreventedResolution, "failed to turn bundle into steps: "+bundle.fault.Error())
			return true
		}
	}
	var failure *jobFailure
	for _, bundle := range bundles {
		if failed := o.failureOfJob(bundle); failed != nil {
			failure = cmp.Or(failure, failed)
		} else if !o.Variants.Has(variant.PlanFailsOnCSVAPIVersion) { // In those releases the plan unpacked, and reported a fault itself.
			o.reportUnpacked(bundle, drafts)
			stopped = stopped || bundle.fault != nil
		}
	}
	if failure != nil && !stopped {
		o.reportJobFailure(failure, drafts)
	}
	return stopped || failure != nil
}

const unpackingInProgress = "UnpackingInProgress"

func (o *OLM) reportUnpacked(bundle *unpackedBundle, drafts []draft) {
	if job := (bundleImage{bundle.Catalog, bundle.Bundle.Image}); !bundle.inline() && !o.unpacked.Has(job) {
		o.unpacked.Insert(job)
		raiseOnAll(drafts, v1alpha1.SubscriptionBundleUnpacking, unpackingInProgress, "")
	}
	// Upstream only logs an unknown strategy.
	if bundle.fault != nil && !errors.Is(bundle.fault, errUnknownStrategy) {
		raiseOnAll(drafts, v1alpha1.SubscriptionBundleUnpackFailed, "ErrorPreventedUnpacking", bundle.fault.Error())
	}
}
