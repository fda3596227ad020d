package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
)

// Supports returns operator-controller's refusal of a sort of bundle, or nil. It comes before the configuration is read.
//
// Upstream: internal/operator-controller/applier/provider.go, RegistryV1ManifestProvider.Get.
func Supports(csv *v1alpha1.ClusterServiceVersion, gates gate.Set) error {
	switch modes := installModes(csv); {
	case len(csv.Spec.APIServiceDefinitions.Owned) > 0:
		return errors.New("unsupported bundle: apiServiceDefintions are not supported") //nolint:misspell // Upstream's spelling.
	case slices.Contains(modes, v1alpha1.InstallModeTypeAllNamespaces):
		return nil
	case !gates.Has(gate.SingleOwnNamespace):
		return errors.New("unsupported bundle: bundle does not support AllNamespaces install mode")
	case !slices.Contains(modes, v1alpha1.InstallModeTypeOwnNamespace) && !slices.Contains(modes, v1alpha1.InstallModeTypeSingleNamespace):
		return errors.New("unsupported bundle: bundle must support at least one of [AllNamespaces SingleNamespace OwnNamespace] install modes")
	default:
		return nil
	}
}

// Check returns operator-controller's refusal of a bundle that it Supports, or nil.
func Check(bundle *catalogs.Manifests) error {
	csv := bundle.CSV
	var found faults
	found.inDeployments(csv)
	found.inCRDs(bundle)
	if len(csv.Spec.WebhookDefinitions) > 0 {
		found.inWebhooks(csv)
	}
	for _, other := range bundle.Others {
		if _, supported := scopeOf(other.GetKind()); !supported {
			found.addf("unsupported resource %q with kind %q", other.GetName(), other.GetKind())
		}
	}
	if len(found) == 0 {
		return checkConvertible(bundle)
	}
	return errors.Join(found...)
}

// faults are all reported, in upstream's order.
type faults []error

func (f *faults) addf(format string, args ...any) { *f = append(*f, fmt.Errorf(format, args...)) }

// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go,
// CheckDeploymentSpecUniqueness and CheckDeploymentNameIsDNS1123SubDomain.
func (f *faults) inDeployments(csv *v1alpha1.ClusterServiceVersion) {
	names := DeploymentNames(csv)
	for _, name := range repeated(names) {
		f.addf("cluster service version contains duplicate strategy deployment spec '%s'", name)
	}
	for _, name := range distinct(names) {
		if reasons := validation.IsDNS1123Subdomain(name); len(reasons) > 0 {
			f.addf("invalid cluster service version strategy deployment name '%s': %s", name, strings.Join(distinct(reasons), ", "))
		}
	}
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go,
// CheckCRDResourceUniqueness and CheckOwnedCRDExistence.
func (f *faults) inCRDs(bundle *catalogs.Manifests) {
	var names []string
	for _, crd := range bundle.CRDs {
		names = append(names, crd.Name)
	}
	for _, other := range bundle.Others {
		if other.GetKind() == object.CustomResourceDefinition.Kind {
			names = append(names, other.GetName())
		}
	}
	for _, name := range repeated(names) {
		f.addf("bundle contains duplicate custom resource definition '%s'", name)
	}
	for _, name := range distinct(ownedCRDNames(bundle.CSV)) {
		if !bundle.Synthesized && !slices.Contains(names, name) {
			f.addf("cluster service definition references owned custom resource definition '%s' not found in bundle", name)
		}
	}
}

// DeploymentNames lists the names of a CSV's Deployments.
func DeploymentNames(csv *v1alpha1.ClusterServiceVersion) []string {
	var names []string
	for _, spec := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		names = append(names, spec.Name)
	}
	return names
}

func ownedCRDNames(csv *v1alpha1.ClusterServiceVersion) []string {
	var names []string
	for _, owned := range csv.Spec.CustomResourceDefinitions.Owned {
		names = append(names, owned.Name)
	}
	return names
}

// installModes lists the supported modes by name.
func installModes(csv *v1alpha1.ClusterServiceVersion) []v1alpha1.InstallModeType {
	var modes []v1alpha1.InstallModeType
	for _, mode := range csv.Spec.InstallModes {
		if mode.Supported {
			modes = append(modes, mode.Type)
		}
	}
	return distinct(modes)
}

// distinct returns each name once, in order.
func distinct[S ~string](names []S) []S { return sets.List(sets.New(names...)) }

// repeated returns, in order, the names that occur more than once.
func repeated(names []string) []string {
	var again []string
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			again = append(again, name)
		}
	}
	return distinct(again)
}
