// Package manifest reads Kubernetes objects from YAML or JSON, and keeps the line that each starts on.
package manifest

import (
	"bytes"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// MaxFileSize is the limit on a file of manifests.
const MaxFileSize = 64 << 20

// maxValues bounds the memory of a file's objects, which are all kept.
const maxValues = 2_000_000

var errTooMuch = errors.New("with YAML aliases expanded, the documents are past the limit of 64 MiB or 2,000,000 values together")

// Document is one object.
type Document struct {
	Line   int
	Object *unstructured.Unstructured
}

// Parse returns the objects of a text with one or more documents, the items of a List among them. Its errors
// are a *usertext.Error in file.
func Parse(file string, text []byte) ([]Document, error) { return parse(file, text, true) }

// ParseUnnamed is Parse for a text that may also have documents with no name, as tools' configurations are.
func ParseUnnamed(file string, text []byte) ([]Document, error) { return parse(file, text, false) }

func parse(file string, text []byte, named bool) ([]Document, error) {
	var found []Document
	var size, values int
	err := documents.Each(bytes.NewReader(text), new(documents.Budget), func(d documents.Document) error {
		size += len(d.JSON)
		values += bytes.Count(d.JSON, []byte(",")) + bytes.Count(d.JSON, []byte("{")) + bytes.Count(d.JSON, []byte("["))
		if size > MaxFileSize || values > maxValues {
			return &usertext.Error{Line: d.Line, Err: errTooMuch}
		}
		if err := d.RefuseRepeatedKeys(); err != nil {
			return err
		}
		objects, err := objectsIn(d.JSON, named)
		if err != nil {
			return &usertext.Error{Line: d.Line, Err: err}
		}
		for _, obj := range objects {
			found = append(found, Document{Line: d.Line, Object: obj})
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = &usertext.Error{File: file, Line: 1, Err: errors.New("there is no object in it")}
	}
	return found, usertext.InFile(file, err)
}

func objectsIn(encoded []byte, named bool) ([]*unstructured.Unstructured, error) {
	obj := &unstructured.Unstructured{}
	if json.Unmarshal(encoded, &obj.Object) != nil {
		return nil, errors.New("the document is not a mapping")
	}
	objects := []*unstructured.Unstructured{obj}
	if obj.IsList() {
		list, err := obj.ToList()
		if err != nil {
			return nil, err
		}
		objects = objects[:0]
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
	for _, obj := range objects {
		if obj.GetAPIVersion() == "" || obj.GetKind() == "" || named && obj.GetName() == "" {
			return nil, errors.New("an object needs an apiVersion, a kind and a metadata.name")
		}
	}
	return objects, nil
}
