package store

import (
	"bytes"
	"reflect"
	"unsafe"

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

// sameField is reflect.DeepEqual with a short cut. Controllers edit shallow copies, so a field that they leave alone
// is the same in memory, bit for bit.
func sameField(x, y reflect.Value) bool {
	memory := func(field reflect.Value) []byte {
		return unsafe.Slice((*byte)(field.Addr().UnsafePointer()), field.Type().Size())
	}
	return bytes.Equal(memory(x), memory(y)) || reflect.DeepEqual(x.Addr().Interface(), y.Addr().Interface())
}
