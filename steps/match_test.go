package steps_test

import (
	"testing"

	"github.com/olmspec/olmspec/steps"
)

// godog tries every pattern on a step's text, so it must find the step that the vocabulary does, and no other.
func FuzzMatch(f *testing.F) {
	f.Add(`I subscribe to "app" on channel "a \"b\"" with manual approval`)
	f.Add(`Subscription "app" has condition "A" "True"`)
	f.Add(`"app" is instaled`)
	vocabulary := steps.Standard()
	f.Fuzz(func(t *testing.T, text string) {
		found := vocabulary.Match(text)
		for _, step := range vocabulary.Steps() {
			if step.Pattern().MatchString(text) != (step == found) {
				t.Errorf("godog and the vocabulary disagree on whether %q is %s", text, step.Phrase)
			}
		}
		if found == nil && vocabulary.Undefined(text) == nil {
			t.Errorf("%q is neither a step nor an error", text)
		}
	})
}
