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
		if score >= worstHint {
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

// place gives each of a sentence's arguments to the slot that suits it best, and scores that.
func (g *Grammar) place(p *phrase, s sentence, in Context) (*filling, float64) {
	if split, ok := s.withBundleSplit(); ok && !strings.Contains(p.Text, `"NAME"`) {
		s = split
	}
	type pair struct {
		want  part
		index int
		suits float64
	}
	var pairs []pair
	for _, want := range p.arguments() {
		for i, got := range s.parts {
			if suits := g.suits(p, want, got) * in.likelihood(want, got); suits > 0 && (suits > 1 || p.template[want.slot.position].clause == nil) {
				pairs = append(pairs, pair{want, i, suits})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.suits, a.suits) })
	f, score, placed := newFilling(), 0.0, map[int]bool{}
	for _, pair := range pairs {
		if _, filled := f.values[pair.want.slot]; !filled && !placed[pair.index] {
			f.values[pair.want.slot] = plainValue(pair.want.slot, s.parts[pair.index])
			f.clauses[p.template[pair.want.slot.position].clause], placed[pair.index] = true, true
			score += pair.suits * choose(s.parts[pair.index].guessed, 0.25, 0.5)
		}
	}
	for i, got := range s.parts {
		if got.isArgument() && !placed[i] && !got.guessed {
			score += forUnusedValue
		}
	}
	return f, score
}

// likelihood tells a catalog from a channel, where the text does not say which an argument is.
func (in Context) likelihood(want, got part) float64 {
	if in.Catalog == "" || got.noun != "" || (want.slot.role == "catalog") == (got.value == in.Catalog) {
		return 1
	}
	return 0.4
}

// arguments lists a phrase's arguments, in the order in which it has them.
func (p *phrase) arguments() []part {
	all := slices.Clone(p.spine)
	for _, c := range p.clauses {
		all = append(all, c.parts...)
	}
	all = slices.DeleteFunc(all, func(item part) bool { return item.slot == nil })
	slices.SortFunc(all, func(a, b part) int { return a.slot.position - b.slot.position })
	return all
}

// suits is 3 for an argument that fits a slot, less for one that may be meant for it, and 0 for any other.
func (g *Grammar) suits(p *phrase, want, got part) float64 {
	if !got.isArgument() || !p.takes(want.slot, got) && (got.noun != "phase" || want.slot.role != "phase") {
		return 0
	}
	if want.slot.role == "version" && got.shape == aVersion && !got.symbol && !p.Takes(want.slot.placeholder, PlainVersion(got.value)) {
		return 0.5
	}
	if _, fits := g.fit(p, want, got); fits {
		return 3
	}
	if want.slot.closed() {
		return choose(p.takes(want.slot, got), 2, 0.5)
	}
	if both := want.preposition + " " + got.preposition; both == "from to" || both == "to from" {
		return 0
	}
	suits := g.kinship(p, want, got)
	if suits > 0 && got.preposition != "" && got.preposition == want.preposition {
		suits += 0.5
	}
	return suits
}

// kinship judges an argument by what it is, whatever its preposition.
func (g *Grammar) kinship(p *phrase, want, got part) float64 {
	sort, role := got.sort(), cmp.Or(want.slot.role, want.noun)
	isRelease := role == "kubernetes" || role == "openshift"
	switch {
	case want.slot.kind != "" && got.tie == linked && got.noun != "subscription" && got.noun != "extension":
		return 0
	case want.slot.kind != "" && g.kindOf(want.slot, got) != want.slot.kind && got.noun != "operator":
		return 2
	case want.slot.kind != "" && sort != "name":
		return 0
	case sort == role, sort == want.noun, sort == "version" && isRelease:
		return 2
	case role == "version":
		return choose(got.shape == aBundleName && !got.split, 2, 0)
	case role == "package":
		isName := (sort == "name" || sort == "bundle" || owned[sort]) && !isCapitalized(got.value) && !strings.Contains(got.value, " ")
		return choose(isName, choose(got.preposition == "to" && p.moves, 0.75, 1.5), 0)
	case role == "number" || isRelease || got.shape == aBundleName && want.slot.kind == "":
		return 0
	case sort == "name" && (got.noun == "" || want.slot.kind != ""), sort == "reason" && role == "message":
		return 1
	}
	return 0
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

// plainValue writes an argument as the manual would.
func plainValue(s *slot, got part) part {
	if IsBundleName(got.value) && (s.role == "package" || s.role == "version") {
		pkg, version := SplitBundleName(got.value)
		if got.value = pkg; s.role == "version" {
			got.value = version
		}
	}
	if s.role == "version" {
		got.value = PlainVersion(got.value)
	}
	return got
}

// supply fills the slots that no argument did, from the sentence's words or from its context. It returns the score for
// those slots, and the words that it used.
func (g *Grammar) supply(p *phrase, f *filling, said []string, in Context) (score float64, used []string) {
	for _, want := range p.arguments() {
		s := want.slot
		if got := f.values[s]; s.kind != "" && g.kindOf(s, got) == s.kind {
			score += supplyKind(s, f, in)
		}
		if _, filled := f.values[s]; filled || p.template[s.position].clause != nil {
			continue
		}
		if concept, value := p.spokenValue(s, said); value != "" {
			f.values[s], used, score = argument(value), append(used, concept), score+2
			continue
		}
		switch {
		case s.role == "catalog" && in.Catalog != "" && !p.declares:
			f.values[s], score = argument(in.Catalog), score+forLikelySlot
		case s.role == "package" && in.Package != "" && !want.namesAnother():
			f.values[s], score = argument(in.Package), score+forLikelySlot
		default:
			score += forEmptySlot
		}
	}
	return score, used
}

// supplyKind takes an argument with no Kind for a package. That will do for a SUBJECT only.
func supplyKind(s *slot, f *filling, in Context) (score float64) {
	name := cmp.Or(f.values[s].value, in.Package)
	if s.kind != "SUBJECT" || name == "" {
		return -forReading
	}
	f.values[s] = part{value: name, noun: in.Subject, tie: linked}
	return forLikelySlot
}

func (p *phrase) spokenValue(s *slot, said []string) (concept, value string) {
	for _, concept := range said {
		for _, value := range spoken[concept] {
			if s.closed() && p.Takes(s.placeholder, value) {
				return concept, value
			}
		}
	}
	return "", ""
}
