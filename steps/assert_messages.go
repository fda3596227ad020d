package steps

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func messageAssertions() []Step {
	v1First := []cluster.API{cluster.V1, cluster.V0, cluster.April2023, cluster.October2023}
	return []Step{{
		Phrase: string(phrase.MessageContains),
		Help:   "Of the condition, phase or failure asserted just before. Runs of white space count as one.",
		Example: `When I subscribe to "app" on channel "nightly"
Then resolution fails
And its message contains "subscription app exists"`,
		APIs: everyAPI, role: assertion, readsMessage: true, run: func(c *call) error { return c.expectInLastMessage(c.arg("TEXT")) },
	}, {
		Phrase: phrase.MessageContainsLines,
		Help:   "The same, for a text of several lines.",
		Example: `When I subscribe to "app" on channel "nightly"
Then resolution fails
And its message contains:
  """
  no operators found in channel nightly
  of package app
  """`,
		APIs: everyAPI, role: assertion, takes: aDocString, readsMessage: true, run: func(c *call) error { return c.expectInLastMessage(c.doc) },
	}, {
		Phrase: `its message does not contain "TEXT"`,
		Help:   "If the step before found several messages, none does.",
		Example: `When I subscribe to "app" on channel "nightly"
Then resolution fails
And its message does not contain "package db"`,
		APIs: everyAPI, role: assertion, readsMessage: true, run: expectNotInLastMessage,
	}, {
		Phrase: `it is rejected [with "TEXT"]`,
		Help:   "The API server refused the write of the step before. Without this step, a refusal fails the scenario.",
		Example: `When I install extension "app" at version "one"
Then it is rejected with "invalid version expression"`,
		APIs: v1First, role: assertion, excuses: isRejection,
		run: func(c *call) error {
			rejection, rejected := errors.AsType[*apierrors.StatusError](c.last.excused)
			if !rejected {
				return mismatchf("the write was accepted")
			}
			if strings.Contains(rejection.Error(), "unknown field") && c.arg("TEXT") == "" && !c.scriptHas("unknown field") {
				c.warnf("the write was refused for what may be a typo, and no step asserts on that: %s", abridged(rejection.Error()))
			}
			return c.expectMessage([]string{rejection.Error()}, c.arg("TEXT"))
		},
	}, {
		Phrase: `the last write warns "TEXT"`,
		Help:   "The API server accepted the last step's write, with a warning that contains TEXT.",
		Example: `Given I install extension "app"
When I patch ClusterExtension "app" with:
  """
  spec: {serviceAccount: {name: installer}}
  """
Then the last write warns "spec.serviceAccount is deprecated"`,
		APIs: v1First, role: assertion,
		run: func(c *call) error {
			if len(c.last.warnings) == 0 {
				return mismatchf("the last write gave no warning")
			}
			return c.expectMessage(c.last.warnings, c.arg("TEXT"))
		},
	}}
}

func isRejection(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err)
}

func (w *World) expectInLastMessage(text string) error {
	if w.messages == nil {
		return errors.New("the step before this one asserted no condition, phase or failure, so there is no message")
	}
	return w.expectMessage(w.messages, text)
}

// severalTexts matches a text whose first quote ends an argument, as between the outer quotes of "a" or "b".
var severalTexts = regexp.MustCompile(`^[^"]*[^" ]",? [^"]*"`)

func expectNotInLastMessage(c *call) error {
	if err := cmp.Or(c.variables.CheckSet(c.text), c.expectInLastMessage("")); err != nil {
		return err
	}
	text := collapseSpace(c.arg("TEXT"))
	if severalTexts.MatchString(text) {
		return fmt.Errorf("all between the outer quotes is read as one text, so %w; give each text a step of its own", ErrCannotFail)
	}
	for _, message := range c.messages {
		if strings.Contains(collapseSpace(message), text) {
			return mismatchf("the message contains the text").sides("(no "+text+")", message)
		}
		if strings.Contains(strings.ToLower(collapseSpace(message)), strings.ToLower(text)) {
			c.warnf("the message has this text in another letter case: %s", abridged(message))
		}
	}
	return nil
}

// expectMessage holds if one of the messages contains text. Those that do are kept for "its message contains".
func (w *World) expectMessage(messages []string, text string) error {
	text = collapseSpace(text)
	matching := slices.DeleteFunc(slices.Clone(messages), func(message string) bool {
		return !strings.Contains(collapseSpace(message), text)
	})
	if len(matching) == 0 {
		return mismatchf("the message does not contain the text").sides(text, messages...)
	}
	w.messages = matching
	return nil
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
