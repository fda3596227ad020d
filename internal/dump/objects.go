package dump

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
)

// take keeps a document if it is of a kind that matters.
func (r *reader) take(d document, file string) error {
	for _, item := range d.items {
		if err := r.take(item, file); err != nil {
			return err
		}
	}
	var err error
	switch kind, _ := object.Known(schema.FromAPIVersionAndKind(d.apiVersion, d.kind).GroupKind()); {
	case d.kind == "" && d.apiVersion != "" && len(d.items) > 0:
		// kubectl writes the kind after the items.
		err = errors.New(`the list has no "kind", so the file seems to be cut off`)
	case r.visit != nil:
		err = r.visit(Document{APIVersion: d.apiVersion, Kind: d.kind, File: file, Line: d.line, JSON: d.asJSON})
	case kind.Group == groupV0 || kind.Group == groupV1:
		err = r.takeObject(d, kind)
	case kind.Kind == "Pod":
		r.takePod(d)
	default:
		r.openShift = Document{APIVersion: d.apiVersion, Kind: d.kind, JSON: d.asJSON}.OpenShiftVersion(r.openShift)
	}
	if err != nil {
		return &usertext.Error{File: file, Line: d.line, Err: err}
	}
	return nil
}

func (r *reader) takeObject(d document, kind object.Kind) error {
	fields := &unstructured.Unstructured{}
	encoded, err := d.asJSON()
	if err == nil {
		err = fields.UnmarshalJSON(encoded)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", kind.Kind, err)
	}
	maskMessages(fields.Object)
	fields.SetGroupVersionKind(kind.GroupVersionKind)
	ref := kind.Ref(cmp.Or(fields.GetNamespace(), metav1.NamespaceDefault), fields.GetName())
	fields.SetNamespace(ref.Namespace)
	obj, err := object.Typed(fields)
	if err == nil {
		err = check(obj)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", ref, err)
	}
	if csv, isCSV := obj.(*v1alpha1.ClusterServiceVersion); isCSV && csv.IsCopied() {
		return nil
	}
	if _, known := r.objects[ref]; !known {
		r.kept += int64(len(encoded))
	}
	if r.objects[ref] = obj; len(r.objects) > mostObjects || r.kept > mostKeptBytes {
		return errTooMuchKept
	}
	return nil
}

// check refuses what no API server would have stored. Names that pass are safe in paths and commands.
func check(obj object.Object) error {
	if len(validation.IsDNS1123Subdomain(obj.GetName())) > 0 {
		return errors.New("Kubernetes allows no such name") //nolint:staticcheck // A proper noun.
	}
	if namespace := obj.GetNamespace(); namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("%q is no name that Kubernetes allows for a namespace", namespace)
	}
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		if obj.Spec == nil || obj.Spec.Package == "" || obj.Spec.CatalogSource == "" {
			return errors.New("it needs a spec.name and a spec.source")
		}
	case *ocv1.ClusterExtension:
		if obj.Spec.Source.Catalog == nil {
			return errors.New("it needs a spec.source.catalog")
		}
	}
	return nil
}

// takePod notes the digest that a catalog's pod pulled. A pod that does not decode just gives no hint.
func (r *reader) takePod(d document) {
	var pod struct {
		Metadata metav1.ObjectMeta
		Status   corev1.PodStatus
	}
	if encoded, err := d.asJSON(); err != nil || json.Unmarshal(encoded, &pod) != nil || pod.Metadata.Labels[catalogPodLabel] == "" {
		return
	}
	// With extractContent, the catalog's image is an init container's, and the server's image is opm's.
	extracting := slices.DeleteFunc(pod.Status.InitContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Name != "extract-content" })
	if containers := append(extracting, pod.Status.ContainerStatuses...); len(containers) > 0 && strings.Contains(containers[0].ImageID, "@") {
		catalog := object.CatalogSource.Ref(pod.Metadata.Namespace, pod.Metadata.Labels[catalogPodLabel])
		r.images[catalog] = strings.TrimPrefix(containers[0].ImageID, "docker-pullable://")
	}
}
