package grammar

import (
	"slices"
	"strings"
)

// sentence is a typed text, or some of a phrase, in plain form.
type sentence struct {
	parts []part
	limit limit
	// commands says that it starts as "I install" or "the user installs" does.
	commands bool
	// thereIs and exists say which of the two ways to claim existence was taken out.
	thereIs, exists bool
	colon           bool
}

// parse brings parts to their plain form. Hints have more rules, which come last.
func (g *Grammar) parse(parts []part, more []rule) sentence {
	s := sentence{parts: slices.DeleteFunc(parts, func(p part) bool { return fillers[p.word] })}
	s.rewrite(wordRules())
	s.rewrite(g.symbols)
	s.joinVersions()
	s.takeNouns()
	s.joinRequirement()
	s.makeActive()
	s.rewrite(sentenceRules())
	s.rewrite(more)
	s.colon = s.cut(len(s.parts)-1, ":")
	s.thereIs = s.wordAt(1) == "is" && s.cut(0, "there") && s.cut(0, "is")
	if at := s.index("exist"); s.wordAt(at-1) != "not" {
		s.exists = s.cut(at, "exist")
	}
	s.takePrepositions()
	return s
}

func (s *sentence) wordAt(i int) string {
	if i < 0 || i >= len(s.parts) {
		return ""
	}
	return s.parts[i].word
}

func (s *sentence) argumentAt(i int) bool {
	return i >= 0 && i < len(s.parts) && s.parts[i].isArgument()
}

func (s *sentence) index(w string) int {
	return slices.IndexFunc(s.parts, func(p part) bool { return p.word == w })
}

// cut takes out the i-th part, if it is that word.
func (s *sentence) cut(i int, w string) bool {
	if s.wordAt(i) != w {
		return false
	}
	s.parts = slices.Delete(s.parts, i, i+1)
	return true
}

func (s *sentence) negative() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return negations[p.word] })
}

// joinVersions makes one list of `through "1.0.0", "1.1.0" and "2.0.0"`.
func (s *sentence) joinVersions() {
	isVersion := func(i int) bool { return s.argumentAt(i) && s.parts[i].shape == aVersion }
	first := s.index("through") + 1
	if first == 0 {
		return
	}
	s.cut(first, "version")
	for isVersion(first) && (isVersion(first+1) || isVersion(first+2) && s.cut(first+1, "and")) {
		s.parts[first].value += ", " + s.parts[first+1].value
		s.parts = slices.Delete(s.parts, first+1, first+2)
	}
}

// joinRequirement makes one argument of `requires "db" at ">=1.0.0"`, as a table's cell has it.
func (s *sentence) joinRequirement() {
	name := s.index("require") + 1
	if name == 0 || !s.argumentAt(name) || s.parts[name].slot != nil || strings.ContainsAny(s.parts[name].value, " ,;/") {
		return
	}
	last := name + 1
	if s.wordAt(last) == "at" || s.wordAt(last) == "in" {
		last++
	}
	if s.argumentAt(last) && s.parts[last].sort() == "version" {
		s.parts[name].value += " " + PlainVersion(s.parts[last].value)
		s.parts = slices.Delete(s.parts, name+1, last+1)
	}
}

// takeNouns joins each argument with the noun before it, or else after it.
func (s *sentence) takeNouns() {
	for i, p := range s.parts {
		bare := isCapitalized(p.typed) && !nouns[p.word] && !prepositions[p.word]
		if bare && (enumerated[s.wordAt(i-1)] || enumerated[s.wordAt(i+1)] && !s.argumentAt(i+2)) {
			s.parts[i] = argument(p.typed)
		}
	}
	take := func(i, noun int, t tie) {
		s.parts[i].noun, s.parts[i].typed, s.parts[i].tie = s.parts[noun].word, s.parts[noun].typed, t
	}
	for i := 0; i < len(s.parts); i++ {
		if !s.argumentAt(i) {
			continue
		}
		if s.names(i-1, i) {
			take(i, i-1, before)
			s.parts, i = slices.Delete(s.parts, i-1, i), i-1
		} else if nouns[s.wordAt(i+1)] && s.names(i+1, i) && (!s.argumentAt(i+2) || !s.names(i+1, i+2)) {
			take(i, i+1, after)
			s.parts = slices.Delete(s.parts, i+1, i+2)
		}
		if s.owns(i-2, i) {
			take(i, i-2, linked)
			s.parts, i = slices.Delete(s.parts, i-2, i), i-2
		}
	}
}

