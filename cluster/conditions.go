package cluster

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/object"
)

// Condition is a status condition of any kind of object.
type Condition struct {
	Type, Status, Reason, Message string
}

// String leaves out the message, as in "Installed=True/Succeeded".
func (c Condition) String() string {
	if c.Reason == "" {
		return c.Type + "=" + c.Status
	}
	return c.Type + "=" + c.Status + "/" + c.Reason
}

// Conditions are an object's status conditions.
type Conditions []Condition

// Find returns the condition of a type, and whether there is one.
func (cs Conditions) Find(conditionType string) (Condition, bool) {
	for _, c := range cs {
		if c.Type == conditionType {
			return c, true
		}
	}
	return Condition{}, false
}

// ConditionsOf reads status.conditions. A CSV has none: its list of that name is a log of phases.
func ConditionsOf(obj object.Object) Conditions {
	var conditions Conditions
	switch obj := obj.(type) {
	case nil, *v1alpha1.ClusterServiceVersion:
	case *v1alpha1.Subscription:
		for _, c := range obj.Status.Conditions {
			conditions = append(conditions, Condition{string(c.Type), string(c.Status), c.Reason, c.Message})
		}
	case *ocv1.ClusterExtension:
		conditions = fromStandard(obj.Status.Conditions)
	default:
		conditions = fromFields(obj)
	}
	return conditions
}

func fromStandard(standard []metav1.Condition) Conditions {
	conditions := make(Conditions, len(standard))
	for i, c := range standard {
		conditions[i] = Condition{c.Type, string(c.Status), c.Reason, c.Message}
	}
	return conditions
}

func fromFields(obj object.Object) Conditions {
	u, err := object.Unstructured(obj)
	if err != nil {
		return nil
	}
	items, _, _ := unstructured.NestedSlice(u.Object, "status", "conditions")
	var conditions Conditions
	for _, item := range items {
		fields, _ := item.(map[string]any)
		text := func(name string) string { value, _ := fields[name].(string); return value }
		conditions = append(conditions, Condition{text("type"), text("status"), text("reason"), text("message")})
	}
	return conditions
}
