package steps_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/released"
	"github.com/olmspec/olmspec/steps"
)

var (
	optionalClause = regexp.MustCompile(` \[([^\]]*)\]`)
	placeholder    = regexp.MustCompile(`"[^"]*"|\b(?:N|KIND|SUBJECT)\b`)
)

// filled gives each of a phrase's arguments a value of its own.
func filled(phrase string) string {
	samples := map[string]string{
		`"V"`: `"1.1.0"`, `"OLD"`: `"1.0.0"`, `"RANGE"`: `">=1.0.0"`, `"VERSIONS"`: `"1.x"`, `"V, V, ..."`: `"1.0.0, 1.1.0"`, `"RELEASE"`: `"4.21"`,
		`"PHASE"`: `"Failed"`, `"STATE"`: `"AtLatestKnown"`, `"STATUS"`: `"True"`, `"CAUSE"`: `"awaiting-approval"`,
		"N": "3", "KIND": "ConfigMap", "SUBJECT": "subscription",
	}
	return placeholder.ReplaceAllStringFunc(phrase, func(name string) string {
		if first, _, isChoice := strings.Cut(name, "|"); isChoice {
			return first + `"`
		} else if sample, ok := samples[name]; ok {
			return sample
		}
		return strings.ToLower(name)
	})
}

// spellings lists a filled phrase with each choice of its optional clauses.
func spellings(phrase string) []string {
	clause := optionalClause.FindStringSubmatchIndex(phrase)
	if clause == nil {
		return []string{phrase}
	}
	before, inside, after := phrase[:clause[0]], phrase[clause[2]:clause[3]], phrase[clause[1]:]
	return append(spellings(before+after), spellings(before+" "+inside+after)...)
}

func eachSpelling(try func(step *steps.Step, text string)) {
	for _, step := range steps.Standard().Steps() {
		for _, text := range spellings(filled(step.Phrase)) {
			try(step, text)
		}
	}
}

func matching(text string) []*steps.Step {
	return slices.DeleteFunc(slices.Clone(steps.Standard().Steps()), func(step *steps.Step) bool { return !step.Pattern().MatchString(text) })
}

func TestNoTextMatchesTwoSteps(t *testing.T) {
	eachSpelling(func(step *steps.Step, text string) {
		if found := matching(text); !slices.Equal(found, []*steps.Step{step}) {
			t.Errorf("%s matches %d steps", text, len(found))
		}
		// A full stop makes the text go through rewording, which takes it only if it has one meaning.
		if loose := strings.TrimSuffix(text, ":") + " ."; steps.Standard().Wording(loose) != text {
			t.Errorf("%s is read as %s", loose, steps.Standard().Wording(loose))
		}
	})
}

func TestClausesComeInAnyOrder(t *testing.T) {
	for _, step := range steps.Standard().Steps() {
		phrase := filled(step.Phrase)
		clauses := optionalClause.FindAllString(phrase, -1)
		if len(clauses) < 2 || !strings.HasSuffix(phrase, strings.Join(clauses, "")) {
			continue
		}
		exact := optionalClause.ReplaceAllString(phrase, " $1")
		slices.Reverse(clauses)
		text := optionalClause.ReplaceAllString(phrase, "") + optionalClause.ReplaceAllString(strings.Join(clauses, ""), " $1")
		if got := steps.Standard().Wording(text); got != exact {
			t.Errorf("%s\nis read as %s", text, got)
		}
	}
}

// Wherever it is put, a negation or an argument either survives rewording, or keeps the text from being a step.
func TestNothingThatMattersIsDropped(t *testing.T) {
	negation := regexp.MustCompile(`\b(?:cannot|not|no|never|nothing)\b`)
	for _, step := range steps.Standard().Steps() {
		all := spellings(filled(step.Phrase))
		for _, exact := range slices.Compact([]string{all[0], all[len(all)-1]}) {
			words := strings.Fields(exact)
			for at := range len(words) + 1 {
				for _, extra := range []string{"not", "never", "no", `"9.9.9"`, `on channel "9.9.9"`, "unless"} {
					text := strings.Join(slices.Insert(slices.Clone(words), at, extra), " ")
					wording := steps.Standard().Wording(text)
					if len(negation.FindAllString(wording, -1)) != len(negation.FindAllString(text, -1)) ||
						strings.Contains(text, "9.9.9") != strings.Contains(wording, "9.9.9") || extra == "unless" && !strings.Contains(wording, extra) {
						t.Errorf("%s\nis read as %s", text, wording)
					}
				}
			}
		}
	}
}

// godog tries every pattern on a step's wording, so it must find the step that the vocabulary does, and no other.
func FuzzMatch(f *testing.F) {
	f.Add(`I subscribe to "app" on channel "a \"b\"" with manual approval`)
	f.Add(`Subscription "app" has condition "A" "True"`)
	f.Add(`"app" is instaled`)
	f.Add(`the CSV 'app.v1.0.0' should be in the Succeeded phase.`)
	vocabulary := steps.Standard()
	f.Fuzz(func(t *testing.T, text string) {
		found := vocabulary.Match(text)
		for _, step := range vocabulary.Steps() {
			if step.Pattern().MatchString(vocabulary.Wording(text)) != (step == found) {
				t.Errorf("godog and the vocabulary disagree on whether %q is %s", text, step.Phrase)
			}
		}
		if found == nil && vocabulary.Undefined(text) == nil {
			t.Errorf("%q is neither a step nor an error", text)
		}
	})
}

func TestEveryReleasedPhraseIsStillAStep(t *testing.T) {
	for _, phrase := range released.Phrases() {
		for _, text := range spellings(filled(phrase)) {
			if !released.IsStep(text) || steps.Standard().MatchExactly(text) == nil {
				t.Errorf("%s is no step", text)
			}
		}
	}
}
