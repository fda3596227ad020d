package grammar

import (
	"regexp"
	"slices"
	"strings"
)

// phrase is a Phrase in plain form. Its spine comes in order, and each clause may stand anywhere.
type phrase struct {
	Phrase
	// whole is what is left without the optional clauses.
	whole    sentence
	spine    []part
	clauses  []*clause
	template []segment
	// declares says that it sets something up with no verb: a catalog "C" from "PATH".
	declares bool
	moves    bool
}

type clause struct {
	parts    []part
	optional bool
	// position is that of its first segment in the template.
	position int
}

// segment is some of a phrase's text, or one of its arguments.
type segment struct {
	text string
	slot *slot
	// clause is set if the segment is optional.
	clause *clause
}

// slot is the place of an argument.
type slot struct {
	// placeholder is as the phrase has it, without quotes: P, or Manual|Automatic.
	placeholder string
	// role is the noun that its value goes by, whether or not the phrase says it.
	role string
	// kind is KIND or SUBJECT, if that stands before it.
	kind     string
	position int
}

var roles = map[string]string{
	"P": "package", "Q": "package", "S": "package", "E": "package", "REQUIREMENTS": "package",
	"V": "version", "OLD": "version", "RANGE": "version", "VERSIONS": "version", "V, V, ...": "version",
	"CH": "channel", "C": "catalog", "PATH": "path", "TEXT": "message", "M": "message",
	"PHASE": "phase", "STATE": "phase", "STATUS": "phase",
}

// closed reports whether the slot takes only a few known words.
func (s *slot) closed() bool {
	return s.role == "phase" || s.placeholder == "CAUSE" || strings.Contains(s.placeholder, "|")
}

func (g *Grammar) compile(declared Phrase) *phrase {
	p := &phrase{Phrase: declared, template: segments(declared.Text)}
	var required []part
	for _, seg := range p.template {
		if seg.clause == nil {
			required = append(required, seg.parts()...)
			continue
		}
		if seg.clause.parts = append(seg.clause.parts, seg.parts()...); !slices.Contains(p.clauses, seg.clause) {
			p.clauses = append(p.clauses, seg.clause)
		}
	}
	for _, c := range p.clauses {
		c.parts = g.parse(c.parts, nil).parts
	}
	p.whole = g.parse(required, nil)
	p.declares = !p.Asserts && (strings.HasPrefix(p.Text, "a ") || strings.HasPrefix(p.Text, "an "))
	for _, item := range p.whole.parts {
		p.moves = p.moves || motions[item.word]
		if item.preposition != "" && item.slot != nil && !item.namesAnother() {
			p.clauses = append(p.clauses, &clause{parts: []part{item}, position: item.slot.position})
		} else {
			p.spine = append(p.spine, item)
		}
	}
	return p
}

// namesAnother reports whether an argument is a second package or the like, to which a clause after it would belong:
// `"app" requires "db" at "1.0.0"` is not about app 1.0.0.
func (p part) namesAnother() bool {
	return p.slot != nil && slices.Contains([]string{"Q", "REQUIREMENTS", "APIS"}, p.slot.placeholder)
}

var notation = regexp.MustCompile(`(?:(KIND|SUBJECT) )?"([^"]*)"| \[|\]|\bN\b`)

func segments(text string) []segment {
	var list []segment
	var open *clause
	for text != "" {
		span := notation.FindStringSubmatchIndex(text)
		if span == nil {
			return append(list, segment{text: text})
		}
		list = append(list, segment{text: text[:span[0]], clause: open})
		switch token := text[span[0]:span[1]]; token {
		case " [":
			open = &clause{optional: true, position: len(list)}
			list = append(list, segment{text: " ", clause: open})
		case "]":
			open = nil
		case "N":
			list = append(list, segment{slot: &slot{placeholder: token, role: "number", position: len(list)}, clause: open})
		default:
			s := &slot{placeholder: text[span[4]:span[5]], position: len(list)}
			s.role, s.kind = roles[s.placeholder], strings.TrimSpace(text[span[0]:span[4]-1])
			list = append(list, segment{slot: s, clause: open})
		}
		text = text[span[1]:]
	}
	return list
}

func (seg segment) parts() []part {
	if seg.slot == nil {
		return scan(seg.text)
	}
	p := part{slot: seg.slot}
	switch {
	case seg.slot.kind != "":
		return []part{word(seg.slot.kind), p}
	case seg.slot.role == "version":
		p.shape = aVersion
	case seg.slot.role == "number":
		p.shape = aNumber
	}
	return []part{p}
}

// filling is the arguments and clauses that a sentence gives a phrase.
type filling struct {
	values  map[*slot]part
	clauses map[*clause]bool
	// strain grows with each noun that had to be supplied or read as another. The reading with the least is the one meant.
	strain int
}

func newFilling() *filling { return &filling{values: map[*slot]part{}, clauses: map[*clause]bool{}} }

// render spells a phrase out. A slot with no value keeps its placeholder.
func (g *Grammar) render(p *phrase, f *filling) string {
	var text strings.Builder
	for _, seg := range p.template {
		if seg.clause != nil && !f.clauses[seg.clause] {
			continue
		}
		if text.WriteString(seg.text); seg.slot == nil {
			continue
		}
		got, filled := f.values[seg.slot]
		if !filled {
			got.value = seg.slot.placeholder
		}
		if seg.slot.kind != "" {
			text.WriteString(g.kindOf(seg.slot, got) + " ")
		}
		if got.symbol || seg.slot.role == "number" {
			text.WriteString(got.value)
		} else {
			text.WriteString(`"` + got.value + `"`)
		}
	}
	return text.String()
}

// kindOf is what an argument's noun is as a KIND or SUBJECT. With no Kind to go by, it is the placeholder.
func (g *Grammar) kindOf(s *slot, got part) string {
	kind, known := g.kinds[strings.ToLower(got.typed)]
	byPackage := got.noun == "subscription" || got.noun == "extension"
	switch {
	case s.kind == "SUBJECT" && byPackage && (got.typed != kind || got.tie != before):
		return got.noun
	case known:
		return kind
	case isCapitalized(got.typed) && !nouns[got.noun]:
		return got.typed
	}
	return s.kind
}
