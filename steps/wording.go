package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/released"
)

// reading is what a text means. Its step is nil if it means none, or could mean several.
type reading struct {
	step *Step
	// wording is the text in the exact words of the step's phrase, which is all that the step itself sees.
	wording string
	// stative says that the text was reworded, and could as well be a claim: `catalog "main" is deleted`.
	stative bool
}

// Match returns the step that a text means, or nil. The text need not have the exact words of the step's phrase.
func (v *Vocabulary) Match(text string) *Step { return v.read(text).step }

// Wording returns a text as its step's Pattern matches it. A text that means no step stays as it is.
func (v *Vocabulary) Wording(text string) string { return v.read(text).wording }

// MatchExactly is Match for a text that may be prose, where nothing is forgiven.
func (v *Vocabulary) MatchExactly(text string) *Step {
	for _, step := range v.steps {
		if step.pattern.MatchString(text) {
			return step
		}
	}
	return nil
}

// Beside returns the vocabulary for use beside the user's own steps. A text that one of those matches is theirs, unless
// it was a step of the first release.
func (v *Vocabulary) Beside(own []*regexp.Regexp) *Vocabulary {
	return &Vocabulary{steps: v.steps, api: v.api, tagNeeds: v.tagNeeds, grammar: v.grammar, own: own}
}

func (v *Vocabulary) read(text string) reading {
	if known, ok := v.readings.Load(text); ok {
		return known.(reading)
	}
	r := reading{step: v.MatchExactly(text), wording: text}
	if v.isOwn(text) {
		if v.grammar != nil && !released.IsStep(text) {
			r.step = nil
		}
	} else if r.step == nil || r.step.takesBundleForPackage(text) {
		if reworded, ok := v.reword(text); ok {
			r = reworded
		}
	}
	v.readings.Store(text, r)
	return r
}

func (v *Vocabulary) isOwn(text string) bool {
	return slices.ContainsFunc(v.own, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

func (v *Vocabulary) reword(text string) (reading, bool) {
	if v.grammar == nil || typographySlip(text) != "" {
		return reading{}, false
	}
	found, ok := v.grammar().Reword(text)
	if !ok || v.MatchExactly(found.Text) != v.steps[found.Phrase] || v.isOwn(found.Text) {
		return reading{}, false
	}
	return reading{step: v.steps[found.Phrase], wording: found.Text, stative: !found.Commands}, true
}

// readsAsClaim reports whether an action's text could as well be a claim. One of the first release gets only a warning.
func (v *Vocabulary) readsAsClaim(text string) bool {
	if r := v.read(text); r.wording != text {
		return r.stative
	}
	return v.grammar != nil && !strings.HasPrefix(text, "I ") && !released.IsStep(text)
}

// newGrammar is put off until a text needs it, so that exact steps cost nothing more.
func (v *Vocabulary) newGrammar() *grammar.Grammar {
	known := grammar.Vocabulary{Symbols: symbolicVersions, Kinds: each(object.KnownKinds(), func(kind object.Kind) string { return kind.Kind })}
	for _, step := range v.steps {
		known.Phrases = append(known.Phrases, grammar.Phrase{
			Text: step.Phrase, Asserts: step.Asserts(), MayAssert: step.NamesPlatform(),
			Takes: func(placeholder, value string) bool {
				return step.checkArgument(argumentName(placeholder), value) == nil
			},
		})
	}
	return grammar.New(known)
}
