package olmv0

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/apicheck"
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
	old := o.Server.Definition(crd.Name)
	if old == nil {
		return nil
	} else if synthesized || o.madeUp[old.UID] {
		if len(o.Store.List(object.Defined(old), "")) > 0 {
			o.Warn(fmt.Sprintf("existing %s are not checked against their new CRD, since a bundle's true manifests are not known", crd.Name))
		}
		return nil
	}
	if !kube.AnswersRequests(old) {
		return fmt.Errorf("error validating existing CRs against new CRD's schema for %q: the server could not find the requested resource", crd.Name)
	}
	err := o.canListCustomResources(old, crd)
	// OLM trusts a new conversion webhook to make old resources fit.
	if err == nil && kube.ConversionWebhookOf(crd) == nil {
		err = o.checkCustomResources(old, crd)
	}
	if err != nil {
		return fmt.Errorf("error validating existing CRs against new CRD's schema for %q: %w", crd.Name, err)
	}
	for _, stored := range old.Status.StoredVersions {
		if kube.VersionOf(crd, stored) == nil {
			return fmt.Errorf("risk of data loss updating %q: new CRD removes version %s that is listed as a stored version on the existing CRD", crd.Name, stored)
		}
	}
	return nil
}

// canListCustomResources tries each version that both CRDs serve.
//
// Upstream: pkg/controller/operators/catalog/operator.go, validateV1CRDCompatibility.
func (o *OLM) canListCustomResources(old, crd *definition) error {
	for _, version := range crd.Spec.Versions {
		if version.Served && apihelpers.HasServedCRDVersion(old, version.Name) {
			if err := o.Server.CanListIn(old, version.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Upstream: pkg/controller/operators/catalog/operator.go, validateExistingCRs.
func (o *OLM) checkCustomResources(old, crd *definition) error {
	objects, err := o.Server.List(object.Defined(old), "")
	if err != nil {
		return err
	}
	for _, obj := range objects {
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
			if faults := apicheck.SchemaFaults(field.NewPath(""), version.Schema.OpenAPIV3Schema, resource); len(faults) > 0 {
				name := strings.TrimPrefix(resource.GetNamespace()+"/"+resource.GetName(), "/")
				return fmt.Errorf("error validating %s %q: updated validation is too restrictive: %w", resource.GroupVersionKind(), name, faults.ToAggregate())
			}
		}
	}
	return nil
}

// inheritCRD edits a bundle's CRD that is about to replace another.
//
// Upstream: pkg/controller/operators/catalog/step.go, setInstalledAlongsideAnnotation.
func (o *OLM) inheritCRD(crd *definition, bundle *unpackedBundle) {
	old := store.Get[*definition](o.Store, "", crd.Name)
	for key, value := range old.Annotations {
		if namespace, name, _ := strings.Cut(value, "/"); strings.HasPrefix(key, alongsidePrefix) && o.activeCSV(namespace, name) != nil {
			crd.Annotations[key] = value
		}
	}
	if bundle.manifests.Synthesized {
		keepVersions(crd, old)
	} else if o.madeUp[old.UID] {
		o.Server.Unconstrain(old, crd)
	}
}

// keepVersions gives a stand-in CRD the scope, names and versions of the one that it replaces, so that it drops nothing.
func keepVersions(crd, old *definition) {
	crd.Spec.Scope, crd.Spec.Names = old.Spec.Scope, old.Spec.Names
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
