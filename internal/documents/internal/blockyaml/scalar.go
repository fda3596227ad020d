package blockyaml

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// scalar reads any value but a block collection.
func (p *parser) scalar(parent int) bool {
	switch c := p.text[p.pos]; {
	case c == '|' || c == '>':
		return p.block(parent)
	case c == '"' || c == '\'':
		return p.quoted(parent) && p.endsLine() && p.leaveLine()
	case c == '[' || c == '{':
		if line := p.rest(); string(line) == "[]" || string(line) == "{}" {
			p.out = append(p.out, line...)
		} else if bytes.ContainsAny(line, "&\t") || bytes.IndexByte([]byte("]}"), line[len(line)-1]) < 0 || !p.delegate(line) {
			return false
		}
		return p.leaveLine()
	case p.atItem() || strings.IndexByte(indicators, c) >= 0:
		return false
	}
	return p.plain(parent)
}

// indicators cannot start a plain scalar, or seldom do.
const indicators = "?:,[]{}#&*!|>'\"%@`\t"

// delegate has the library convert a small value.
func (p *parser) delegate(value []byte) bool {
	converted, err := yaml.YAMLToJSONStrict(slices.Concat([]byte("k: "), value))
	if err == nil {
		p.out = append(p.out, converted[len(`{"k":`):len(converted)-1]...)
	}
	return err == nil
}

// isText is true of a plain scalar that is surely no number, boolean, null or merge key.
func isText(plain []byte) bool {
	switch c := plain[0]; {
	case c >= '0' && c <= '9' || strings.IndexByte(indicators+"+-.~<", c) >= 0:
		return false
	case len(plain) > len("false"):
		return true
	}
	switch string(plain) {
	case "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON", "null", "Null", "NULL",
		"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return false
	}
	return true
}

// isJSON is true of the commonest plain scalars that JSON writes in the same way.
func isJSON(plain []byte) bool {
	switch string(plain) {
	case "true", "false", "null", "0":
		return true
	}
	return len(plain) < 18 && plain[0] != '0' && len(bytes.TrimLeft(plain, "0123456789")) == 0
}

func (p *parser) plain(parent int) bool {
	value := p.scratch[:0]
	for {
		line, _, commented := bytes.Cut(p.rest(), []byte(" #"))
		line = bytes.TrimRight(line, " ")
		if line[len(line)-1] == ':' || bytes.Contains(line, []byte(": ")) || bytes.IndexByte(line, '\t') >= 0 {
			return false
		}
		value = append(value, line...)
		lineEnd := p.pos + len(p.rest())
		if p.pos = lineEnd + 1; !p.nextLine() {
			return false
		} else if commented || p.indent <= parent {
			break
		}
		between := p.text[lineEnd:p.pos]
		if bytes.IndexByte(between, '#') >= 0 {
			return false
		}
		value = appendFold(value, bytes.Count(between, []byte("\n")))
	}
	switch p.scratch = value; {
	case isText(value) || bytes.IndexByte(value, '\n') >= 0:
		p.out = appendText(p.out, value)
	case isJSON(value):
		p.out = append(p.out, value...)
	default:
		return p.delegate(value)
	}
	return true
}

// appendFold writes one line break as a space, and leaves out the first of several.
func appendFold(value []byte, breaks int) []byte {
	if breaks == 1 {
		return append(value, ' ')
	}
	return appendBreaks(value, breaks-1)
}

func appendBreaks(value []byte, count int) []byte {
	for range count {
		value = append(value, '\n')
	}
	return value
}

// escaped has the common escapes of a double-quoted scalar.
var escaped = [256]byte{'n': '\n', 't': '\t', '"': '"', '\\': '\\', ' ': ' '}

