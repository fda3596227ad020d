package olmv0

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/render"
)

// findings is the state of each thing that a CSV needs before it can run.
type findings []v1alpha1.RequirementStatus

// deploymentFound is how an APIService that the CSV itself serves is met.
const deploymentFound v1alpha1.StatusReason = "DeploymentFound"

func (f findings) met() bool {
	for i := range f {
		if f[i].Status != v1alpha1.RequirementStatusReasonPresent && f[i].Status != deploymentFound {
			return false
		}
	}
	return true
}

// recordedOn returns csv itself if it has these findings already, and else an edited copy.
func (f findings) recordedOn(csv *serviceVersion) *serviceVersion {
	if reflect.DeepEqual(f, findings(csv.Status.RequirementStatus)) {
		return csv
	}
	recorded := object.ShallowCopy(csv)
	recorded.Status.RequirementStatus = f
	return recorded
}

func finding(kind schema.GroupVersionKind, name string, status v1alpha1.StatusReason, message string) v1alpha1.RequirementStatus {
	return v1alpha1.RequirementStatus{Group: kind.Group, Version: kind.Version, Kind: kind.Kind, Name: name, Status: status, Message: message}
}

// Short names for the outcomes of a check.
const (
	present     = v1alpha1.RequirementStatusReasonPresent
	notPresent  = v1alpha1.RequirementStatusReasonNotPresent
	unsatisfied = v1alpha1.RequirementStatusReasonPresentNotSatisfied
)

// Upstream: pkg/controller/operators/olm/requirements.go, requirementStatus.
func (t *tenant) requirements(csv *serviceVersion) findings {
	var found findings
	if csv.Spec.MinKubeVersion != "" {
		status, message := t.checkKubeVersion(csv.Spec.MinKubeVersion)
		found = append(found, finding(object.ClusterServiceVersion.GroupVersionKind, csv.Name, status, message))
	}
	if crds := &csv.Spec.CustomResourceDefinitions; len(crds.Owned)+len(crds.Required) > 0 {
		for _, crd := range csv.GetAllCRDDescriptions() {
			status, message := t.checkCRD(csv, crd.Name, crd.Version)
			found = append(found, finding(object.CustomResourceDefinition.GroupVersionKind, crd.Name, status, message))
		}
	}
	if apis := &csv.Spec.APIServiceDefinitions; len(apis.Owned)+len(apis.Required) > 0 {
		found = append(found, t.checkAPIServices(csv)...)
	}
	for _, api := range csv.Spec.NativeAPIs {
		kind := schema.GroupVersionKind(api)
		status, message := notPresent, "Native API does not exist"
		if t.isAggregated(kind) {
			status, message = present, "Native API exists"
		}
		found = append(found, finding(kind, api.Version+"."+api.Group, status, message))
	}
	return append(found, t.checkPermissions(csv)...)
}

// Upstream: pkg/controller/operators/olm/requirements.go, minKubeVersionStatus.
func (o *OLM) checkKubeVersion(minimum string) (v1alpha1.StatusReason, string) {
	version, err := semver.Parse(strings.TrimPrefix(minimum, "v"))
	if err != nil {
		return unsatisfied, "CSV version parsing error"
	}
	tooOld := kube.Ask(o.Server, func(p platform.Platform) bool { return version.GT(semver.MustParse(p.KubernetesVersion())) })
	if tooOld {
		server := kube.Ask(o.Server, platform.Platform.KubernetesVersion)
		return unsatisfied, fmt.Sprintf("CSV version requirement not met: minKubeVersion (%s) > server version (%s)", minimum, server)
	}
	return present, fmt.Sprintf("CSV minKubeVersion (%s) less than server version (v%s)", minimum, o.Server.VersionToShow())
}

func (t *tenant) checkCRD(csv *serviceVersion, name, version string) (v1alpha1.StatusReason, string) {
	crd := t.Server.Definition(name)
	if crd == nil {
		return notPresent, "CRD is not present"
	}
	if others := t.predecessorsAlongside(crd, csv); len(others) > 0 && csv.OwnsCRD(name) {
		return unsatisfied, "CRD installed alongside other CSV(s): " + strings.Join(others, ", ")
	}
	if !apihelpers.HasServedCRDVersion(crd, version) {
		return notPresent, "CRD version not served"
	}
	if !kube.IsReady(crd) {
		return v1alpha1.RequirementStatusReasonNotAvailable, "CRD is present but the Established condition is False (not available)"
	}
	return present, "CRD is present and Established condition is true"
}

func (t *tenant) checkAPIServices(csv *serviceVersion) findings {
	apiService := schema.GroupVersionKind{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"}
	var found findings
	for _, api := range csv.GetRequiredAPIServiceDescriptions() {
		status := notPresent
		if kind := (schema.GroupVersionKind{Group: api.Group, Version: api.Version, Kind: api.Kind}); t.isAggregated(kind) {
			status = present
		}
		found = append(found, finding(apiService, api.GetName(), status, ""))
	}
	for _, api := range csv.GetOwnedAPIServiceDescriptions() {
		status := v1alpha1.StatusReason("DeploymentNotFound")
		if slices.Contains(render.DeploymentNames(csv), api.DeploymentName) {
			status = deploymentFound
		}
		found = append(found, finding(apiService, api.GetName(), status, ""))
	}
	return found
}

// isAggregated reports whether the platform, OLM or a running operator serves the kind through an APIService. Kubernetes
// makes one for every group, its own and those of CRDs too.
func (o *OLM) isAggregated(kind schema.GroupVersionKind) bool {
	if o.Server.Serves(kind) {
		return true
	}
	for _, csv := range o.activeCSVs("") {
		for _, api := range csv.Spec.APIServiceDefinitions.Owned {
			if _, running := cluster.InstalledBy(csv); running && kind == (schema.GroupVersionKind{Group: api.Group, Version: api.Version, Kind: api.Kind}) {
				return true
			}
		}
	}
	return false
}
