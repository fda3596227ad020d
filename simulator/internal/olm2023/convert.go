package olm2023

import (
	"cmp"
	"errors"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/render"
)

// checkConvertible refuses a registry+v1 bundle in rukpak's words, spelling included.
//
// Upstream: internal/convert/registryv1.go, Convert.
func checkConvertible(profile resolver.Profile, csv *v1alpha1.ClusterServiceVersion) error {
	allNamespaces := v1alpha1.InstallMode{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true}
	switch {
	case csv.Kind == "":
		return errors.New("Object 'Kind' is missing") //nolint:staticcheck // Upstream's message.
	case !slices.Contains(csv.Spec.InstallModes, allNamespaces):
		return errors.New("AllNamespace install mode must be enabled")
	case len(csv.Spec.APIServiceDefinitions.Owned) > 0:
		return errors.New("apiServiceDefintions are not supported")
	case len(csv.Spec.WebhookDefinitions) > 0 && profile == resolver.April:
		return errors.New("webhookDefiniions are not supported")
	case len(csv.Spec.WebhookDefinitions) > 0:
		return errors.New("webhookDefinitions are not supported")
	default:
		return nil
	}
}

// convert renders a registry+v1 bundle as rukpak does. Unlike today's OLM it brings its own Namespace, but puts
// only what the CSV describes there: the bundle's other manifests end up in rukpak's namespace.
//
// Upstream: internal/convert/registryv1.go, Convert.
func convert(packageName string, bundle *catalogs.Manifests) []object.Object {
	namespace := cmp.Or(bundle.CSV.Annotations["operatorframework.io/suggested-namespace"], packageName+"-system")
	strategy := bundle.CSV.Spec.InstallStrategy.StrategySpec

	// Permissions become cluster-wide as they are, without today's right to read namespaces.
	rights := object.ShallowCopy(bundle.CSV)
	rights.Spec.InstallStrategy.StrategySpec = v1alpha1.StrategyDetailsDeployment{
		ClusterPermissions: slices.Concat(strategy.ClusterPermissions, strategy.Permissions),
	}
	objects := render.Objects(&catalogs.Manifests{CSV: rights}, render.Options{Namespace: namespace})
	objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})

	for _, spec := range strategy.DeploymentSpecs {
		annotations := labels.Merge(bundle.CSV.Annotations, spec.Spec.Template.Annotations)
		annotations["olm.targetNamespaces"] = ""
		objects = append(objects, &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: spec.Name, Labels: spec.Label, Annotations: annotations},
			Spec:       spec.Spec,
		})
		account := object.ServiceAccount.Ref(namespace, cmp.Or(spec.Spec.Template.Spec.ServiceAccountName, "default"))
		if account.Name != "default" && !slices.ContainsFunc(objects, func(obj object.Object) bool { return object.RefTo(obj) == account }) {
			objects = append(objects, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account.Name}})
		}
	}
	return append(objects, besidesCSV(bundle)...)
}

// plainObjects reads a bundle as plain+v0, in which a CSV is one more manifest to apply.
func plainObjects(bundle *catalogs.Manifests) ([]object.Object, error) {
	csv, err := object.Unstructured(bundle.CSV)
	if err != nil {
		return nil, err
	}
	return append(besidesCSV(bundle), csv), nil
}

func besidesCSV(bundle *catalogs.Manifests) []object.Object {
	var objects []object.Object
	for _, crd := range bundle.CRDs {
		objects = append(objects, object.ShallowCopy(crd))
	}
	for _, other := range bundle.Others {
		objects = append(objects, other.DeepCopy())
	}
	return objects
}
