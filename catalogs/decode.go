package catalogs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	strictjson "sigs.k8s.io/json"

	"github.com/olmspec/olmspec/internal/memo"
)

// decoded is a manifest in its Go type.
type decoded struct {
	object   runtime.Object
	miscased string
	size     int
}

// lately shares manifests between the bundles and catalogs that have them in common.
var lately = memo.Memo[[sha256.Size]byte, decoded]{Limit: 16 << 20, Weigh: func(d decoded) int { return d.size }}

func (m *Manifests) add(file manifest) error {
	found, err := lately.Get(file.Sum, func() (decoded, error) { return file.decode(true) })
	if _, isCSV := found.object.(*v1alpha1.ClusterServiceVersion); isCSV && m.CSV != nil {
		found, err = file.decode(false)
	}
	switch obj := found.object.(type) {
	case *v1alpha1.ClusterServiceVersion:
		m.CSV = obj
	case *apiextensionsv1.CustomResourceDefinition:
		m.CRDs = append(m.CRDs, obj)
	case *unstructured.Unstructured:
		m.Others = append(m.Others, obj)
	}
	m.Miscased = cmp.Or(m.Miscased, found.miscased)
	return err
}

// decode gives a CSV its Go type only if it may be the bundle's own.
func (m manifest) decode(mayBeCSV bool) (decoded, error) {
	text, err := m.text()
	if err == nil && !bytes.HasPrefix(text, []byte("{")) {
		text, err = yamlToJSON(text)
	}
	var header metav1.TypeMeta
	if err == nil {
		err = json.Unmarshal(text, &header)
	}
	d := decoded{size: m.size()}
	switch {
	case err != nil:
	case header.Kind == v1alpha1.ClusterServiceVersionKind && mayBeCSV:
		d.object, d.miscased, err = decodeInAnyCase(text, partsForV1)
	case header.Kind == kindCRD && header.APIVersion == apiextensionsv1.SchemeGroupVersion.String():
		d.object, d.miscased, err = decodeInAnyCase(text, func(crd apiextensionsv1.CustomResourceDefinition) ([]byte, error) { return json.Marshal(crd) })
	default:
		other := new(unstructured.Unstructured)
		d.object, err = other, other.UnmarshalJSON(text)
		if other.Object["metadata"] == nil {
			delete(other.Object, "metadata") // No namespace could be set in an empty "metadata:".
		}
	}
	if d.miscased != "" {
		d.miscased = fmt.Sprintf("%s in a %s", d.miscased, header.Kind)
	}
	return d, err
}

// partsForV1 encodes what OLM v1 reads of a CSV.
func partsForV1(csv v1alpha1.ClusterServiceVersion) ([]byte, error) {
	parts := v1alpha1.ClusterServiceVersion{ObjectMeta: csv.ObjectMeta, Spec: v1alpha1.ClusterServiceVersionSpec{
		InstallModes: csv.Spec.InstallModes, InstallStrategy: csv.Spec.InstallStrategy,
		WebhookDefinitions: csv.Spec.WebhookDefinitions, APIServiceDefinitions: csv.Spec.APIServiceDefinitions,
	}}
	owned := &parts.Spec.CustomResourceDefinitions.Owned
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		*owned = append(*owned, v1alpha1.CRDDescription{Name: crd.Name})
	}
	return json.Marshal(parts)
}

// decodeInAnyCase also names the first key that is read only because letter case is ignored, and that changes what
// encode gives. Text with no unknown key is decoded once.
func decodeInAnyCase[T any](text []byte, encode func(T) ([]byte, error)) (value *T, miscased string, err error) {
	exact, loose := new(T), new(T)
	unknown, err := strictjson.UnmarshalStrict(text, exact, strictjson.DisallowUnknownFields)
	if err == nil && len(unknown) == 0 {
		return exact, "", nil
	}
	if err := json.Unmarshal(text, loose); err != nil {
		return loose, "", err
	}
	read, err := encode(*loose)
	if readExactly, _ := encode(*exact); bytes.Equal(read, readExactly) {
		return loose, "", err
	}
	known := strings.ToLower(string(read))
	for _, fault := range unknown {
		if field, ok := errors.AsType[strictjson.FieldError](fault); ok {
			if path := field.FieldPath(); strings.Contains(known, strings.ToLower(`"`+path[strings.LastIndex(path, ".")+1:]+`":`)) {
				return loose, path, err
			}
		}
	}
	return loose, "a key", err // The decoder lists only so many.
}
