// Package admission checks and defaults ClusterCatalogs and ClusterExtensions as upstream's standard CRDs, webhook
// and policy do. The CRDs cannot be imported, so their rules are restated here, and a test holds the two together.
package admission

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// review collects what is wrong with one object. Fields are named by their dotted paths.
type review struct {
	// sent is nil for an object that was built in Go.
	sent kube.Fields
	// schema and rules are the faults under the OpenAPI schema, and under the CEL rules.
	schema, rules field.ErrorList
}

// value returns a field as the user sent it, or nil.
func (r *review) value(path string) any {
	if r.sent == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(r.sent.Object, strings.Split(path, ".")...)
	return value
}

// has tells an optional field that was sent empty from one that was left out.
func (r *review) has(path string) bool { return r.value(path) != nil }

// require reports whether a field was sent, and adds a fault if not. An object that was built in Go has them all.
func (r *review) require(path string) bool {
	if r.sent == nil || r.has(path) {
		return true
	}
	r.missing(path)
	return false
}

func (r *review) missing(path string) {
	r.schema = append(r.schema, field.Required(field.NewPath(path), ""))
}

// invalid adds a fault as the schema validator words it.
func (r *review) invalid(path string, value any, detail string) {
	r.schema = append(r.schema, field.Invalid(field.NewPath(path), value, path+" in body "+detail))
}

func (r *review) maxLength(path, value string, limit int) {
	if utf8.RuneCountInString(value) > limit {
		r.schema = append(r.schema, field.TooLong(field.NewPath(path), "", limit))
	}
}

func oneOf[S ~string](r *review, path string, value S, allowed ...S) {
	if !slices.Contains(allowed, value) {
		r.schema = append(r.schema, field.NotSupported(field.NewPath(path), string(value), allowed))
	}
}

// rule adds the fault of a CEL rule that does not hold. Kubernetes 1.34 shows the field's type for its value.
func (r *review) rule(holds bool, path, fieldType, message string) {
	if !holds {
		r.rules = append(r.rules, field.Invalid(field.NewPath(path), fieldType, message))
	}
}

// refusal leaves out the CEL rules if the object is too malformed for the API server to evaluate them.
func (r *review) refusal(kind object.Kind, name string) error {
	if slices.ContainsFunc(r.schema, func(fault *field.Error) bool { return fault.Type != field.ErrorTypeInvalid }) {
		r.rules = field.ErrorList{field.Invalid(nil, nil,
			"some validation rules were not checked because the object was invalid; correct the existing errors to complete validation")}
	}
	if faults := slices.Concat(r.schema, r.rules); len(faults) > 0 {
		return apierrors.NewInvalid(kind.GroupKind(), name, faults)
	}
	return nil
}

// pattern is compiled when it is first used.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