func (p *parser) quoted(parent int) bool {
	start, quote := p.pos, p.text[p.pos]
	// Spaces after kept are dropped at the end of a line.
	value, kept, common := p.scratch[:0], 0, true
	for p.pos++; p.pos < len(p.text); p.pos++ {
		switch c, next := p.text[p.pos], p.at(p.pos+1); {
		case c == '\t':
			return false
		case c == '\'' && quote == c && next == c:
			value, p.pos = append(value, c), p.pos+1
		case c == quote:
			if p.scratch, p.pos = value, p.pos+1; !common {
				return p.delegate(p.text[start:p.pos])
			}
			p.out = appendText(p.out, value)
			return true
		case c == '\\' && quote == '"' && next != '\n':
			value, p.pos, common = append(value, escaped[next]), p.pos+1, common && escaped[next] != 0
		case c == '\n' || c == '\\' && quote == '"':
			breaks, indent := p.skipBreaks()
			if indent <= parent {
				return false
			} else if c == '\n' {
				value = appendFold(value[:kept], breaks)
			} else {
				value = appendBreaks(value, breaks-1)
			}
		default:
			if value = append(value, c); c == ' ' {
				continue
			}
		}
		kept = len(value)
	}
	return false
}

// skipBreaks goes from a line's last character or break to just before the next content.
func (p *parser) skipBreaks() (breaks, indent int) {
	for p.pos += len(p.rest()); p.pos < len(p.text) && p.text[p.pos] == '\n'; breaks++ {
		p.pos++
		start := p.pos
		p.skipSpaces()
		indent = p.pos - start
	}
	p.pos--
	return breaks, indent
}

// blockHeader reads the line of a "|" or ">". An indent of 0 is yet to be found.
func (p *parser) blockHeader(parent int) (chomp byte, indent int, ok bool) {
	for p.pos++; ; p.pos++ {
		switch c := p.at(p.pos); {
		case chomp == 0 && (c == '-' || c == '+'):
			chomp = c
		case indent == 0 && c >= '1' && c <= '9':
			indent = parent + int(c-'0')
		default:
			ok = p.endsLine()
			p.pos += len(p.rest()) + 1
			return chomp, indent, ok
		}
	}
}

// blockBreaks skips empty lines and then up to indent spaces, or all if that is 0. widest is the most that a line had.
func (p *parser) blockBreaks(indent int) (breaks, column, widest int) {
	for ; p.pos < len(p.text); p.pos, breaks = p.pos+1, breaks+1 {
		for column = 0; p.at(p.pos) == ' ' && (indent == 0 || column < indent); p.pos++ {
			column++
		}
		if widest = max(widest, column); p.pos == len(p.text) || p.text[p.pos] != '\n' {
			return breaks, column, widest
		}
	}
	return breaks, 0, widest
}

func (p *parser) block(parent int) bool {
	folded := p.text[p.pos] == '>'
	chomp, indent, ok := p.blockHeader(parent)
	breaks, column, widest := p.blockBreaks(indent)
	if !ok || indent == 0 && p.at(p.pos) == '\t' {
		return false
	} else if indent == 0 {
		indent = max(widest, parent+1)
	}
	// ended counts the break of the last line with content.
	value, ended, wasIndented := p.scratch[:0], 0, false
	for column == indent && p.pos < len(p.text) {
		line := p.rest()
		isIndented := line[0] == ' ' || line[0] == '\t'
		if folded && ended == 1 && !wasIndented && !isIndented {
			value = appendFold(value, 1+breaks)
		} else {
			value = appendBreaks(value, ended+breaks)
		}
		value, wasIndented, p.pos = append(value, line...), isIndented, p.pos+len(line)+1
		if ended = 1; p.pos > len(p.text) {
			ended = 0
		}
		breaks, column, _ = p.blockBreaks(indent)
	}
	switch chomp {
	case '+':
		value = appendBreaks(value, ended+breaks)
	case 0:
		value = appendBreaks(value, ended)
	}
	p.scratch, p.out, p.pos = value, appendText(p.out, value), p.pos-column
	return p.nextLine()
}

// escapes has how encoding/json writes the characters that can come here and are not written as they are.
var escapes = [256]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\t': `\t`, '<': `\u003c`, '>': `\u003e`, '&': `\u0026`}

func appendText(out, text []byte) []byte {
	out = append(out, '"')
	from := 0
	for i, c := range text {
		if escape := escapes[c]; escape != "" {
			out, from = append(append(out, text[from:i]...), escape...), i+1
		}
	}
	return append(append(out, text[from:]...), '"')
}
