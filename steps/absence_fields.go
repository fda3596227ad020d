package steps

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// checkFieldNames refuses a field that the kind lacks. Said to be empty, such a field would match any object.
func checkFieldNames(kind object.Kind, subset map[string]any) error {
	if _, builtIn := object.Known(kind.GroupKind()); !builtIn {
		return nil
	}
	written := &unstructured.Unstructured{Object: emptiesAsNull(subset).(map[string]any)}
	written.SetGroupVersionKind(kind.GroupVersionKind)
	if _, err := object.TypedStrictly(written); err != nil && strings.Contains(err.Error(), "unknown field") {
		return fmt.Errorf("a %s can have nothing there, so %w: %w", kind.Kind, ErrCannotFail, err)
	}
	return nil
}

// emptiesAsNull copies decoded JSON. An empty list where a mapping belongs would stop the search for unknown fields.
func emptiesAsNull(value any) any {
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 {
			return nil
		}
		fields := map[string]any{}
		for name, field := range value {
			fields[name] = emptiesAsNull(field)
		}
		return fields
	case []any:
		if len(value) == 0 {
			return nil
		}
		var items []any
		for _, item := range value {
			items = append(items, emptiesAsNull(item))
		}
		return items
	default:
		return value
	}
}

// checkEmptyFields warns of a field that is said to be empty, and is a slip away from one that is not. That covers
// what has no Go type: custom resources, labels and annotations.
func (c *call) checkEmptyFields(want, have map[string]any) {
	for name, value := range want {
		found, present := have[name]
		wanted, _ := value.(map[string]any)
		if inner, isMapping := found.(map[string]any); isMapping {
			c.checkEmptyFields(wanted, inner)
		}
		for other := range have {
			if _, alsoStated := want[other]; !present && !alsoStated && suggest.IsSlip(name, other) {
				c.warnf("%q is said to be empty, and the object has %q", name, other)
			}
		}
	}
}

// checkAbsentCondition looks at the type of a condition that an object is said not to have.
func (c *call) checkAbsentCondition(obj object.Object, kind object.Kind, conditionType string) error {
	if err := checkConditionType(kind, conditionType); err != nil {
		return fmt.Errorf("%w: %w", ErrCannotFail, err)
	}
	if len(validation.IsQualifiedName(conditionType)) > 0 {
		return fmt.Errorf("no condition can have the type %q, so %w", conditionType, ErrCannotFail)
	}
	known, _ := conditionTypes(kind)
	_, builtIn := object.Known(kind.GroupKind())
	// A custom resource that has conditions has a controller, which may know further ones.
	hasController := !builtIn && len(cluster.ConditionsOf(obj)) > 0
	written := slices.ContainsFunc(c.Script, func(input Input) bool {
		return input.DocString != nil && strings.Contains(*input.DocString, conditionType)
	})
	if !slices.Contains(known, conditionType) && !hasController && !written {
		c.warnf("nothing here is known to give this %s the condition %q%s", kind.Kind, conditionType, suggest.Hint(conditionType, known))
	}
	return nil
}
