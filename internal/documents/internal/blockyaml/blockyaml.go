// Package blockyaml converts the YAML that tools write to JSON, in one pass. It gives the very bytes of
// sigs.k8s.io/yaml.YAMLToJSONStrict, many times as fast, and declines whatever is unusual or wrong: anchors, tags,
// carriage returns, a flow collection of several lines, a key that is repeated or is no text.
package blockyaml

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	deepest    = 200
	longestKey = 1000
	// end is the indent after the last line.
	end = -1
)

// ToJSON converts a mapping in block style, or reports false.
func ToJSON(text []byte) (converted []byte, ok bool) {
	if !isOrdinary(text) {
		return nil, false
	}
	p := parser{text: text, out: make([]byte, 0, len(text)/2+64)}
	if !p.nextLine() || p.indent != 0 || !p.mapping() || p.indent != end {
		return nil, false
	}
	return slices.Clip(p.out), true
}

// isOrdinary is false for the characters that YAML forbids, and for all line breaks but one.
func isOrdinary(text []byte) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= utf8.RuneError && r <= 0xffff {
			return false
		}
		i += size - 1
	}
	return true
}

// parser stands at the first character of a node, in column indent. Each method that reads a node leaves it at the next
// line that has content.
type parser struct {
	text        []byte
	pos, indent int
	out         []byte
	// members are those of all open mappings.
	members []member
	depth   int
	scratch []byte
}

// member is a key, and the part of the output that it and its value take.
type member struct {
	key      []byte
	from, to int
}

// at is a line break beyond the text's end.
func (p *parser) at(pos int) byte {
	if pos < len(p.text) {
		return p.text[pos]
	}
	return '\n'
}

func (p *parser) skipSpaces() {
	pos := p.pos
	for pos < len(p.text) && p.text[pos] == ' ' {
		pos++
	}
	p.pos = pos
}

// rest is the line from the position on, without its break.
func (p *parser) rest() []byte {
	line := p.text[min(p.pos, len(p.text)):]
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		return line[:i]
	}
	return line
}

// nextLine goes from the start of a line to the next content.
func (p *parser) nextLine() bool {
	for p.pos < len(p.text) {
		start := p.pos
		p.skipSpaces()
		if c := p.at(p.pos); c != '\n' && c != '#' {
			p.indent = p.pos - start
			return c != '\t'
		}
		p.pos += len(p.rest()) + 1
	}
	p.indent = end
	return true
}

// endsLine skips spaces, and reports whether at most a comment is left.
func (p *parser) endsLine() bool {
	p.skipSpaces()
	return p.at(p.pos) == '\n' || p.at(p.pos) == '#' && p.text[p.pos-1] == ' '
}

func (p *parser) leaveLine() bool {
	p.pos += len(p.rest()) + 1
	return p.nextLine()
}

func (p *parser) isBlank(pos int) bool { return p.at(pos) == ' ' || p.at(pos) == '\n' }

func (p *parser) atItem() bool { return p.at(p.pos) == '-' && p.isBlank(p.pos+1) }

// node reads a value that is within a collection at the parent's indent.
func (p *parser) node(parent int) (ok bool) {
	if p.depth++; p.depth > deepest {
		return false
	}
	if p.atItem() {
		ok = p.sequence()
	} else if _, after := p.key(); after > 0 {
		ok = p.mapping()
	} else {
		ok = p.scalar(parent)
	}
	p.depth--
	return ok
}

// below reads a value that starts on a later line, if there is one. A mapping's list need not be indented.
func (p *parser) below(parent int, inMapping bool) bool {
	if !p.leaveLine() {
		return false
	} else if p.indent > parent || inMapping && p.indent == parent && p.atItem() {
		return p.node(parent)
	}
	p.out = append(p.out, "null"...)
	return true
}

func (p *parser) sequence() bool {
	column, separator := p.indent, byte('[')
	for p.indent == column && p.atItem() {
		dash := p.pos
		p.out, p.pos, separator = append(p.out, separator), p.pos+1, ','
		if p.endsLine() {
			if !p.below(column, false) {
				return false
			}
		} else if p.indent = column + p.pos - dash; !p.node(column) {
			return false
		}
	}
	p.out = append(p.out, ']')
	return p.indent <= column
}

func (p *parser) mapping() bool {
	column, first, separator := p.indent, len(p.members), byte('{')
	for p.indent == column {
		key, after := p.key()
		if after == 0 {
			return false
		}
		p.out, p.pos, separator = append(p.out, separator), after, ','
		from := len(p.out)
		p.out = append(appendText(p.out, key), ':')
		if p.endsLine() {
			if !p.below(column, true) {
				return false
			}
		} else if !p.scalar(column) {
			return false
		}
		p.members = append(p.members, member{key, from, len(p.out)})
	}
	distinct := p.sort(p.members[first:])
	p.out, p.members = append(p.out, '}'), p.members[:first]
	return distinct && p.indent < column
}

// key returns the key at the position and the offset after its colon, which is 0 if there is no simple key.
func (p *parser) key() (key []byte, after int) {
	line := p.rest()
	line = line[:min(len(line), longestKey)]
	if quote := line[0]; quote == '"' || quote == '\'' {
		length := bytes.IndexByte(line[1:], quote)
		if after = p.pos + length + 3; length < 0 || p.at(after-1) != ':' || !p.isBlank(after) || bytes.ContainsAny(line[1:1+length], "\\\t") {
			return nil, 0
		}
		return line[1 : 1+length], after
	}
	for i, c := range line {
		if c == '\t' || c == '#' {
			break
		} else if c == ':' && p.isBlank(p.pos+i+1) {
			if i == 0 || line[i-1] == ' ' || !isText(line[:i]) {
				break
			}
			return line[:i], p.pos + i + 1
		}
	}
	return nil, 0
}

// sort puts a mapping's members in the order of their keys, and reports whether those are distinct.
func (p *parser) sort(members []member) bool {
	byKey := func(a, b member) int { return bytes.Compare(a.key, b.key) }
	if !slices.IsSortedFunc(members, byKey) {
		start := members[0].from
		p.scratch, p.out = append(p.scratch[:0], p.out[start:]...), p.out[:start]
		slices.SortFunc(members, byKey)
		for _, m := range members {
			p.out = append(append(p.out, p.scratch[m.from-start:m.to-start]...), ',')
		}
		p.out = p.out[:len(p.out)-1]
	}
	for i := 1; i < len(members); i++ {
		if bytes.Equal(members[i-1].key, members[i].key) {
			return false
		}
	}
	return true
}
