package olmv0

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// alongsidePrefix starts the annotations that name the CSVs whose plans wrote a CRD.
const alongsidePrefix = "operatorframework.io/installed-alongside-"

// checkCRDUpgrade refuses a CRD that would strand existing data. That cannot be told if either CRD is made up.
//
// Upstream: pkg/controller/operators/catalog/step.go, NewCRDV1Step.
func (o *OLM) checkCRDUpgrade(crd *definition, synthesized bool) error {
	old := store.Get[*definition](o.Store, "", crd.Name)
	if old == nil || synthesized || o.madeUp[old.UID] {
		return nil
	}
	converts := crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
	if err := o.checkCustomResources(old, crd); err != nil && !converts {
		return fmt.Errorf("error validating existing CRs against new CRD's schema for %q: %w", crd.Name, err)
	}
	for _, stored := range old.Status.StoredVersions {
		if kube.VersionOf(crd, stored) == nil {
			return fmt.Errorf("risk of data loss updating %q: new CRD removes version %s that is listed as a stored version on the existing CRD", crd.Name, stored)
		}
	}
	return nil
}

// Upstream: pkg/controller/operators/catalog/operator.go, validateExistingCRs.
func (o *OLM) checkCustomResources(old, crd *definition) error {
	for _, obj := range o.Store.List(object.Defined(old), "") {
		resource, ok := object.ShallowCopy(obj).(*unstructured.Unstructured)
		if !ok {
			continue
		}
		for i := range crd.Spec.Versions {
			version := &crd.Spec.Versions[i]
			if !version.Served || !apihelpers.HasServedCRDVersion(old, version.Name) {
				continue
			}
			resource.SetAPIVersion(crd.Spec.Group + "/" + version.Name)
			if faults := kube.ValidateCustomResource(version, resource); len(faults) > 0 {
				name := strings.TrimPrefix(resource.GetNamespace()+"/"+resource.GetName(), "/")
				return fmt.Errorf("error validating %s %q: updated validation is too restrictive: %w", resource.GroupVersionKind(), name, underBlankRoot(faults))
			}
		}
	}
	return nil
}

// underBlankRoot words faults as upstream does, which validates from a root path with an empty name.
func underBlankRoot(faults field.ErrorList) error {
	for _, fault := range faults {
		fault.Field = "[]." + fault.Field
	}
	return faults.ToAggregate()
}

// prepareCRD edits a CRD that is about to be written for a bundle.
//
// Upstream: pkg/controller/operators/catalog/step.go, setInstalledAlongsideAnnotation.
func (o *OLM) prepareCRD(crd *definition, bundle *unpackedBundle) {
	annotations := labels.Merge(crd.Annotations, alongside(bundle.csv))
	if old := store.Get[*definition](o.Store, "", crd.Name); old != nil {
		for key, value := range old.Annotations {
			if namespace, name, _ := strings.Cut(value, "/"); strings.HasPrefix(key, alongsidePrefix) && o.activeCSV(namespace, name) != nil {
				annotations[key] = value
			}
		}
		if bundle.manifests.Synthesized {
			keepVersions(crd, old)
		} else if o.madeUp[old.UID] {
			o.Server.Unconstrain(old, crd)
		}
	}
	crd.Annotations = annotations
}

// keepVersions gives a stand-in CRD the scope and versions of the one that it replaces, so that it drops nothing.
func keepVersions(crd, old *definition) {
	crd.Spec.Scope = old.Spec.Scope
	for _, version := range old.Spec.Versions {
		if kube.VersionOf(crd, version.Name) == nil {
			version.Storage = false
			crd.Spec.Versions = append(slices.Clip(crd.Spec.Versions), version)
		}
	}
}

func alongside(csv *serviceVersion) labels.Set {
	name := csv.Namespace + "/" + csv.Name
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return labels.Set{alongsidePrefix + strconv.FormatUint(hash.Sum64(), 16): name}
}

// predecessorsAlongside names the CSVs that csv replaces and whose CRD is still in place, because the plan of csv
// has not written its own.
//
// Upstream: pkg/controller/operators/olm/requirements.go, othersInstalledAlongside.
func (o *OLM) predecessorsAlongside(crd *definition, csv *serviceVersion) []string {
	if csv.Spec.Replaces == "" {
		return nil
	}
	writers := sets.Set[string]{}
	for key, value := range crd.Annotations {
		if namespace, name, _ := strings.Cut(value, "/"); strings.HasPrefix(key, alongsidePrefix) && namespace == csv.Namespace {
			writers.Insert(name)
		}
	}
	if writers.Has(csv.Name) {
		return nil
	}
	var names []string
	for _, earlier := range o.predecessors(csv) {
		if !writers.Has(earlier) {
			break
		}
		names = append(names, earlier)
	}
	return names
}
