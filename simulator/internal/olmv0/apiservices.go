package olmv0

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// aggregatedAPIs lists the APIServices that OLM writes for a CSV, which oddly include the required ones. A made-up
// CSV gets none, since its Deployment is a guess.
//
// Upstream: pkg/controller/operators/olm/operator.go, parseStrategiesAndUpdateStatus.
func (o *OLM) aggregatedAPIs(csv *serviceVersion) []v1alpha1.APIServiceDescription {
	if apis := &csv.Spec.APIServiceDefinitions; len(apis.Owned)+len(apis.Required) == 0 || o.madeUp[csv.UID] {
		return nil
	}
	return csv.GetAllAPIServiceDescriptions()
}

func (o *OLM) ownedAPIs(csv *serviceVersion) []v1alpha1.APIServiceDescription {
	return slices.DeleteFunc(o.aggregatedAPIs(csv), func(api v1alpha1.APIServiceDescription) bool { return !csv.OwnsAPIService(api.GetName()) })
}

// register writes an APIService, which is available from then on.
//
// Upstream: pkg/controller/install/apiservice.go, createOrUpdateAPIService.
func (t *tenant) register(as kube.Account, csv *serviceVersion, api v1alpha1.APIServiceDescription) error {
	name := api.GetName()
	if !csv.OwnsAPIService(name) || t.isAnothers(csv, api) {
		return fmt.Errorf("pre-existing APIService %s is not adoptable", name)
	}
	metadata := metav1.ObjectMeta{Name: name, Labels: ownerLabels(csv)}
	if config := t.configs[csv.Name]; config != nil {
		metadata.Annotations = config.Annotations
	}
	service := untyped(object.APIService, metadata, map[string]any{
		"spec": map[string]any{
			"group": api.Group, "version": api.Version, "groupPriorityMinimum": int64(2000), "versionPriority": int64(15), "caBundle": encodedCertificate(),
			"service": map[string]any{"namespace": csv.Namespace, "name": serviceName(api.DeploymentName), "port": int64(cmp.Or(max(api.ContainerPort, 0), defaultPort))},
		},
		"status": map[string]any{"conditions": []any{map[string]any{"type": "Available", "status": "True", "reason": "Passed", "message": "all checks passed"}}},
	})
	if err := as.Write(service, "patch"); err != nil {
		return err
	}
	t.doubtEndpoints(csv, api)
	return mayLookForLegacyObjects(as, csv.Namespace, name)
}

// doubtEndpoints warns if no pod would stand behind an APIService, which OLM then waits for in vain.
//
// Upstream: pkg/controller/operators/olm/apiservices.go, areAPIServicesAvailable.
func (o *OLM) doubtEndpoints(csv *serviceVersion, api v1alpha1.APIServiceDescription) {
	const doubt = "APIService %q counts as available, but may never be: %s"
	service := store.Get[*corev1.Service](o.Store, csv.Namespace, serviceName(api.DeploymentName))
	if slices.ContainsFunc(csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs, func(deployment v1alpha1.StrategyDeploymentSpec) bool {
		return deployment.Name == api.DeploymentName && deployment.Spec.Replicas != nil && *deployment.Spec.Replicas == 0
	}) {
		o.Warn(fmt.Sprintf(doubt, api.GetName(), "its Deployment has no replicas"))
	} else if service != nil && len(service.Spec.Selector) == 0 {
		o.Warn(fmt.Sprintf(doubt, api.GetName(), "its Service selects no pods, since the Deployment's selector has no matchLabels"))
	}
}

// Upstream: pkg/controller/install/apiservice.go, deleteLegacyAPIServiceResources.
func mayLookForLegacyObjects(as kube.Account, namespace, api string) error {
	for _, ref := range []object.Ref{
		object.Service.Ref(namespace, strings.ReplaceAll(api, ".", "-")),
		object.Secret.Ref(namespace, api+"-cert"), object.Role.Ref(namespace, api+"-cert"), object.RoleBinding.Ref(namespace, api+"-cert"),
		object.ClusterRoleBinding.Ref("", api+"-"+kube.AuthDelegator), object.RoleBinding.Ref(metav1.NamespaceSystem, api+"-auth-reader"),
	} {
		if err := as.May(ref, "get"); err != nil {
			return err
		}
	}
	return nil
}

// isAnothers reports whether an APIService exists that a CSV may not take over.
//
// Upstream: pkg/controller/install/apiservice.go, IsAPIServiceAdoptable.
func (o *OLM) isAnothers(csv *serviceVersion, api v1alpha1.APIServiceDescription) bool {
	existing := o.Store.Find(object.APIService.Ref("", api.GetName()))
	if existing == nil {
		return o.isRegisteredByKubernetes(schema.GroupVersion{Group: api.Group, Version: api.Version})
	}
	owner := o.labelledOwner(existing)
	switch {
	case owner == nil:
		return true
	case owner.Namespace == csv.Namespace && (owner.Name == csv.Name || owner.Name == csv.Spec.Replaces):
		return false
	default:
		return owner.Status.Phase != v1alpha1.CSVPhaseReplacing && owner.Status.Phase != v1alpha1.CSVPhaseDeleting
	}
}

// isRegisteredByKubernetes is true of the platform's APIs and of those of CRDs, whose APIServices are not in the store.
func (o *OLM) isRegisteredByKubernetes(api schema.GroupVersion) bool {
	return o.Server.PlatformServes(api) || slices.ContainsFunc(store.List[*definition](o.Store, ""), func(crd *definition) bool {
		return crd.Spec.Group == api.Group && apihelpers.HasServedCRDVersion(crd, api.Version) && !o.madeUp[crd.UID]
	})
}

func (o *OLM) wantsAnothersAPIService(csv *serviceVersion) bool {
	return slices.ContainsFunc(o.ownedAPIs(csv), func(api v1alpha1.APIServiceDescription) bool { return o.isAnothers(csv, api) })
}

// apiServiceFault says what is wrong with the objects behind a CSV's APIServices, or is empty.
//
// Upstream: pkg/controller/operators/olm/apiservices.go, checkAPIServiceResources.
func (o *OLM) apiServiceFault(csv *serviceVersion) string {
	if !o.servesSomething(csv) {
		return ""
	}
	for _, api := range o.ownedAPIs(csv) {
		if o.isAnothers(csv, api) {
			return api.GetName() + " is unadoptable"
		}
		secret := secretName(api.DeploymentName)
		for _, ref := range []object.Ref{
			object.APIService.Ref("", api.GetName()), object.Service.Ref(csv.Namespace, serviceName(api.DeploymentName)), object.Secret.Ref(csv.Namespace, secret),
			object.Deployment.Ref(csv.Namespace, api.DeploymentName), object.Role.Ref(csv.Namespace, secret), object.RoleBinding.Ref(csv.Namespace, secret),
		} {
			if o.Store.Find(ref) == nil {
				return apierrors.NewNotFound(schema.GroupResource{Group: ref.Kind.Group, Resource: strings.ToLower(ref.Kind.Kind)}, ref.Name).Error()
			}
		}
	}
	return ""
}
