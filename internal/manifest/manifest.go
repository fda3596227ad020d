// Package manifest reads Kubernetes objects from YAML or JSON, and keeps the line that each starts on.
package manifest

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/usertext"
)

// MaxFileSize is the limit on a file of manifests.
const MaxFileSize = 64 << 20

// Document is one object.
type Document struct {
	Line   int
	Object *unstructured.Unstructured
}

var separator = regexp.MustCompile(`(?m)^---(?:[ \t\r]|$)`)

// Parse returns the objects of a text with one or more documents, the items of a List among them. Its errors
// are a *usertext.Error in file.
func Parse(file string, text []byte) ([]Document, error) {
	var documents []Document
	start, linesBefore := 0, 0
	for _, span := range append(separator.FindAllIndex(text, -1), []int{len(text)}) {
		chunk := text[start:span[0]]
		objects, err := parseDocument(chunk)
		if err != nil {
			return nil, Locate(file, linesBefore, err)
		}
		for _, obj := range objects {
			documents = append(documents, Document{Line: linesBefore + 1, Object: obj})
		}
		start, linesBefore = span[0], linesBefore+bytes.Count(chunk, []byte("\n"))
	}
	if len(documents) == 0 {
		return nil, &usertext.Error{File: file, Line: 1, Err: errors.New("there is no object in it")}
	}
	return documents, nil
}

func parseDocument(text []byte) ([]*unstructured.Unstructured, error) {
	encoded, err := yaml.YAMLToJSONStrict(text)
	if err != nil || string(encoded) == "null" {
		return nil, err
	}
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
		if obj.GetAPIVersion() == "" || obj.GetKind() == "" || obj.GetName() == "" {
			return nil, errors.New("an object needs an apiVersion, a kind and a metadata.name")
		}
	}
	return objects, nil
}

var yamlPlace = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s+)?line (\d+): (.*)`)

// Locate places an error of the YAML library in a file, of which it read the part after linesBefore.
func Locate(file string, linesBefore int, err error) error {
	parts := yamlPlace.FindStringSubmatch(err.Error())
	if parts == nil {
		return &usertext.Error{File: file, Line: linesBefore + 1, Err: err}
	}
	line, _ := strconv.Atoi(parts[1])
	return &usertext.Error{File: file, Line: linesBefore + line, Err: errors.New("bad YAML: " + parts[2])}
}
