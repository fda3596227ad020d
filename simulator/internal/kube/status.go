package kube

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

// KeepStatus gives obj the status of old, or none if old is nil: status is a subresource, which a write to the
// object itself does not reach. Objects without a Go type are left as they are.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresource/strategy.go, PrepareForUpdate.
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

// WithCondition returns a copy of the conditions with one set. Unlike meta.SetStatusCondition, it reads no clock.
func WithCondition(conditions []metav1.Condition, condition metav1.Condition) []metav1.Condition {
	conditions = slices.Clone(conditions)
	if old := meta.FindStatusCondition(conditions, condition.Type); old != nil {
		*old = condition
		return conditions
	}
	return append(conditions, condition)
}
