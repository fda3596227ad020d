package grammar

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/suggest"
)

// lexicon is what is known of words, from the phrases and the tables.
type lexicon struct {
	// words are in plain form, and sorted.
	words []string
	roots set
	// weights are higher for a root that fewer phrases have.
	weights  map[string]float64
	families []set
}

func newLexicon(phrases []*phrase) func() *lexicon {
	return sync.OnceValue(func() *lexicon {
		l := &lexicon{weights: map[string]float64{}}
		for _, p := range phrases {
			for _, concept := range p.whole.concepts() {
				l.weights[concept]++
			}
			for _, seg := range p.template {
				for _, item := range scan(seg.text) {
					l.words = append(l.words, item.word)
				}
			}
		}
		for concept, count := range l.weights {
			l.weights[concept] = math.Log(float64(len(phrases)) / count)
		}
		for line := range strings.Lines(thesaurus) {
			l.families = append(l.families, rootsOf(line))
		}
		l.learnTables()
		return l
	})
}

func (l *lexicon) learnTables() {
	for _, words := range []set{setOf(thesaurus), fillers, nouns, prepositions, negations, passives, stopWords, asides} {
		for w := range words {
			l.words = append(l.words, w)
		}
	}
	for past := range verbs {
		l.words = append(l.words, past)
	}
	for _, r := range slices.Concat(wordRules(), sentenceRules(), likelyRules()) {
		for _, p := range r.from {
			l.words = append(l.words, p.words...)
		}
	}
	slices.Sort(l.words)
	l.words = slices.Compact(l.words)
	l.roots = rootsOf(strings.Join(l.words, " "))
}

func (l *lexicon) weight(concept string) float64 {
	const ofOtherWords = 2
	if weight, ok := l.weights[concept]; ok {
		return weight
	}
	return ofOtherWords
}

// likeness is 1 if a concept is among the others, less if one of its family is, and otherwise 0.
func (l *lexicon) likeness(concept string, others []string) float64 {
	const ofFamily = 0.7
	if slices.Contains(others, concept) {
		return 1
	}
	for _, family := range l.families {
		if family[concept] && slices.ContainsFunc(others, func(other string) bool { return family[other] }) {
			return ofFamily
		}
	}
	return 0
}

// mend corrects the slips among typed words, and takes words that it does not know for arguments without their quotes.
func (l *lexicon) mend(parts []part) []part {
	hasQuotes := slices.ContainsFunc(parts, func(p part) bool { return p.isArgument() && p.shape == aName })
	for i, p := range parts {
		if p.isArgument() || l.roots[root(p.word)] {
			continue
		}
		s := sentence{parts: parts}
		isKind := isCapitalized(p.typed) && s.argumentAt(i+1)
		isIntroduced := nouns[s.wordAt(i-1)] || prepositions[s.wordAt(i-1)] || nouns[s.wordAt(i+1)] && !s.argumentAt(i+2) ||
			i > 0 && isCapitalized(p.typed)
		if known := slices.IndexFunc(l.words, func(known string) bool { return isSlip(p.word, known) }); known >= 0 {
			parts[i] = word(l.words[known])
		} else if !isKind && (!hasQuotes || isIntroduced) {
			parts[i] = argument(strings.Trim(p.typed, "\"'`<>"))
			parts[i].guessed = true
		}
	}
	return parts
}

// isSlip also finds the letters of a short word in the wrong order, since one of those is "not".
func isSlip(typed, known string) bool {
	letters := func(w string) []byte { return slices.Sorted(slices.Values([]byte(w))) }
	return max(len(typed)-len(known), len(known)-len(typed)) <= 1 && (suggest.IsSlip(typed, known) || len(typed) > 2 && slices.Equal(letters(typed), letters(known)))
}
