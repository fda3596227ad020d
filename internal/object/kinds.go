package object

import (
	"reflect"
	"strings"
	"sync"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/object/operator2023"
)

// Kind is a kind of object, in the version that clusters serve it in.
type Kind struct {
	schema.GroupVersionKind
	Plural     string
	Namespaced bool
}

// Resource is the kind's collection on an API server.
func (k Kind) Resource() schema.GroupVersionResource { return k.GroupVersion().WithResource(k.Plural) }

// OLM's kinds.
var (
	Subscription          = namespaced("operators.coreos.com/v1alpha1", "Subscription")
	InstallPlan           = namespaced("operators.coreos.com/v1alpha1", "InstallPlan")
	ClusterServiceVersion = namespaced("operators.coreos.com/v1alpha1", "ClusterServiceVersion")
	CatalogSource         = namespaced("operators.coreos.com/v1alpha1", "CatalogSource")
	OperatorGroup         = namespaced("operators.coreos.com/v1", "OperatorGroup")
	OperatorCondition     = namespaced("operators.coreos.com/v2", "OperatorCondition")
	PackageManifest       = namespaced("packages.operators.coreos.com/v1", "PackageManifest")
	ClusterCatalog        = clusterScoped("olm.operatorframework.io/v1", "ClusterCatalog")
	ClusterExtension      = clusterScoped("olm.operatorframework.io/v1", "ClusterExtension")
	Operator              = clusterScoped("operators.operatorframework.io/v1alpha1", "Operator")
	BundleDeployment      = clusterScoped("core.rukpak.io/v1alpha1", "BundleDeployment")
)

// The kinds of Kubernetes itself that have a Go type here.
var (
	Namespace                = clusterScoped("v1", "Namespace")
	ServiceAccount           = namespaced("v1", "ServiceAccount")
	ConfigMap                = namespaced("v1", "ConfigMap")
	Service                  = namespaced("v1", "Service")
	Deployment               = namespaced("apps/v1", "Deployment")
	Job                      = namespaced("batch/v1", "Job")
	Role                     = namespaced("rbac.authorization.k8s.io/v1", "Role")
	RoleBinding              = namespaced("rbac.authorization.k8s.io/v1", "RoleBinding")
	ClusterRole              = clusterScoped("rbac.authorization.k8s.io/v1", "ClusterRole")
	ClusterRoleBinding       = clusterScoped("rbac.authorization.k8s.io/v1", "ClusterRoleBinding")
	CustomResourceDefinition = clusterScoped("apiextensions.k8s.io/v1", "CustomResourceDefinition")
)

// The kinds of Kubernetes itself that rules name, and that have no Go type here.
var (
	PersistentVolumeClaim          = namespaced("v1", "PersistentVolumeClaim")
	ResourceQuota                  = namespaced("v1", "ResourceQuota")
	LimitRange                     = namespaced("v1", "LimitRange")
	PriorityClass                  = clusterScoped("scheduling.k8s.io/v1", "PriorityClass")
	Secret                         = namespaced("v1", "Secret")
	APIService                     = clusterScoped("apiregistration.k8s.io/v1", "APIService")
	ValidatingWebhookConfiguration = clusterScoped("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")
	MutatingWebhookConfiguration   = clusterScoped("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration")
)

// CertManagerGroup is that of cert-manager's API.
const CertManagerGroup = "cert-manager.io"

// The kinds of cert-manager that OLM v1 makes for a bundle with webhooks. They need CRDs, so they are not among KnownKinds.
var (
	Certificate = namespaced(CertManagerGroup+"/v1", "Certificate")
	Issuer      = namespaced(CertManagerGroup+"/v1", "Issuer")
)

type kindRegistry struct {
	kinds   []Kind
	byGroup map[schema.GroupKind]Kind
	byType  map[reflect.Type]Kind
	typeOf  map[schema.GroupVersionKind]reflect.Type
}

