package steps

import (
	"cmp"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

func dialectConditionSteps() []Step {
	return []Step{{
		Phrase: `ClusterExtension is available`,
		Help:   "Installed is True. The health of its pods plays no part.",
		role:   assertion,
		run: on((*call).extension, func(_ *call, extension *ocv1.ClusterExtension) error {
			_, err := expectReport(extension, cluster.Condition{Type: ocv1.TypeInstalled, Status: "True"})
			return err
		}),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS [with Reason REASON]`,
		Help:   "Without a name, the extension is ${NAME}.",
		role:   assertion, run: on((*call).extension, expectMessageThat(func(*call, string) error { return nil })),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS with Reason REASON and Message:`,
		Help:   "The message is the doc string, with each run of white space made one space.",
		role:   assertion, takes: aDocString,
		run: on((*call).extension, expectMessageThat(func(c *call, message string) error {
			if want := collapseSpace(c.doc); message != want {
				return mismatchf("the message is another").sides(want, message)
			}
			return nil
		})),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS with Reason REASON and Message includes:`,
		Help:   "The message contains the doc string. Runs of white space count as one.",
		role:   assertion, takes: aDocString,
		run: on((*call).extension, expectMessageThat(func(c *call, message string) error { return c.expectMessage([]string{message}, c.doc) })),
	}, {
		Phrase:  `ClusterExtension latest generation has been reconciled`,
		Help:    `Progressing was written for the current spec. Also "ClusterExtension has been reconciled the latest generation".`,
		pattern: anyOf(`ClusterExtension(?: latest generation)? has(?: been)? reconciled(?: the latest generation)?`),
		role:    assertion,
		run: on((*call).extension, func(_ *call, extension *ocv1.ClusterExtension) error {
			progressing := meta.FindStatusCondition(extension.Status.Conditions, ocv1.TypeProgressing)
			if progressing == nil || progressing.ObservedGeneration != extension.Generation {
				return mismatchf("%s has no condition Progressing for generation %d", object.RefTo(extension), extension.Generation)
			}
			return nil
		}),
	}, {
		Phrase: `catalog "C" reports TYPE as STATUS [with Reason REASON]`,
		Help:   "A condition of the ClusterCatalog.",
		role:   assertion, needs: publicCatalogNeed,
		run: func(c *call) error {
			catalog, err := c.existing(object.ClusterCatalog.Ref("", dialectCatalog(c.arg("C"))))
			if err == nil {
				_, err = expectReport(catalog, c.claimedCondition())
			}
			return err
		},
	}}
}

func expectMessageThat(check func(c *call, message string) error) func(*call, *ocv1.ClusterExtension) error {
	return func(c *call, extension *ocv1.ClusterExtension) error {
		message, err := expectReport(extension, c.claimedCondition())
		if err != nil {
			return err
		}
		return check(c, message)
	}
}

func (c *call) claimedCondition() cluster.Condition {
	return cluster.Condition{Type: c.arg("TYPE"), Status: c.arg("STATUS"), Reason: c.arg("R")}
}

// expectReport checks a condition's status, and its reason if one is wanted. It returns the message.
func expectReport(obj object.Object, want cluster.Condition) (string, error) {
	found, ok := cluster.ConditionsOf(obj).Find(want.Type)
	switch {
	case !ok:
		return "", mismatchf("%s has no condition %s", object.RefTo(obj), want.Type).sides(want.String())
	case found.Status != want.Status || found.Reason != cmp.Or(want.Reason, found.Reason):
		return "", mismatchf("%s has another %s condition", object.RefTo(obj), want.Type).sides(want.String(), found.String(), found.Message)
	default:
		return found.Message, nil
	}
}
