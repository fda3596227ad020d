package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/olmspec/olmspec/catalogs"
)

// Read returns a bundle as operator-controller reads it from its image, with the items of a List in its place, or its refusal.
//
// Upstream: internal/operator-controller/rukpak/bundle/source/source.go, fsBundleSource.GetBundle.
func Read(bundle *catalogs.Manifests) (*catalogs.Manifests, error) {
	for _, stray := range bundle.Strays {
		path := "manifests/" + stray.Name
		if stray.IsDir {
			return nil, fmt.Errorf(`subdirectories are not allowed within the "manifests" directory of the bundle image filesystem: found %q`, path)
		}
		if err := decodeAll(path, stray.Text); err != nil {
			return nil, fmt.Errorf("error parsing objects in %q: %w", path, err)
		}
	}
	flat := *bundle
	flat.Others = nil
	for _, other := range bundle.Others {
		if err := checkMetadata(other); err != nil {
			// Upstream names the file, which a catalog does not keep.
			return nil, fmt.Errorf(`error parsing objects in "%s %s": unable to decode "%[1]s %[2]s": %w`, other.GetKind(), other.GetName(), err)
		}
		items, err := flatten(other)
		if err != nil {
			return nil, fmt.Errorf(`error parsing objects in "%s": %w`, other.GetKind(), err)
		}
		flat.Others = append(flat.Others, items...)
	}
	return &flat, nil
}

var errListInList = errors.New("*unstructured.Unstructured is not a list: no Items field in this object")

// flatten returns the items of a List, or else the object itself. Upstream tries to open a List in a List too, and fails.
//
// Upstream: k8s.io/cli-runtime pkg/resource/visitor.go, FlattenListVisitor.Visit.
func flatten(obj *unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	if !obj.IsList() {
		return []*unstructured.Unstructured{obj}, nil
	}
	list, err := obj.ToList()
	if err != nil {
		return nil, err
	}
	var items []*unstructured.Unstructured
	for i := range list.Items {
		if list.Items[i].IsList() {
			return nil, errListInList
		}
		items = append(items, &list.Items[i])
	}
	return items, nil
}

// metadataOnlyObject has upstream's name, which shows in the decoder's error.
type metadataOnlyObject struct {
	metav1.ObjectMeta `json:"metadata"`
}

// Upstream: k8s.io/cli-runtime pkg/resource/metadata_decoder.go, Decode.
func checkMetadata(obj *unstructured.Unstructured) error {
	text, err := json.Marshal(map[string]any{"metadata": obj.Object["metadata"]})
	return cmp.Or(err, json.Unmarshal(text, new(metadataOnlyObject)))
}

// Upstream: k8s.io/cli-runtime pkg/resource/visitor.go, StreamVisitor.Visit.
func decodeAll(path string, text []byte) error {
	documents := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), len(text))
	for {
		var document runtime.RawExtension
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("error parsing %s: %w", path, err)
		} else if document.Raw == nil {
			continue // It has only comments.
		}
		if _, err := runtime.Decode(unstructured.UnstructuredJSONScheme, document.Raw); err != nil {
			return fmt.Errorf("unable to decode %q: %w", path, err)
		}
	}
}