// names reports whether a word can be the noun of an argument. A capitalized one may be a Kind.
func (s *sentence) names(noun, arg int) bool {
	w, shape := s.wordAt(noun), s.parts[arg].shape
	switch w {
	case "":
		return false
	case "operator", "package", "bundle":
		return shape != aVersion
	case "version":
		return noun < arg || shape == aVersion
	}
	return nouns[w] || isCapitalized(s.parts[noun].typed) && !prepositions[w] && s.wordAt(noun-1) != "i"
}

// owns finds `the install plan of "app"` and `a subscription to "app"`.
func (s *sentence) owns(noun, arg int) bool {
	w, link, sort := s.wordAt(noun), s.wordAt(noun+1), s.parts[arg].sort()
	isLink := link == "of" || link == "for" || link == "to" && w == "subscription"
	return owned[w] && isLink && (sort == "name" || sort == "subscription")
}

// makeActive turns "I have subscribed" into "I subscribe", and `"app" is deleted` into `I delete "app"`.
func (s *sentence) makeActive() {
	if s.wordAt(0) == "i" {
		auxiliary := s.cut(1, "has") || s.cut(1, "is")
		present, past := verbs[s.wordAt(1)]
		if past {
			s.parts[1] = word(present)
		} else if auxiliary {
			s.parts = slices.Insert(s.parts, 1, word("has"))
		}
		s.commands = !past && !auxiliary
		return
	}
	if is := s.index("is"); is > 0 && passives[s.wordAt(is+1)] && s.limit&onlyClaims == 0 {
		s.parts = slices.Concat([]part{word("I"), word(verbs[s.wordAt(is+1)])}, s.parts[:is], s.parts[is+2:])
	}
}

func (s *sentence) takePrepositions() {
	for i := 1; i < len(s.parts); i++ {
		if s.argumentAt(i) && prepositions[s.wordAt(i-1)] {
			s.parts[i].preposition = s.wordAt(i - 1)
			s.parts, i = slices.Delete(s.parts, i-1, i), i-1
		}
	}
}

// forms lists the ways to read a sentence. A bundle's name may be an object's name, or a package and a version; and
// what something "is" may be its phase.
func (s sentence) forms() []sentence {
	forms := []sentence{s}
	if phased, ok := s.withPhase(); ok {
		forms = append(forms, phased)
	}
	for _, form := range forms {
		if split, ok := form.withBundleSplit(); ok {
			forms = append(forms, split)
		}
	}
	return forms
}

func (s sentence) withBundleSplit() (sentence, bool) {
	at := slices.IndexFunc(s.parts, func(p part) bool { return p.shape == aBundleName })
	if at < 0 {
		return s, false
	}
	name := s.parts[at]
	name.split = true
	version := part{value: name.value, shape: aVersion, preposition: "at", split: true}
	s.parts = slices.Concat(s.parts[:at], []part{name, version}, s.parts[at+1:])
	return s, true
}

func (s sentence) withPhase() (sentence, bool) {
	last := len(s.parts) - 1
	if last < 1 {
		return s, false
	}
	phase, start := s.parts[last], last
	switch {
	case s.wordAt(last-1) == "is" && phase.isArgument() && phase.noun == "" && phase.preposition == "":
		start--
	case s.wordAt(last-1) == "is" && !phase.isArgument():
		phase, start = argument(title(phase.typed)), start-1
	case phase.word == "fail" || phase.word == "succeed":
		phase = argument(title(phase.word) + "ed")
	default:
		return s, false
	}
	phase.noun = "phase"
	s.parts = slices.Concat(s.parts[:start], []part{word("has"), phase})
	return s, true
}

func title(w string) string {
	first := min(len(w), 1)
	return strings.ToUpper(w[:first]) + w[first:]
}
