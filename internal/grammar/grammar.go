// Package grammar reads a step that is not worded exactly as its phrase. It knows English and OLM's nouns, and no step:
// a phrase and a typed text are brought to the same plain form, and compared there.
//
// Reword is strict. Each word and argument has to find its place, in one phrase and in one way, so it can never drop a
// "not" or a clause. Hints is loose, since a person judges what it offers.
package grammar

import (
	"maps"
	"slices"
	"strings"
)

// longestText bounds the work for a text that is far longer than any phrase. Arguments count as one word each.
const longestText = 48

// Phrase is a step's wording, in the notation of docs/steps.md.
type Phrase struct {
	Text    string
	Asserts bool
	// MayAssert says that it is a claim in some scenarios, and sets something up in others.
	MayAssert bool
	// Takes reports whether an argument that has a closed set of values, such as PHASE, can have this one.
	Takes func(placeholder, value string) bool
}

// Vocabulary is what a Grammar is made from.
type Vocabulary struct {
	Phrases []Phrase
	// Kinds are those that KIND may name in any letter case.
	Kinds []string
	// Symbols may stand for a version, with no quotes: "the head".
	Symbols []string
}

// Grammar matches texts with phrases. It is safe for concurrent use.
type Grammar struct {
	phrases []*phrase
	// kinds has each Kind by its name in lower case.
	kinds   map[string]string
	symbols []rule
	lexicon func() *lexicon
}

// New prepares the phrases.
func New(v Vocabulary) *Grammar {
	g := &Grammar{kinds: map[string]string{}, symbols: symbolRules(v.Symbols)}
	for _, kind := range v.Kinds {
		g.kinds[strings.ToLower(kind)] = kind
	}
	maps.Copy(g.kinds, abbreviations)
	for _, p := range v.Phrases {
		g.phrases = append(g.phrases, g.compile(p))
	}
	g.lexicon = newLexicon(g.phrases)
	return g
}

// Wording is a text in the exact words of a phrase.
type Wording struct {
	// Phrase is an index into Vocabulary.Phrases.
	Phrase int
	Text   string
}

// Reading is what a typed text means.
type Reading struct {
	Wording
	// Commands says that someone does something in the present tense, so that the text cannot be meant as a claim.
	Commands bool
}

// Reword returns the one meaning of a text. It returns false if there is none, or if there are several.
func (g *Grammar) Reword(text string) (Reading, bool) {
	typed := scan(text)
	if len(typed) > longestText {
		return Reading{}, false
	}
	s := g.parse(typed, nil)
	found := g.closest(s)
	if len(found) != 1 {
		return Reading{}, false
	}
	return Reading{Wording: found[0], Commands: s.commands}, true
}

// closest returns the wordings that fit a sentence with the least strain.
func (g *Grammar) closest(s sentence) []Wording {
	var found []Wording
	least := 0
	for _, form := range s.forms() {
		for i, p := range g.phrases {
			g.match(p, form, func(f *filling) {
				wording := Wording{Phrase: i, Text: g.render(p, f)}
				switch {
				case found == nil || f.strain < least:
					found, least = []Wording{wording}, f.strain
				case f.strain == least && !slices.Contains(found, wording):
					found = append(found, wording)
				}
			})
		}
	}
	return found
}
