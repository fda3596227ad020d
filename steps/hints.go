package steps

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/internal/suggest"
)

// ErrUndefined marks a text that no step matches.
var ErrUndefined = errors.New("undefined step")

// withHints adds hints to an error, the first after lead and each other on a line of its own.
func withHints(err error, lead string, hints []string) error {
	if len(hints) == 0 {
		return err
	}
	return &grammar.Hinted{Err: fmt.Errorf("%w; %s: %s", err, lead, strings.Join(hints, "\n  or: ")), Hints: hints}
}

// Undefined is the error for a text that no step matches. It names the nearest steps.
func (v *Vocabulary) Undefined(text string) error { return v.UndefinedIn(Setting{}, Input{Text: text}) }

// UndefinedIn is Undefined with hints that suit the scenario's API and the step's keyword.
func (v *Vocabulary) UndefinedIn(setting Setting, input Input) error {
	err := ErrUndefined
	if slip := typographySlip(input.Text); slip != "" {
		err = fmt.Errorf("%w; it has %s", err, slip)
	}
	if waits.MatchString(quotedText.ReplaceAllString(input.Text, "")) && v.grammar != nil && !input.UnderThen {
		return fmt.Errorf("%w; leave it out, since each step waits until OLM has settled", err)
	}
	if v.grammar == nil {
		nearest, _ := v.nearest(input.Text)
		return fmt.Errorf("%w; the nearest is: %s", err, nearest.Phrase)
	}
	hints := v.hints(input, setting, func(step *Step) bool { return setting.API == "" || slices.Contains(step.APIs, setting.API) })
	if len(hints) == 0 {
		return fmt.Errorf(`%w; no step is near it, and "olmspec steps" lists them all`, err)
	}
	return withHints(err, "the nearest is", hints)
}

func (v *Vocabulary) hints(input Input, setting Setting, offered func(*Step) bool) []string {
	in := grammar.Context{
		Offers: func(i int) bool { return offered(v.steps[i]) },
		Claim:  input.UnderThen, Attached: input.Table != nil || input.DocString != nil,
		Catalog: v.onlyValue(setting.Script, "C"), Package: v.onlyValue(setting.Script, "P"), Subject: "subscription",
	}
	if slices.Contains(extensionAPIs, setting.API) {
		in.Subject = "extension"
	}
	return each(v.grammar().Hints(input.Text, in), func(hint grammar.Wording) string { return hint.Text })
}

// onlyValue returns the value that a scenario's steps give an argument, unless they give it several.
func (v *Vocabulary) onlyValue(script []Input, name string) string {
	var values []string
	for _, input := range script {
		if r := v.read(input.Text); r.step != nil && r.step.pattern.SubexpIndex(name) >= 0 {
			value := r.step.pattern.FindStringSubmatch(r.wording)[r.step.pattern.SubexpIndex(name)]
			if value != "" && !grammar.IsBundleName(value) && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	if len(values) != 1 {
		return ""
	}
	return values[0]
}

// ActionsFor returns the actions that would most likely make a claim true. It is for one that fails under Given, where it
// was probably meant to set something up.
func (v *Vocabulary) ActionsFor(setting Setting, claim Input) []string {
	if v.grammar == nil {
		return nil
	}
	claim.Text = v.Wording(claim.Text)
	return v.hints(claim, setting, func(step *Step) bool { return !step.Asserts() && slices.Contains(step.APIs, setting.API) })
}

// checkUse refuses a step that cannot stand where it does.
func (s *Step) checkUse(api cluster.API, input Input) error {
	v := s.vocabulary
	if !slices.Contains(s.APIs, api) {
		tags := each(s.APIs, func(known cluster.API) string { return "@olm:" + string(known) })
		err := fmt.Errorf("this step has no meaning for @olm:%s; it is for %s", api, strings.Join(tags, ", "))
		if v.grammar == nil {
			return err
		}
		return withHints(err, "the nearest that serves both is", v.hints(input, Setting{API: api}, func(other *Step) bool {
			// A step for any KIND serves both, but not with this step's Kind.
			servesBoth := slices.Contains(other.APIs, api) && slices.Contains(other.APIs, s.APIs[0]) && !strings.Contains(other.Phrase, "KIND")
			return servesBoth && other.Asserts() == s.Asserts()
		}))
	}
	if !input.UnderThen || s.Asserts() || s.NamesPlatform() || !v.readsAsClaim(input.Text) {
		return nil
	}
	err := fmt.Errorf("under Then this reads as a claim, but it would change the cluster and check nothing (%s)", v.Wording(input.Text))
	return withHints(err, "the nearest claim is", v.hints(input, Setting{API: api}, func(other *Step) bool { return other.Asserts() && slices.Contains(other.APIs, api) }))
}

// typographySlip names what a word processor leaves in a step, outside its quotes. It is refused, since other programs
// that read the file would trip on it.
func typographySlip(text string) string {
	outside := quotedText.ReplaceAllString(text, `""`)
	switch {
	case strings.ContainsAny(outside, "“”„‘’"):
		return `curly quotes, where steps take straight ones (")`
	case strings.ContainsRune(outside, '\u00a0'):
		return "a non-breaking space, where steps take a plain one"
	case collapseSpace(outside) != outside:
		return "a tab or several spaces between two words, where steps take one space"
	}
	return ""
}

// Resembles reports whether a text is a step, or a slip away from one.
func (v *Vocabulary) Resembles(text string) bool {
	if v.MatchExactly(text) != nil {
		return true
	}
	_, distance := v.nearest(text)
	return distance <= 2
}

var (
	waits          = regexp.MustCompile(`^(?:(?:I|we) (?:wait|sleep)|OLM (?:has )?(?:reconcile|settle))`)
	quotedText     = regexp.MustCompile(`"[^"]*"`)
	optionalClause = regexp.MustCompile(` \[([^\]]*)\]`)
)

func (v *Vocabulary) nearest(text string) (*Step, int) {
	const longestPhrase = 200
	typed := quotedText.ReplaceAllString(text, `""`)
	typed = typed[:min(len(typed), longestPhrase)]
	var nearest *Step
	var best int
	for _, step := range v.steps {
		for _, form := range forms(quotedText.ReplaceAllString(step.Phrase, `""`)) {
			if distance := suggest.Distance(typed, form); nearest == nil || distance < best {
				nearest, best = step, distance
			}
		}
	}
	return nearest, best
}

// forms spells a phrase out, with and without each optional clause.
func forms(phrase string) []string {
	clause := optionalClause.FindStringSubmatchIndex(phrase)
	if clause == nil {
		return []string{strings.Replace(phrase, "SUBJECT", "subscription", 1), strings.Replace(phrase, "SUBJECT", "extension", 1)}
	}
	before, inside, after := phrase[:clause[0]], phrase[clause[2]:clause[3]], phrase[clause[1]:]
	return append(forms(before+after), forms(before+" "+inside+after)...)
}