var registry = sync.OnceValue(func() *kindRegistry {
	r := &kindRegistry{
		byGroup: map[schema.GroupKind]Kind{},
		byType:  map[reflect.Type]Kind{},
		typeOf:  map[schema.GroupVersionKind]reflect.Type{},
	}
	for _, row := range []struct {
		kind    Kind
		example Object
	}{
		{Subscription, &v1alpha1.Subscription{}},
		{InstallPlan, &v1alpha1.InstallPlan{}},
		{ClusterServiceVersion, &v1alpha1.ClusterServiceVersion{}},
		{CatalogSource, &v1alpha1.CatalogSource{}},
		{OperatorGroup, &operatorsv1.OperatorGroup{}},
		{OperatorCondition, &operatorsv2.OperatorCondition{}},
		{kind: PackageManifest},
		{ClusterCatalog, &ocv1.ClusterCatalog{}},
		{ClusterExtension, &ocv1.ClusterExtension{}},
		{Operator, &operator2023.Operator{}},
		{BundleDeployment, &operator2023.BundleDeployment{}},
		{Namespace, &corev1.Namespace{}},
		{ServiceAccount, &corev1.ServiceAccount{}},
		{ConfigMap, &corev1.ConfigMap{}},
		{Service, &corev1.Service{}},
		{Deployment, &appsv1.Deployment{}},
		{Role, &rbacv1.Role{}},
		{RoleBinding, &rbacv1.RoleBinding{}},
		{ClusterRole, &rbacv1.ClusterRole{}},
		{ClusterRoleBinding, &rbacv1.ClusterRoleBinding{}},
		{CustomResourceDefinition, &apiextensionsv1.CustomResourceDefinition{}},
		{kind: Secret},
		{kind: namespaced("v1", "Pod")},
		{kind: PersistentVolumeClaim},
		{kind: ResourceQuota},
		{kind: LimitRange},
		{kind: namespaced("apps/v1", "DaemonSet")},
		{kind: namespaced("apps/v1", "StatefulSet")},
		{Job, &batchv1.Job{}},
		{kind: namespaced("batch/v1", "CronJob")},
		{kind: namespaced("policy/v1", "PodDisruptionBudget")},
		{kind: namespaced("networking.k8s.io/v1", "NetworkPolicy")},
		{kind: namespaced("networking.k8s.io/v1", "Ingress")},
		{kind: PriorityClass},
		{kind: clusterScoped("storage.k8s.io/v1", "StorageClass")},
		{kind: APIService},
		{kind: ValidatingWebhookConfiguration},
		{kind: MutatingWebhookConfiguration},
	} {
		r.kinds = append(r.kinds, row.kind)
		r.byGroup[row.kind.GroupKind()] = row.kind
		if row.example != nil {
			r.byType[reflect.TypeOf(row.example)] = row.kind
			r.typeOf[row.kind.GroupVersionKind] = reflect.TypeOf(row.example)
		}
	}
	return r
})

// KnownKinds lists the kinds that need no CRD from a bundle or a scenario. No two share a name.
func KnownKinds() []Kind { return registry().kinds }

// Known finds a kind among KnownKinds.
func Known(groupKind schema.GroupKind) (Kind, bool) {
	kind, ok := registry().byGroup[groupKind]
	return kind, ok
}

// KindFor returns the kind that has the Go type T.
func KindFor[T Object]() Kind { return registry().byType[reflect.TypeFor[T]()] }

// KindOf returns obj's kind. For a custom resource the plural is a guess; Defined gives the true one.
func KindOf(obj Object) Kind {
	if kind, ok := registry().byType[reflect.TypeOf(obj)]; ok {
		return kind
	}
	gvk := obj.GetObjectKind().GroupVersionKind()
	if kind, ok := Known(gvk.GroupKind()); ok {
		return kind
	}
	return Guess(gvk, obj.GetNamespace() != "")
}

// Defined returns the kind that a CRD defines, in its storage version if that is served.
func Defined(crd *apiextensionsv1.CustomResourceDefinition) Kind {
	kind := Kind{Plural: crd.Spec.Names.Plural, Namespaced: crd.Spec.Scope == apiextensionsv1.NamespaceScoped}
	kind.Group, kind.Kind = crd.Spec.Group, crd.Spec.Names.Kind
	for _, version := range crd.Spec.Versions {
		if version.Served && (version.Storage || kind.Version == "") {
			kind.Version = version.Name
		}
	}
	return kind
}

func namespaced(apiVersion, kind string) Kind    { return Guess(parseGVK(apiVersion, kind), true) }
func clusterScoped(apiVersion, kind string) Kind { return Guess(parseGVK(apiVersion, kind), false) }

func parseGVK(apiVersion, kind string) schema.GroupVersionKind {
	if group, version, ok := strings.Cut(apiVersion, "/"); ok {
		return schema.GroupVersionKind{Group: group, Version: version, Kind: kind}
	}
	return schema.GroupVersionKind{Version: apiVersion, Kind: kind}
}

// Guess gives a kind the plural that its name suggests.
func Guess(gvk schema.GroupVersionKind, namespaced bool) Kind {
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	return Kind{GroupVersionKind: gvk, Plural: plural.Resource, Namespaced: namespaced}
}
