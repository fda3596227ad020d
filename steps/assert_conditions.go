package steps

import (
	"cmp"
	"fmt"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

func conditionAssertions() []Step {
	return []Step{{
		Phrase: `SUBJECT "NAME" has condition "TYPE" ["STATUS"] [with reason "R"]` + inNamespace,
		Help:   "SUBJECT is subscription, extension, or a Kind. The default STATUS is True.",
		Example: `When I subscribe to "app" on channel "nightly"
Then subscription "app" has condition "ResolutionFailed" "True" with reason "ConstraintsNotSatisfiable"`,
		APIs: everyAPI, role: assertion, check: lintConditionType, run: onObject(expectClaimedCondition),
	}, {
		Phrase: `SUBJECT "NAME" has no condition "TYPE"` + inNamespace,
		Help:   "The object exists, and has no such condition, whether True or False.",
		Example: `When I subscribe to "app"
Then subscription "app" has no condition "ResolutionFailed"`,
		APIs: everyAPI, role: assertion, check: lintConditionType, run: onObject(expectNoCondition),
	}}
}

func expectClaimedCondition(c *call, obj object.Object, kind object.Kind) error {
	return c.expectCondition(obj, kind, c.arg("TYPE"), cmp.Or(c.arg("STATUS"), "True"), c.clause("R"))
}

func (c *call) expectCondition(obj object.Object, kind object.Kind, conditionType, status string, reason clause) error {
	subject := fmt.Sprintf("%s %q", kind.Kind, obj.GetName())
	conditions := cluster.ConditionsOf(obj)
	if found, ok := conditions.Find(conditionType); ok {
		return c.expectState(subject, found.Type+" condition", status, reason, found)
	}
	want := cluster.Condition{Type: conditionType, Status: status, Reason: reason.value}
	return mismatchf("%s has no condition %s", subject, want.Type).sides(want.String(), each(conditions, cluster.Condition.String)...)
}

// expectState compares a condition's status, or a phase, and the reason if the step gives one.
func (c *call) expectState(subject, what, want string, reason clause, found cluster.Condition) error {
	if found.Status == want && (!reason.given || found.Reason == reason.value) {
		return c.expectMessage([]string{found.Message}, "")
	}
	if reason.given {
		want += " with reason " + reason.value
	}
	lines := []string{found.Status}
	if found.Reason != "" {
		lines[0] += " with reason " + found.Reason
	}
	if found.Message != "" {
		lines = append(lines, found.Message)
	}
	return mismatchf("%s has another %s", subject, what).sides(want, lines...)
}

func expectNoCondition(c *call, obj object.Object, kind object.Kind) error {
	conditionType := c.arg("TYPE")
	if found, ok := cluster.ConditionsOf(obj).Find(conditionType); ok {
		return mismatchf("%s %q has condition %s", kind.Kind, obj.GetName(), conditionType).sides("(none)", found.String(), found.Message)
	}
	return c.checkAbsentCondition(obj, kind, conditionType)
}

func lintConditionType(c *call) error {
	subject, kind := c.arg("KIND"), c.API.RequestKind()
	if subject != "subscription" && subject != "extension" {
		var served bool
		if kind, served, _ = c.findKind(func(kind object.Kind) bool { return kind.Kind == subject }); !served {
			return nil // A CRD may define it.
		}
	}
	return checkConditionType(kind, c.arg("TYPE"))
}
