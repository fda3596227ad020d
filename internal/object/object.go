// Package object is the Kubernetes objects that pass between steps and clusters: upstream's Go types for the
// kinds that OLM's rules read, and unstructured objects for all others.
package object

import (
	"encoding/json"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a Kubernetes object. One that a cluster was given, or has returned, is shared and must not be edited.
type Object interface {
	metav1.Object
	runtime.Object
}

// Ref names an object. Namespace is empty for a cluster-scoped kind.
type Ref struct {
	Kind      Kind
	Namespace string
	Name      string
}

// Ref names the object of this kind, ignoring the namespace if the kind has none.
func (k Kind) Ref(namespace, name string) Ref {
	if !k.Namespaced {
		namespace = ""
	}
	return Ref{Kind: k, Namespace: namespace, Name: name}
}

func (r Ref) String() string { return fmt.Sprintf("%s %q", r.Kind.Kind, r.Name) }

// RefTo names obj.
func RefTo(obj Object) Ref { return KindOf(obj).Ref(obj.GetNamespace(), obj.GetName()) }

// ShallowCopy returns a copy whose top-level fields can be set. Its maps and slices are still shared.
func ShallowCopy[T Object](obj T) T {
	if u, ok := Object(obj).(*unstructured.Unstructured); ok {
		return Object(u.DeepCopy()).(T)
	}
	original := reflect.ValueOf(obj).Elem()
	clone := reflect.New(original.Type())
	clone.Elem().Set(original)
	return clone.Interface().(T)
}

// Typed converts obj to its kind's Go type, if it has one in that version, dropping unknown fields.
func Typed(obj *unstructured.Unstructured) (Object, error) { return convert(obj, false) }

// TypedStrictly is Typed, but refuses unknown fields, as kubectl has the API server do.
func TypedStrictly(obj *unstructured.Unstructured) (Object, error) { return convert(obj, true) }

// TypedInAnyCase is Typed, but minds no letter case in the names of fields, as OLM v0 does with a bundle's manifests.
func TypedInAnyCase(obj *unstructured.Unstructured) (Object, error) {
	goType := registry().typeOf[obj.GroupVersionKind()]
	text, err := json.Marshal(obj.Object)
	switch {
	case err != nil:
		return nil, err
	case KindOf(obj) == Secret: // It is kept without its Go type.
		secret := new(corev1.Secret)
		if err := json.Unmarshal(text, secret); err != nil {
			return nil, err
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(secret)
		return &unstructured.Unstructured{Object: fields}, err
	case goType == nil:
		return obj, nil
	}
	typed := reflect.New(goType.Elem()).Interface().(Object)
	return typed, json.Unmarshal(text, typed)
}

func convert(obj *unstructured.Unstructured, strict bool) (Object, error) {
	goType := registry().typeOf[obj.GroupVersionKind()]
	if goType == nil {
		return obj, nil
	}
	typed := reflect.New(goType.Elem()).Interface().(Object)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, typed, strict); err != nil {
		return nil, err
	}
	return typed, nil
}

// Unstructured returns obj's JSON form, with its apiVersion and kind. The result may be edited.
func Unstructured(obj Object) (*unstructured.Unstructured, error) {
	if u, ok := obj.(*unstructured.Unstructured); ok {
		return u.DeepCopy(), nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return nil, err
	}
	u := &unstructured.Unstructured{Object: fields}
	u.SetGroupVersionKind(KindOf(obj).GroupVersionKind)
	return u, nil
}
