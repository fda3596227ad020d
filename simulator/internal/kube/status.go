package kube

import (
	"reflect"

	"github.com/olmspec/olmspec/internal/object"
)

// KeepStatus gives obj the status of old, or none if old is nil: status is a subresource, which a write to the
// object itself does not reach. Objects without a Go type are left as they are.
func KeepStatus(old, obj object.Object) {
	status := reflect.ValueOf(obj).Elem().FieldByName("Status")
	switch {
	case !status.IsValid():
	case old == nil:
		status.SetZero()
	default:
		status.Set(reflect.ValueOf(old).Elem().FieldByName("Status"))
	}
}
