package grammar

import (
	"slices"
	"strings"
)

// rule rewrites a run of parts. It is written "FROM => TO", with these between spaces:
//
//	a|b        one of the words; with a final "?", or none
//	(a|b)      the same, kept for TO
//	"a"        that word, or an argument with that value in any letter case; in TO, an argument
//	^ and .    the start and the end of the sentence
//	$NOUN      an argument with that noun; also $name, $version, $number, and $ for any
//	*          one or more parts
//	$1, $2=N   in TO: what the first or second $, * or (...) took; with "=N", under the noun N
type rule struct {
	from []pattern
	to   []part
	// limit is what a sentence that needs this rule can mean.
	limit limit
}

// limit narrows the phrases that a sentence may be.
type limit int

const (
	onlyClaims limit = 1 << iota
	onlyActions
	// onlyPositive is for the past tense: "was not installed" says more than "is not installed".
	onlyPositive
)

type pattern struct {
	// sign is ^, ., *, $, a quote, or empty for a word.
	sign     string
	words    []string
	optional bool
	kept     bool
}

func rules(l limit, table string) []rule {
	var list []rule
	for line := range strings.Lines(strings.TrimSpace(table)) {
		from, to, _ := strings.Cut(line, "=>")
		r := rule{limit: l}
		for field := range strings.FieldsSeq(from) {
			r.from = append(r.from, patternOf(field))
		}
		for field := range strings.FieldsSeq(to) {
			r.to = append(r.to, scan(field)...)
		}
		list = append(list, r)
	}
	return list
}

func patternOf(field string) pattern {
	var p pattern
	if strings.ContainsAny(field[:1], `^.*$"`) {
		p.sign, field = field[:1], field[1:]
	}
	field, p.optional = strings.CutSuffix(field, "?")
	field, p.kept = strings.Trim(field, `()"`), p.sign == "$" || strings.HasPrefix(field, "(")
	for choice := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == '|' }) {
		p.words = append(p.words, plain(choice))
	}
	return p
}

func (p pattern) fits(got part) bool {
	switch {
	case p.sign == "":
		return slices.Contains(p.words, got.word)
	case p.sign == `"`:
		return got.word == p.words[0] || strings.EqualFold(got.value, p.words[0])
	case !got.isArgument():
		return false
	}
	return len(p.words) == 0 || slices.Contains(p.words, got.sort())
}

// sort is an argument's noun, or with none what it looks like.
func (p part) sort() string {
	switch {
	case p.noun != "" && p.noun != "operator" && p.noun != "package":
		return p.noun
	case p.shape == aVersion:
		return "version"
	case p.shape == aNumber:
		return "number"
	}
	return "name"
}

// rewrite applies each rule in turn, wherever it fits.
func (s *sentence) rewrite(list []rule) {
	for _, r := range list {
		for at := 0; at < len(s.parts); at++ {
			end, taken, ok := fitRun(r.from, s.parts, at)
			if !ok {
				continue
			}
			replacement := r.replacement(s.parts[at:end], taken)
			s.parts = slices.Concat(s.parts[:at], replacement, s.parts[end:])
			s.limit |= r.limit
			at += len(replacement) - 1
		}
	}
}

// fitRun returns where the run that fits the patterns ends, and what is kept of it.
func fitRun(patterns []pattern, parts []part, at int) (end int, taken [][]part, ok bool) {
	if len(patterns) == 0 {
		return at, nil, true
	}
	p, rest := patterns[0], patterns[1:]
	switch p.sign {
	case "^", ".":
		if (p.sign == "^" && at > 0) || (p.sign == "." && at < len(parts)) {
			return 0, nil, false
		}
		return fitRun(rest, parts, at)
	case "*":
		for next := at + 1; next <= len(parts); next++ {
			if end, taken, ok = fitRun(rest, parts, next); ok {
				return end, slices.Insert(taken, 0, parts[at:next]), true
			}
		}
		return 0, nil, false
	}
	if at < len(parts) && p.fits(parts[at]) {
		if end, taken, ok = fitRun(rest, parts, at+1); ok && p.kept {
			taken = slices.Insert(taken, 0, parts[at:at+1])
		}
	}
	if !ok && p.optional {
		return fitRun(rest, parts, at)
	}
	return end, taken, ok
}

func (r rule) replacement(run []part, taken [][]part) []part {
	var parts []part
	for _, to := range r.to {
		if !strings.HasPrefix(to.typed, "$") {
			parts = append(parts, to)
			continue
		}
		parts = append(parts, taken[to.typed[1]-'1']...)
		if _, noun, renamed := strings.Cut(to.typed, "="); renamed {
			last := &parts[len(parts)-1]
			last.noun, last.typed, last.tie = noun, noun, linked
		}
	}
	// Words that become one may be a Kind: "catalog source".
	if len(parts) == 1 && len(taken) == 0 && !parts[0].isArgument() {
		parts[0].typed = ""
		for _, p := range run {
			parts[0].typed += p.typed
		}
	}
	return parts
}

// symbolRules make an argument of each symbol that follows a preposition.
func symbolRules(symbols []string) []rule {
	var list []rule
	for _, symbol := range symbols {
		for _, preposition := range []string{"at", "to", "from", "starting", "replacing"} {
			r := rules(0, preposition+" "+strings.ReplaceAll(" "+symbol, " the ", " ")+" => "+preposition)[0]
			r.to = append(r.to, part{value: symbol, shape: aVersion, symbol: true})
			list = append(list, r)
		}
	}
	return list
}
