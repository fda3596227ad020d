package apicheck

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// spot is one field of the object under review. What is found wrong there joins that object's faults.
type spot struct {
	path   *field.Path
	faults *field.ErrorList
}

func (s spot) child(name string, more ...string) spot {
	return spot{s.path.Child(name, more...), s.faults}
}
func (s spot) index(i int) spot    { return spot{s.path.Index(i), s.faults} }
func (s spot) key(key string) spot { return spot{s.path.Key(key), s.faults} }

func (s spot) add(faults ...*field.Error)       { *s.faults = append(*s.faults, faults...) }
func (s spot) required(detail string)           { s.add(field.Required(s.path, detail)) }
func (s spot) forbidden(detail string)          { s.add(field.Forbidden(s.path, detail)) }
func (s spot) invalid(value any, detail string) { s.add(field.Invalid(s.path, value, detail)) }
func (s spot) duplicate(value any)              { s.add(field.Duplicate(s.path, value)) }

// each adds a fault for each complaint.
func (s spot) each(value any, complaints []string) {
	for _, complaint := range complaints {
		s.invalid(value, complaint)
	}
}

// passes runs checks, and reports whether they found nothing.
func (s spot) passes(checks func()) bool {
	before := len(*s.faults)
	checks()
	return len(*s.faults) == before
}

// present reports whether a required text is there.
func (s spot) present(text string) bool {
	if text == "" {
		s.required("")
	}
	return text != ""
}

func (s spot) immutable(now, before any) {
	if !equality.Semantic.DeepEqual(now, before) {
		s.invalid(now, apivalidation.FieldImmutableErrorMsg)
	}
}

func (s spot) dnsLabel(text string) {
	if !isDNSLabel(text) {
		s.each(text, validation.IsDNS1123Label(text))
	}
}

func (s spot) domain(text string) {
	if !isDomain(text) {
		s.each(text, validation.IsDNS1123Subdomain(text))
	}
}

func (s spot) qualifiedName(text string) {
	if !isKey(text) {
		s.each(text, validation.IsQualifiedName(text))
	}
}

func (s spot) labels(labels map[string]string) {
	if !areLabels(labels) {
		s.add(inStableOrder(metavalidation.ValidateLabels(labels, s.path))...)
	}
}

func (s spot) annotations(annotations map[string]string) {
	if !areAnnotations(annotations) {
		s.add(inStableOrder(apivalidation.ValidateAnnotations(annotations, s.path))...)
	}
}

func (s spot) selector(selector *metav1.LabelSelector) {
	if selector != nil && (len(selector.MatchExpressions) > 0 || !areLabels(selector.MatchLabels)) {
		s.add(inStableOrder(metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, s.path))...)
	}
}

// notNegative accepts nil.
func notNegative[N int32 | int64](s spot, number *N) {
	if number != nil && *number < 0 {
		s.invalid(*number, apivalidation.IsNegativeErrorMsg)
	}
}

func oneOf[S ~string](s spot, value S, allowed ...S) {
	if !slices.Contains(allowed, value) {
		unsupported(s, value, allowed...)
	}
}

func unsupported[S ~string](s spot, value any, allowed ...S) {
	s.add(field.NotSupported(s.path, value, allowed))
}

// optionalOneOf is for a field that may be left empty, or that gets a default then.
func optionalOneOf[S ~string](s spot, value S, allowed ...S) {
	if value != "" {
		oneOf(s, value, allowed...)
	}
}

func requiredOneOf[S ~string](s spot, value S, allowed ...S) {
	if s.present(string(value)) {
		oneOf(s, value, allowed...)
	}
}

func oneOfIfSet[S ~string](s spot, value *S, allowed ...S) {
	if value != nil {
		oneOf(s, *value, allowed...)
	}
}

// seen finds the values that occur twice in a list.
type seen[T comparable] map[T]bool

// again notes a value, and reports whether it was noted before.
func (s seen[T]) again(value T) bool {
	was := s[value]
	s[value] = true
	return was
}

// inStableOrder sorts faults that upstream finds in the order of a Go map.
func inStableOrder(faults field.ErrorList) field.ErrorList {
	slices.SortStableFunc(faults, func(a, b *field.Error) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), strings.Compare(a.Error(), b.Error()))
	})
	return faults
}
