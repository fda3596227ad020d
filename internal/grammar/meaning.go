package grammar

import (
	"slices"
	"strings"
	"sync"
)

// What is here is for hints only. It says what a text probably means.

// likelyRules put idioms into the words that phrases use.
var likelyRules = sync.OnceValue(func() []rule {
	return rules(0, `
		^ i want to => i
		^ i delete pin|lock => i unpin
		^ i set version of $ to => i pin $1 to
		^ i unset version of => i unpin
		^ error|message contain|containing|mention|mentioning|saying|about? $ => resolution fail with $1
		^ no resolution error|failure is? reported|occur? => resolution succeed
		^ there is no resolution error|failure => resolution succeed
		automatically (upgrade|upgraded) => $1
		(upgrade|upgraded) automatically => $1
		^ $extension is|has at|on? $version => $1=package is installed at $2
		^ $subscription has installed $csv => $1=package is installed at $2
		^ $subscription|extension is deprecated => $1 has condition "Deprecated"
		^ $subscription|extension|name is marked|reported|flagged as? deprecated => $1 has condition "Deprecated"
		^ $name|bundle is deleted => $1 is not installed
		is downgraded|rolled back? to => is installed at
		is held|stuck|blocked|kept back? at $version => is installed at $1
		is not at|on $version => is not installed at $1
		is not upgraded to => is not installed at
		^ upgrade of|for $name is blocked|held back? by => $1 is held back by
		^ no upgrade happen|occur => is not upgraded
		^ $name can be upgraded => upgrade is available for $1
		is running|run $version => is installed at $1
		within|after|for|in $number second|minute|hour =>
		no longer => not
		not fail => succeed
		^ $name is running|ready|healthy . => $1=deployment is ready
		^ $catalog is available|healthy|ready|up|restored => $1 is reachable
		^ $subscription|extension is healthy|fine|ok => $1 has no error
		^ $subscription|extension report|show|has $name => $1 has $2=condition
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
		^ no installplan is? exist => there is 0 installplan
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
	install reinstall subscribe follow create request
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
	reachable online recover restore healthy
	ready running healthy
	ready available
	deployment pod
	ready crash unhealthy start
	installed running present
	contain include mention say list offer report show available packagemanifest
	message error text output explanation
	head latest top tip
	unchanged same remain stay keep
	require depend need
	provide own expose serve
	bundle package operator entry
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
	stopWords = setOf("i is has do be been it there that which can should of through back set only up any some still just yet when after next current empty clean olm behind")
	// contrary are the words that turn a sentence around, as "not" does.
	contrary = rootsOf(`uninstall unsubscribe delete prune drop withdraw yank unpin unlock unset roll downgrade revert off
		fail error broken unsatisfiable unresolvable unable conflict problem rejected refuse deny unreachable unavailable unhealthy
		offline down outage crash held block stuck prevent skip missing absent lack`)
	// asides start what does not bear on whether a sentence affirms or denies.
	asides = setOf("and but with without because due since instead rather despite although even while until unless if once before after when")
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

// stance is whether a sentence affirms or denies.
type stance struct {
	// negated is by a word such as "not", and turned by a contrary one.
	negated, turned bool
	// unsure says that the contrary word is in the subject: "the failed upgrade is retried".
	unsure bool
}

func (s *sentence) stance() stance {
	parts := s.parts
	if s.wordAt(0) == "i" {
		parts = parts[:min(len(parts), 2)]
	}
	var st stance
	verb := max(s.index("is"), s.index("contain"), s.index("containing"), s.index("mention"), s.index("mentioning"))
	for i, p := range parts {
		if i > 1 && (asides[p.word] || asides[p.preposition]) {
			break
		}
		if st.negated = st.negated || negations[p.word]; contrary[root(p.word)] {
			st.turned, st.unsure = true, i < verb
		}
	}
	return st
}

// opposes takes "no error" and "succeeds" for the same, and so "is not installed" and "fails".
func (st stance) opposes(other stance) bool {
	if st.unsure {
		return st.negated != other.negated
	}
	return (st.negated != st.turned) != (other.negated != other.turned)
}
