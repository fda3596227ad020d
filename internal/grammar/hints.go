package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// Context is what is known about a text besides its words.
type Context struct {
	// Offers says whether a phrase, by its index, can be used where the text stands.
	Offers func(phrase int) bool
	// Claim says that the text stands under a Then, and Attached that a table or doc string follows it.
	Claim, Attached bool
	// Catalog and Package are those that the text is probably about, if it names none.
	Catalog, Package string
	// Subject is "subscription" or "extension", whichever the API has.
	Subject string
}

// What a hint gains or loses, beside the weights of its words, which are about 1 to 5.
const (
	forReading       = 100.0
	forLiteral       = -2.0  // where an idiom was not put into other words
	forMissingWord   = -0.65 // times its weight
	forUnusedWord    = -0.3  // times its weight
	forUnusedValue   = -1.0
	forEmptySlot     = -3.0
	forLikelySlot    = -0.75
	forCommand       = -2.0 // for a text that is none
	forSameVerb      = 1.5
	forWrongColon    = -2.5
	worstHint        = -1.0
	furthestFromBest = 7.0
	mostHints        = 3
)

var typography = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\t", " ")

// Hints returns the steps that a text most likely means, best first, with its arguments filled in. None says the
// opposite of the text.
func (g *Grammar) Hints(text string, in Context) []Wording {
	typed := scan(typography.Replace(text))
	typed = g.lexicon().mend(typed[:min(len(typed), longestText)])
	readings := g.closest(g.parse(slices.Clone(typed), nil))
	literal, s := g.parseLoosely(typed, in, nil), g.parseLoosely(typed, in, likelyRules())
	type hint struct {
		Wording
		score float64
	}
	var hints []hint
	for i, p := range g.phrases {
		if !in.Offers(i) || s.clashesWith(p) {
			continue
		}
		if len(readings) == 1 && readings[0].Phrase == i {
			hints = append(hints, hint{readings[0], forReading})
			continue
		}
		f, score := g.weigh(p, s, in)
		if other, otherScore := g.weigh(p, literal, in); otherScore+forLiteral > score {
			f, score = other, otherScore+forLiteral
		}
		if score >= worstHint && !f.namesOnePackageTwice() {
			hints = append(hints, hint{Wording: Wording{Phrase: i, Text: g.render(p, f)}, score: score})
		}
	}
	slices.SortStableFunc(hints, func(a, b hint) int { return cmp.Compare(b.score, a.score) })
	var best []Wording
	for _, h := range hints[:min(len(hints), mostHints)] {
		if h.score >= hints[0].score-furthestFromBest {
			best = append(best, h.Wording)
		}
	}
	return best
}

func (g *Grammar) parseLoosely(typed []part, in Context, idioms []rule) sentence {
	typed = slices.Clone(typed)
	// Under Then, `"app" is deleted` is no action.
	if in.Claim && !g.parse(slices.Clone(typed), nil).commands {
		typed = append(typed, word("should"))
	}
	s := g.parse(typed, idioms)
	s.colon = s.colon || in.Attached
	return s
}

// clashesWith keeps an action from being offered for a claim, since it would pass, and a claim for an action.
func (s *sentence) clashesWith(p *phrase) bool {
	if s.limit&onlyClaims != 0 {
		return !p.Asserts && !p.MayAssert
	}
	return s.commands && p.Asserts
}

// weigh fills a phrase in as well as a sentence allows, and says how well the two agree.
func (g *Grammar) weigh(p *phrase, s sentence, in Context) (*filling, float64) {
	l, said := g.lexicon(), s.concepts()
	f, score := g.place(p, s, in)
	meant := p.whole.concepts()
	var shared bool
	for _, concept := range meant {
		likeness := l.likeness(concept, said)
		if likeness > 0 || !p.hasValueFor(concept, f) {
			score, shared = score+l.weight(concept)*(likeness+forMissingWord*(1-likeness)), shared || likeness > 0
		}
	}
	for _, c := range p.clauses {
		own := concepts(c.parts)
		if isWords := !slices.ContainsFunc(c.parts, part.isArgument); isWords && len(own) > 0 && slices.Contains(said, own[0]) {
			f.clauses[c], score = true, score+l.weight(own[0])
		}
		if f.clauses[c] {
			meant = append(meant, own...)
		}
	}
	supplied, spokenWords := g.supply(p, f, said, in)
	score, meant = score+supplied, append(meant, spokenWords...)
	for _, concept := range said {
		score += forUnusedWord * l.weight(concept) * (1 - l.likeness(concept, meant))
	}
	score += s.formAgainst(p)
	stance := p.whole.stance()
	stance.turned = stance.turned || slices.ContainsFunc(spokenWords, func(w string) bool { return contrary[w] })
	if s.stance().opposes(stance) || !shared {
		return nil, worstHint - 1
	}
	return f, score
}

// formAgainst scores how a sentence is built, whatever it is about.
func (s *sentence) formAgainst(p *phrase) (score float64) {
	switch {
	case !p.whole.commands:
	case s.wordAt(0) != "i":
		score += forCommand
	case s.wordAt(1) == p.whole.wordAt(1):
		score += forSameVerb
	}
	if s.colon != p.whole.colon {
		score += forWrongColon
	}
	return score
}

// hasValueFor reports whether a concept is a channel or a catalog that the text has given without its noun.
func (p *phrase) hasValueFor(concept string, f *filling) bool {
	return slices.ContainsFunc(p.arguments(), func(want part) bool {
		_, filled := f.values[want.slot]
		return filled && want.preposition != "" && root(want.noun) == concept
	})
}

// Hinted is the fault of a step's text, with the steps that could stand in its place.
type Hinted struct {
	Err error
	// Hints have no keyword. The likeliest is first.
	Hints []string
}

func (h *Hinted) Error() string { return h.Err.Error() }
func (h *Hinted) Unwrap() error { return h.Err }
