package phrase_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/steps"
)

var (
	optionalClause = regexp.MustCompile(` \[[^\]]*\]`)
	argument       = regexp.MustCompile(optionalClause.String() + `|"[^"]*"|\b(?:N|KIND|SUBJECT)\b`)
)

func TestEachPhraseIsAStepAndHasTheTypeOfItsArguments(t *testing.T) {
	source, err := os.ReadFile("phrase.go")
	if err != nil {
		t.Fatal(err)
	}
	declarations := regexp.MustCompile("(?m)^\t(\\w+) +(\\w*) *= `(.*)`$").FindAllStringSubmatch(string(source), -1)
	if len(declarations) == 0 {
		t.Fatal("no phrase was found")
	}
	for _, declaration := range declarations {
		name, declaredType, text := declaration[1], declaration[2], declaration[3]
		// A step may have further optional clauses, which no code writes.
		isMeant := func(step *steps.Step) bool {
			return text == optionalClause.ReplaceAllStringFunc(step.Phrase, func(clause string) string {
				switch required := " " + strings.Trim(clause, " []"); {
				case strings.Contains(text, clause):
					return clause
				case strings.Contains(text, required):
					return required
				default:
					return ""
				}
			})
		}
		if !slices.ContainsFunc(steps.Standard().Steps(), isMeant) {
			t.Errorf("%s is no step's phrase", name)
			continue
		}
		count := len(argument.FindAllString(text, -1))
		types := map[int][]string{0: {""}, 5: {"OfSubscription"}, 6: {"OfExtension"}}[count]
		if !slices.Contains(append(types, fmt.Sprint("Of", count)), declaredType) {
			t.Errorf("%s has %d arguments, and type %q", name, count, declaredType)
		}
	}
}

func TestWith(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{phrase.Subscribe.With("app", "", "main", "", true), `I subscribe to "app" from catalog "main" with manual approval`},
		{phrase.Subscribe.With("app", "fast", "", "1.0.0", false), `I subscribe to "app" on channel "fast" starting at "1.0.0"`},
		{phrase.InstallExtension.With("app", "", "1.x", "", "", ""), `I install extension "app" at version "1.x"`},
		{phrase.ExtensionChannel.With("app", ""), `I switch extension "app" to channel ""`},
		{phrase.Priority.With("N [x]", "-3"), `catalog "N [x]" has priority -3`},
		{phrase.Delete.With("Secret", "KIND"), `I delete Secret "KIND"`},
		{phrase.ResolutionFails.With("no \"a\"\nThen b"), `resolution fails with "no "a" Then b"`},
	} {
		if test.got != test.want || steps.Standard().Match(test.got) == nil {
			t.Errorf("got %s, want the step %s", test.got, test.want)
		}
	}
}
