package steps

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func dialectApplySteps() []Step {
	return []Step{{
		Phrase: `namespace "NAME" is available`,
		Help:   "Creates it.",
		run: func(c *call) error {
			return c.apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.arg("NAME")}})
		},
	}, {
		Phrase:  `resource is applied`,
		Help:    `Applies the doc string as kubectl does. Also "namespace is applied", and "ClusterExtension is applied" or "is updated" with any text after it.`,
		pattern: anyOf(`(?:resource|namespace) is applied`, `ClusterExtension is (?:applied|updated)(?:\s.*)?`),
		takes:   aDocString, check: checkDocuments,
		run: func(c *call) error {
			err := applyDocuments(c)
			c.dialect.applied, c.dialect.warnings = true, c.last.warnings
			return err
		},
	}, {
		Phrase: `resource apply fails with error msg containing "TEXT"`,
		Help:   "The API server refuses the doc string.",
		role:   assertion, takes: aDocString,
		run: func(c *call) error {
			err := applyDocuments(c)
			if err == nil {
				return mismatchf("the write was accepted")
			}
			if refusal, refused := errors.AsType[*apierrors.StatusError](err); refused {
				return c.expectMessage([]string{refusal.Error()}, c.arg("TEXT"))
			}
			return err
		},
	}, {
		Phrase: `KIND apply emits warning:`,
		Help:   `The last apply's warnings contain the doc string. Each starts with "Warning: ", as kubectl prints it.`,
		role:   assertion, takes: aDocString,
		run: on((*call).printedWarnings, func(c *call, printed []string) error { return c.expectMessage(printed, c.doc) }),
	}, {
		Phrase: `KIND apply does not emit warning`,
		Help:   "The last apply gave none.",
		role:   assertion,
		run: on((*call).printedWarnings, func(_ *call, printed []string) error {
			if len(printed) > 0 {
				return mismatchf("the last apply gave a warning").sides("(none)", printed...)
			}
			return nil
		}),
	}}
}

// printedWarnings returns the API server's warnings about the last apply, as kubectl prints them.
func (c *call) printedWarnings() ([]string, error) {
	if !c.dialect.applied {
		return nil, errors.New("nothing was applied before this step")
	}
	return each(c.dialect.warnings, func(warning string) string { return "Warning: " + strings.TrimSpace(warning) }), nil
}
