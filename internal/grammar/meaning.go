package grammar

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/suggest"
)

// What is here is for hints only. It says what a text probably means.

// likelyRules put idioms into the words that phrases use.
var likelyRules = sync.OnceValue(func() []rule {
	return rules(0, `
		^ i try|attempt|want to => i
		within|after|for|in $number second|minute|hour =>
		no longer => not
		is up to date => no upgrade available
		is up-to-date => no upgrade available
		is unchanged|untouched|unaffected => is unchanged
		nothing change|changed|happen => installed bundle is unchanged
		skip|skipped => never go through
		upgraded|upgrade|pass through => go through
		upgrade path|history => go through
		is deleted|go|absent|missing . => not exist
		is uninstalled => is not installed
		is created|present|generated|kept|left => exist
		^ no $ is? exist => $1 not exist
		^ there is no $ => $1 not exist
		go|is down|offline|unavailable => is unreachable
		come|is back online|up? => is reachable
		is replaced|superseded by => is upgraded to
		is installed automatically => is installed as dependency
		is automatically installed => is installed as dependency
		is pulled|brought in => is installed as dependency
		can not be installed => installation fail
		can not be resolved|satisfied => resolution fail
		^ i reject|deny|decline|cancel => i delete
	`)
})

// thesaurus has a line for each family of words that may stand for each other in a hint.
const thesaurus = `
	install subscribe follow deploy create request
	subscription subscribe follow
	delete uninstall unsubscribe prune drop withdraw yank
	publish add gain release push new
	gain replace upgrade refresh republish
	upgrade bump move newer
	switch change move set upgrade
	roll downgrade revert
	pin lock hold freeze fix
	unpin unlock unset release
	held block stuck prevent conflict pin
	fail error broken unsatisfiable conflict problem unable unresolvable
	succeed success successful healthy resolve satisfy fine
	rejected refuse deny invalid forbid
	resolution resolve constraint solver
	pending wait await approval unapproved
	approve accept confirm
	installplan plan
	unreachable unavailable offline outage unhealthy down
	reachable online recover restore healthy available
	ready running healthy available up
	ready crash unhealthy start
	installed running deployed present
	contain include mention say list offer report show available packagemanifest
	message error text output explanation
	head latest top tip
	unchanged same remain stay keep
	require depend need
	provide own expose serve
	bundle package operator version entry
	csv bundle
	cluster platform kubernetes openshift
	target watch scope
	work use namespace
	phase condition
	deprecate obsolete
	loop cycle
	exist present create`

var (
	// stopWords say nothing about which step is meant.
	stopWords = setOf("i is has do be been it there that which can should of through back set only up any some one still just yet when after")
	// contrary are the words that turn a sentence around, as "not" does.
	contrary = rootsOf(`uninstall unsubscribe delete prune drop withdraw yank unpin unlock unset roll downgrade revert off
		fail error broken unsatisfiable unresolvable unable conflict problem rejected refuse deny unreachable unavailable unhealthy
		offline down outage crash held block stuck prevent`)
	// asides start what does not bear on whether a sentence affirms or denies.
	asides = setOf("and but with without because due since instead rather")
	// spoken has the values that a word may stand for, of which a slot takes the first that it can.
	spoken = map[string][]string{
		root("succeed"): {"Succeeded", "Complete"}, root("successful"): {"Succeeded", "Complete"}, root("complete"): {"Complete", "Succeeded"},
		root("fail"): {"Failed", "UpgradeFailed"}, root("pending"): {"RequiresApproval", "UpgradePending", "Pending", "awaiting-approval"},
		root("installed"): {"Succeeded"}, root("ready"): {"Succeeded"}, root("replacing"): {"Replacing"}, root("head"): {"AtLatestKnown"},
		root("manual"): {"Manual"}, root("automatic"): {"Automatic"},
	}
)

// root is what the forms of a word share: "installs", "installed" and "installation".
func root(w string) string {
	w = strings.TrimSuffix(w, "-of")
	for _, ending := range []string{"ation", "ency", "able", "ure", "ing", "ed", "e"} {
		if stem, ok := strings.CutSuffix(w, ending); ok && len(stem) >= 3 {
			w = stem
			break
		}
	}
	if last := len(w) - 1; last > 2 && w[last] == w[last-1] {
		return w[:last]
	}
	return w
}

func rootsOf(words string) set {
	roots := set{}
	for w := range setOf(words) {
		roots[root(w)] = true
	}
	return roots
}

// concepts lists the roots of the words and nouns that carry meaning.
func concepts(parts []part) []string {
	var list []string
	for _, p := range parts {
		for _, w := range []string{p.word, p.noun, p.preposition} {
			idle := w == "" || stopWords[w] || negations[w] || places[w] || w == "to" || w == "and" || w == "by" || w == "as"
			if !idle && (p.slot == nil || p.slot.kind == "") && !slices.Contains(list, root(w)) {
				list = append(list, root(w))
			}
		}
	}
	return list
}

func (s *sentence) concepts() []string {
	if s.exists || s.thereIs {
		return append(concepts(s.parts), "exist")
	}
	return concepts(s.parts)
}

// stance says whether a sentence has a negation, and a contrary word. Of an action only the verb counts.
func (s *sentence) stance() (negated, turned bool) {
	parts := s.parts
	if s.wordAt(0) == "i" {
		parts = parts[:min(len(parts), 2)]
	}
	for i, p := range parts {
		if i > 1 && (asides[p.word] || asides[p.preposition]) {
			break
		}
		negated, turned = negated || negations[p.word], turned || contrary[root(p.word)]
	}
	return negated, turned
}

// lexicon is what is known of words, from the phrases and the tables.
type lexicon struct {
	// words are in plain form, and sorted.
	words []string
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
		if p.isArgument() || slices.ContainsFunc(l.words, func(known string) bool { return root(known) == root(p.word) }) {
			continue
		}
		next, previous := parts[min(i+1, len(parts)-1)], parts[max(i-1, 0)]
		if known := slices.IndexFunc(l.words, func(known string) bool { return isSlip(p.word, known) }); known >= 0 {
			parts[i] = word(l.words[known])
		} else if isKind := isCapitalized(p.typed) && next.isArgument(); !isKind && (!hasQuotes || nouns[previous.word] || nouns[next.word] || prepositions[previous.word]) {
			parts[i] = argument(strings.Trim(p.typed, "\"'`<>"))
			parts[i].guessed = true
		}
	}
	return parts
}

// isSlip also finds the letters of a short word in the wrong order, since one of those is "not".
func isSlip(typed, known string) bool {
	letters := func(w string) []byte { return slices.Sorted(slices.Values([]byte(w))) }
	return len(typed)-len(known) <= 1 && (suggest.IsSlip(typed, known) || len(typed) > 2 && slices.Equal(letters(typed), letters(known)))
}
