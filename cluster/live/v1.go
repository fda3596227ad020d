package live

import (
	"context"
	"slices"
	"strings"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/object"
)

// installerName is the service account of an extension that names none, where OLM still needs one.
const installerName = "olmspec-installer"

type olmV1 struct {
	*Cluster
	// needsInstaller says whether an extension must name a service account, once that is known.
	needsInstaller *bool
	// republished says that no extension has been nudged since a catalog was published.
	republished bool
	// reported is the revision of each extension's release that the journal has reached.
	reported map[types.UID]int
}

func (*olmV1) kinds() []object.Kind {
	return []object.Kind{object.ClusterExtension, object.ClusterCatalog}
}

// adapt makes a release before v1.11.0, which installs with the rights of the extension's service account, act as
// the later ones do, which ignore that account and have all rights.
func (o *olmV1) adapt(ctx context.Context, obj *unstructured.Unstructured) error {
	if object.KindOf(obj) != object.ClusterExtension {
		return nil
	}
	if o.needsInstaller == nil {
		ref := object.CustomResourceDefinition.Ref("", object.ClusterExtension.Resource().GroupResource().String())
		crd, err := read[*apiextensionsv1.CustomResourceDefinition](ctx, o.Cluster, ref)
		if err != nil {
			return err
		}
		o.needsInstaller = new(slices.Contains(crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Required, "serviceAccount"))
	}
	spec, ok := obj.Object["spec"].(map[string]any)
	if !ok || !*o.needsInstaller {
		return nil
	}
	if spec["serviceAccount"] == nil {
		spec["serviceAccount"] = map[string]any{"name": installerName}
	}
	namespace, _ := spec["namespace"].(string)
	account, _, _ := unstructured.NestedString(spec, "serviceAccount", "name")
	return o.ensureInstaller(ctx, namespace, account)
}

// ensureInstaller makes a service account with all rights. It never grants them to one that is not the scenario's.
func (o *olmV1) ensureInstaller(ctx context.Context, namespace, account string) error {
	binding := object.ClusterRoleBinding.Ref("", "olmspec:"+namespace+":"+account)
	valid := len(validation.IsDNS1123Label(namespace)) == 0 && len(validation.IsDNS1123Subdomain(account)) == 0
	if !valid || slices.Contains(o.made, binding) {
		return nil
	}
	_, err := o.Apply(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}})
	if apierrors.IsNotFound(err) || isForeign(err) {
		return nil // OLM reports a missing namespace, or an account that may not install
	} else if err != nil {
		return err
	}
	_, err = o.Apply(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: binding.Name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account}},
	})
	return err
}

// annotate finds the installed bundle's catalog by the image that the Installed condition names.
func (o *olmV1) annotate(obj object.Object) {
	extension, ok := obj.(*ocv1.ClusterExtension)
	if !ok {
		return
	}
	bundle, installed := cluster.InstalledBy(extension)
	condition := meta.FindStatusCondition(extension.Status.Conditions, ocv1.TypeInstalled)
	if !installed || condition == nil {
		return
	}
	words := strings.Fields(condition.Message)
	for _, source := range slices.Backward(o.published) {
		if pkg := source.Content.Package(bundle.Package); pkg != nil {
			if offered := pkg.Bundle(bundle.Name); offered != nil && slices.Contains(words, o.site.BundleImage(source.Name, offered)) {
				metav1.SetMetaDataAnnotation(&extension.ObjectMeta, cluster.CatalogAnnotation, source.Name)
				if limit := maxversion.AnnotationFor(offered); limit != "" {
					metav1.SetMetaDataAnnotation(&extension.ObjectMeta, maxversion.Annotation, limit)
				}
				return
			}
		}
	}
}

func (*olmV1) awaited(obj object.Object) string {
	var conditions []metav1.Condition
	switch obj := obj.(type) {
	case *ocv1.ClusterExtension:
		conditions = obj.Status.Conditions
	case *ocv1.ClusterCatalog:
		conditions = obj.Status.Conditions
	default:
		return ""
	}
	if progressing := meta.FindStatusCondition(conditions, ocv1.TypeProgressing); progressing == nil || progressing.ObservedGeneration != obj.GetGeneration() {
		return "has not been reconciled since its last edit"
	}
	return ""
}

// nudge touches the extensions that are retrying. After a publication it touches all, because a new priority or
// label does not wake a healthy one.
func (o *olmV1) nudge(ctx context.Context, hurrying bool) error {
	if err := o.issueCertificates(ctx); err != nil || hurrying {
		return err
	}
	for _, obj := range o.journal.ofKind(object.ClusterExtension) {
		extension := obj.(*ocv1.ClusterExtension)
		progressing := meta.FindStatusCondition(extension.Status.Conditions, ocv1.TypeProgressing)
		if !o.republished && (progressing == nil || progressing.Reason != ocv1.ReasonRetrying) {
			continue
		}
		if o.needsInstaller != nil && *o.needsInstaller { // its namespace may have come since
			if err := o.ensureInstaller(ctx, extension.Spec.Namespace, extension.Spec.ServiceAccount.Name); err != nil { //nolint:staticcheck // older releases need it
				return err
			}
		}
		if err := o.touch(ctx, object.RefTo(extension)); err != nil {
			return err
		}
	}
	o.republished = false
	return nil
}

// installed lists the extensions, and then their cluster-scoped objects, which a bundle can ask to have kept.
func (o *olmV1) installed(ctx context.Context) ([]object.Ref, error) {
	var refs []object.Ref
	var names []string
	for _, ref := range o.made {
		if ref.Kind == object.ClusterExtension {
			refs, names = append(refs, ref), append(names, ref.Name)
		}
	}
	const ownerLabel = "olm.operatorframework.io/owner-name"
	for _, kind := range object.KnownKinds() {
		if kind.Namespaced || !cluster.V1.Serves(kind) || len(names) == 0 {
			continue
		}
		owned := &metav1.PartialObjectMetadataList{}
		owned.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := o.client.List(ctx, owned, client.HasLabels{ownerLabel}); err != nil {
			return nil, err
		}
		for _, obj := range owned.Items {
			if slices.Contains(names, obj.Labels[ownerLabel]) {
				refs = append(refs, kind.Ref("", obj.Name))
			}
		}
	}
	return refs, nil
}
