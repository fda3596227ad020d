package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// What is here fills a hint in with the author's arguments.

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
	if want.slot.role == "version" && got.shape == aVersion && !got.symbol && !p.Takes(want.slot.placeholder, plainValue(want.slot, got).value) {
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

var arrows = strings.NewReplacer(" -> ", ", ", "->", ", ", " → ", ", ")

// plainValue writes an argument as the manual would.
func plainValue(s *slot, got part) part {
	if IsBundleName(got.value) && (s.role == "package" || s.role == "version") {
		pkg, version := SplitBundleName(got.value)
		if got.value = pkg; s.role == "version" {
			got.value = version
		}
	}
	if s.role == "version" {
		got.value = PlainVersion(arrows.Replace(got.value))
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

// namesOnePackageTwice finds `"app" and "app" are installed`, which comes of a package beside one of its bundles.
func (f *filling) namesOnePackageTwice() bool {
	var names []string
	for s, got := range f.values {
		if s.placeholder == "P" || s.placeholder == "Q" {
			names = append(names, got.value)
		}
	}
	return len(names) == 2 && names[0] == names[1]
}
