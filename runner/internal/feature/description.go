package feature

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/internal/scenario/released"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Gherkin takes any line between a heading and its first step for description, and ignores it. So a first step with
// a slip in it would be dropped.

// descriptionLines yields each line of a description, with its number.
func (r *reader) descriptionLines(heading *messages.Location, description string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := lineOf(heading)
		for line := range strings.Lines(description) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			// The description leaves out comments and leading blank lines, so its lines have to be searched for.
			for number++; number < len(r.lines) && r.line(number) != line; {
				number++
			}
			if !yield(number, line) {
				return
			}
		}
	}
}

func (r *reader) refuseDescription(number int, slip error) {
	r.fault(number, fmt.Errorf("%w, so Gherkin reads the line as description", slip))
}

var tagWithoutSign = regexp.MustCompile(`^(?:[^\pL\s]*(?:olm|variant|catches|since):[\w.-]+\s*)+$`)

// checkDescription looks for steps, headings and tags under any heading.
func (r *reader) checkDescription(scope *Scenario, heading *messages.Location, description string) {
	// A misspelt heading would have steps under it. With none, it is prose such as "Role: administrator".
	hasSteps := false
	for number, line := range r.descriptionLines(heading, description) {
		if r.endsInNewerClaim(line) {
			r.warn(scope, number, "this line ends in a step, but Gherkin reads it as description")
			continue
		}
		word, _, _ := strings.Cut(line, " ")
		hasSteps = hasSteps || slices.Contains(stepKeywords, word) || cmp.Or(r.misspeltStep(line), r.disguisedStep(line)) != nil
		if tagWithoutSign.MatchString(line) {
			r.warn(scope, number, "this looks like a tag, but does not start with @, so Gherkin reads the line as description")
		}
	}
	for number, line := range r.descriptionLines(heading, description) {
		if !hasSteps {
			return
		}
		if slip := r.slipIn(line); slip != nil && !r.endsInNewerClaim(line) {
			r.refuseDescription(number, slip)
			return
		}
	}
}

// endsInNewerClaim finds a line that would be refused for a claim that the first release lacked, and so took for prose.
func (r *reader) endsInNewerClaim(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	if slices.Contains(stepKeywords, word) || r.slipIn(line) == nil {
		return false
	}
	_, text := cutMarker(plain(line))
	return slices.ContainsFunc(tails(strings.TrimSuffix(text, ".")), func(tail string) bool {
		step := r.vocabulary.MatchExactly(tail)
		return step != nil && step.Asserts() && !released.IsStep(tail)
	})
}

var (
	leadingKeyword = regexp.MustCompile(`(?i)^(?:given|when|then)\b`)
	joinedStep     = regexp.MustCompile(`\b(?:Given|When) (.*)`)
)

// checkAboveSteps looks harder at the name and description of a scenario or Background. There a step is expected, so
// a line needs less likeness to one.
func (r *reader) checkAboveSteps(scope *Scenario, heading *messages.Location, name, description string, steps []*messages.Step) {
	// Text that repeats one of the steps is only about it.
	isLostAction := func(text string) bool {
		match := r.vocabulary.MatchExactly
		if strings.Contains(text, `"`) { // With no argument, a loosely worded step is prose.
			match = r.vocabulary.Match
		}
		step := match(text)
		return step != nil && !step.Asserts() && !slices.ContainsFunc(steps, func(s *messages.Step) bool { return s.Text == text })
	}
	if joined := joinedStep.FindStringSubmatch(name); joined != nil && isLostAction(joined[1]) {
		r.warn(scope, lineOf(heading), "the heading ends in a step, which Gherkin reads as part of the name; give it a line of its own")
	}
	startsSentence := true
	for number, line := range r.descriptionLines(heading, description) {
		marker, text := cutMarker(plain(line))
		word, _, hasColon := strings.Cut(line, ":")
		isSentence := strings.HasSuffix(text, ".")
		switch {
		case marker != "" && leadingKeyword.MatchString(text):
			r.refuseDescription(number, errMarker(marker))
		case suggest.Distance(word, "Scenario") <= 2 && hasColon && misspeltHeading(line) != nil:
			// The steps under it would join those of the heading above.
			r.refuseDescription(number, misspeltHeading(line))
		case slices.ContainsFunc(tails(strings.TrimSuffix(text, ".")), isLostAction):
			r.warn(scope, number, "this line ends in a step, but Gherkin reads it as description")
		case startsSentence && leadingKeyword.MatchString(text) && !isSentence && (strings.Contains(text, `"`) || strings.HasSuffix(description, line)):
			r.warn(scope, number, "this line starts like a step, but Gherkin reads it as description; a keyword has a capital letter and a space")
		}
		startsSentence = isSentence || leadingKeyword.MatchString(text)
	}
}

// tails returns what is left of a text after none, and after each of its first few words.
func tails(text string) []string {
	const mostWords = 12
	var list []string
	for more := true; more && len(list) < mostWords; _, text, more = strings.Cut(text, " ") {
		list = append(list, text)
	}
	return list
}

func errMarker(marker string) error { return fmt.Errorf("%q stands before this step", marker) }

// disguisedStep finds a step behind what word processors, lists and other languages put around it.
func (r *reader) disguisedStep(line string) error {
	marker, text := cutMarker(plain(line))
	keyword, found := "", r.readsAsStep(text, false)
	for candidate, rest := range afterKeywords(text) {
		if !found && r.readsAsStep(rest, true) {
			keyword, found = candidate, true
		}
	}
	switch {
	case !found:
		return nil
	case marker != "":
		return errMarker(marker)
	case keyword == "":
		return errors.New("this step has no keyword (Given, When, Then, And or But)")
	case slices.Contains(stepKeywords, keyword) && strings.HasPrefix(line, keyword+" "):
		return errors.New("this step is not under a Scenario: or Background: line, or has an invisible character before it")
	case slices.Contains(stepKeywords, keyword):
		return fmt.Errorf("keyword %q is not followed by a plain space", keyword)
	default:
		return fmt.Errorf("misspelt keyword %q (it needs a capital letter, and has to be in the file's language)", keyword)
	}
}

var singleQuoted = regexp.MustCompile("(^| )['`]([^'`]*)['`]")

// readsAsStep allows a slip or a full stop only in a text with an argument, since prose has the other steps' words too.
func (r *reader) readsAsStep(text string, afterKeyword bool) bool {
	text = singleQuoted.ReplaceAllString(text, `$1"$2"`)
	if !afterKeyword || !strings.Contains(text, `"`) {
		return r.vocabulary.MatchExactly(text) != nil
	}
	return r.vocabulary.Resembles(text) || !strings.HasSuffix(text, ".") && r.vocabulary.Match(text) != nil
}
