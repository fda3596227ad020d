package grammar

import (
	"slices"
	"strings"
)

// match calls found for each way in which a phrase accounts for every part of a sentence.
func (g *Grammar) match(p *phrase, s sentence, found func(*filling)) {
	lacks := func(want part) bool { return !want.isArgument() && s.index(want.word) < 0 }
	if spine, ok := p.spineFor(s); ok && !slices.ContainsFunc(spine, lacks) {
		m := matcher{Grammar: g, phrase: p, filling: newFilling(), found: found}
		m.walk(spine, s.parts, 0)
	}
}

// spineFor returns the words that a sentence must have, or false if it is of the wrong sort for the phrase.
func (p *phrase) spineFor(s sentence) ([]part, bool) {
	existential := p.whole.thereIs || p.whole.exists
	switch {
	case s.limit&onlyClaims != 0 && !p.Asserts, s.limit&onlyActions != 0 && p.Asserts, s.limit&onlyPositive != 0 && s.negative():
		return nil, false
	case s.colon && !p.whole.colon:
		return nil, false
	case p.declares || existential == (s.thereIs || s.exists):
		return p.spine, true
	case s.thereIs && !s.exists && p.Asserts:
		// "there is no upgrade available" has used up the verb of "no upgrade is available".
		is := p.whole.index("is")
		return slices.DeleteFunc(slices.Clone(p.spine), func(want part) bool { return want.word == "is" }), is >= 0
	}
	return nil, false
}

type matcher struct {
	*Grammar
	phrase  *phrase
	filling *filling
	found   func(*filling)
}

// walk gives the next of the parts to the spine, or to a clause. No clause from before the position floor may come.
func (m *matcher) walk(spine, parts []part, floor int) {
	if len(parts) == 0 {
		missing := func(c *clause) bool { return !c.optional && !m.filling.clauses[c] }
		if len(spine) == 0 && !slices.ContainsFunc(m.phrase.clauses, missing) {
			m.found(m.filling)
		}
		return
	}
	if len(spine) > 0 {
		m.take(spine[:1], parts, floor, func(floor int) { m.walk(spine[1:], parts[1:], floor) })
	}
	for _, c := range m.phrase.clauses {
		if !m.filling.clauses[c] && c.position >= floor {
			m.take(c.parts, parts, floor, func(floor int) {
				m.filling.clauses[c] = true
				m.walk(spine, parts[len(c.parts):], floor)
				m.filling.clauses[c] = false
			})
		}
	}
}

// take goes on with then, if the first of the parts are the wanted ones.
func (m *matcher) take(wanted, parts []part, floor int, then func(floor int)) {
	if len(wanted) == 0 {
		then(floor)
		return
	}
	if len(parts) == 0 || wanted[0].word != parts[0].word {
		return
	}
	want, got, strain := wanted[0], parts[0], 0
	if want.isArgument() {
		var ok bool
		if strain, ok = m.fit(m.phrase, want, got); !ok {
			return
		}
		if m.filling.values[want.slot] = got; want.namesAnother() {
			floor = want.slot.position
		}
	}
	m.filling.strain += strain
	m.take(wanted[1:], parts[1:], floor, then)
	m.filling.strain -= strain
}

// fit reports whether an argument can be the wanted one.
func (g *Grammar) fit(p *phrase, want, got part) (strain int, ok bool) {
	switch {
	case !p.prepositionFits(want, got) || !p.takes(want.slot, got):
		return 0, false
	case got.split && want.slot.role != "package" && want.slot.placeholder != "V":
		return 0, false
	case want.slot.kind != "":
		return g.kindFits(p, want.slot, got)
	case want.slot.role == "number":
		return 0, got.shape == aNumber && got.noun == want.noun
	case want.slot.role == "version":
		return 0, versionFits(want, got)
	case want.slot.role == "package" && (got.shape == aVersion || got.shape == aNumber || got.shape == aBundleName && !got.split):
		return 0, false
	}
	return g.nounFits(p, want, got)
}

func (p *phrase) takes(s *slot, got part) bool {
	switch {
	case s.role != "message" && strings.Contains(got.value, `"`):
		return false
	case got.symbol && s.role != "version":
		return false
	}
	return !s.closed() || strings.ContainsAny(got.value, "$<") || p.Takes(s.placeholder, got.value)
}

func versionFits(want, got part) bool {
	switch got.noun {
	case "version":
		return true
	case "csv", "bundle":
		return got.shape == aBundleName
	case "":
		// A variable or an outline's placeholder has no shape.
		return got.shape == aVersion || got.preposition == want.preposition && (got.shape == aBundleName || strings.ContainsAny(got.value, "$<"))
	}
	return false
}

func (g *Grammar) nounFits(p *phrase, want, got part) (strain int, ok bool) {
	byPackage := want.noun == "subscription" || want.noun == "extension"
	switch {
	case want.noun == "":
		isPackage := got.noun == "operator" || got.split && (got.noun == "csv" || got.noun == "bundle")
		return 0, got.noun == "" || got.noun == want.slot.role || want.slot.role == "package" && isPackage
	case got.noun == "":
		return 1, byPackage && want.tie != linked || want.noun == "message"
	case got.noun != want.noun:
		return 0, false
	case want.tie == linked && got.tie != linked:
		// `CRD "x"` is more likely a CRD's name than a package's, and a claim of absence holds for any wrong name.
		return 2, !p.whole.negative()
	case want.tie != linked && got.tie == linked:
		return 0, byPackage || !owned[got.noun]
	case got.tie == before && got.typed != want.typed && g.kinds[strings.ToLower(got.typed)] == got.typed:
		// A Kind with its capitals is more likely meant as KIND.
		return 1, true
	}
	return 0, true
}

// everyday are the nouns that, unless written as a Kind, go by something other than an object's own name.
var everyday = setOf("subscription extension installplan operator namespace")

func (g *Grammar) kindFits(p *phrase, s *slot, got part) (strain int, ok bool) {
	kind := g.kindOf(s, got)
	switch {
	case kind == s.kind:
		return 0, false
	case kind == got.noun:
		return 0, true
	case got.tie == linked, got.tie == after && !strings.Contains(got.value, "."):
		return 0, false
	case FullKind(got.typed) == kind:
		return 0, true
	case everyday[got.noun]:
		// A claim of absence holds for any wrong name.
		return 1, !p.whole.negative() && got.noun != "operator" && got.noun != "namespace"
	}
	return 1, true
}

func (p *phrase) prepositionFits(want, got part) bool {
	wanted, typed := want.preposition, got.preposition
	either := func(preposition string) bool { return wanted == preposition || typed == preposition }
	isPlace := func(preposition string) bool { return places[preposition] || preposition == "to" && !p.moves }
	switch {
	case wanted == typed || either("of") && either("for"):
		return true
	case wanted == "":
		return want.slot.placeholder == "STATUS" && (typed == "with" || typed == "and") && got.noun != ""
	case !isPlace(wanted) || want.namesAnother() || either("from") && either("to"):
		return false
	case want.slot.role == "version":
		return !either("from") && (typed == "" || isPlace(typed))
	case got.noun == "":
		// Only the preposition says what the argument is.
		return want.slot.role == "package" && (typed == "" || typed == "of" || typed == "for")
	}
	return typed == "" || typed == "and" && want.slot.role != "package" || isPlace(typed)
}
