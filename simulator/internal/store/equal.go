package store

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/object"
)

func sameSpec(a, b object.Object) bool {
	if u, ok := a.(*unstructured.Unstructured); ok {
		return reflect.DeepEqual(u.Object["spec"], b.(*unstructured.Unstructured).Object["spec"])
	}
	x, y := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	spec, has := x.Type().FieldByName("Spec")
	return !has || sameField(x.FieldByIndex(spec.Index), y.FieldByIndex(spec.Index))
}

// sameBesideSpec is for objects with the same spec. It starts with the last field, the status, which is what most
// writes change.
func sameBesideSpec(a, b object.Object) bool {
	x, y := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for i := x.NumField() - 1; i >= 0; i-- {
		if !sameField(x.Field(i), y.Field(i)) {
			return false
		}
	}
	return true
}

// sameField compares through pointers, which spares copying the fields.
func sameField(x, y reflect.Value) bool {
	return reflect.DeepEqual(x.Addr().Interface(), y.Addr().Interface())
}
