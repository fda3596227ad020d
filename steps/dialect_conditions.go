package steps

import (
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/olmspec/olmspec/internal/object"
)

func dialectConditionSteps() []Step {
	return []Step{{
		Phrase: `ClusterExtension is available`,
		Help:   "Installed is True. The health of its pods plays no part.",
		role:   assertion,
		run: on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
			return c.expectCondition(extension, object.ClusterExtension, ocv1.TypeInstalled, "True", clause{})
		}),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS [with Reason REASON]`,
		Help:   "Without a name, the extension is ${NAME}.",
		role:   assertion, run: expectReport(func(*call, string) error { return nil }),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS with Reason REASON and Message:`,
		Help:   "The message is the doc string, with each run of white space made one space.",
		role:   assertion, takes: aDocString,
		run: expectReport(func(c *call, message string) error {
			if want := collapseSpace(c.doc); message != want {
				return mismatchf("the message is another").sides(want, message)
			}
			return nil
		}),
	}, {
		Phrase: `ClusterExtension ["NAME"] reports TYPE as STATUS with Reason REASON and Message includes:`,
		Help:   "The message contains the doc string. Runs of white space count as one.",
		role:   assertion, takes: aDocString,
		run: expectReport(func(c *call, message string) error { return c.expectMessage([]string{message}, c.doc) }),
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
			if err != nil {
				return err
			}
			return expectClaimedCondition(c, catalog, object.ClusterCatalog)
		},
	}}
}

// expectReport checks the claimed condition of an extension, and then its message.
func expectReport(check func(c *call, message string) error) func(*call) error {
	return on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
		if err := expectClaimedCondition(c, extension, object.ClusterExtension); err != nil {
			return err
		}
		return check(c, c.messages[0])
	})
}
