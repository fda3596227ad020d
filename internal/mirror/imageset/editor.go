package imageset

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// editor changes YAML or JSON where it stands, since encoding a document anew would lose its blank lines and
// indentation. It passes over an edit whose place it cannot find, so its result has to be checked.
type editor struct{ text string }

// path leads from the root to a node. A step returns nil if there is no way on.
type path []func(*yaml.Node) *yaml.Node

func (p path) key(key string) path {
	return append(slices.Clip(p), func(node *yaml.Node) *yaml.Node {
		if at := keyIndex(node, key); at >= 0 {
			return node.Content[at+1]
		}
		return nil
	})
}

func (p path) item(i int) path {
	return append(slices.Clip(p), func(node *yaml.Node) *yaml.Node {
		if i < len(node.Content) {
			return node.Content[i]
		}
		return nil
	})
}

// find parses the text anew, since each edit moves what follows it.
func (e *editor) find(p path) *yaml.Node {
	node, _, _ := firstDocument(e.text) // With an error there is no node.
	for _, step := range p {
		if node != nil {
			node = step(node)
		}
	}
	return node
}

// change gives a key another value. An empty one removes it.
func (e *editor) change(mapping path, key, old, value string) {
	if old == value {
		return
	}
	switch node := e.find(mapping.key(key)); {
	case value == "" && e.remove(mapping, key):
	case node == nil || isNull(node) && e.remove(mapping, key):
		e.add(mapping, key, scalar(value))
	default:
		with := scalar(value)
		if node.Style&quoted != 0 {
			with.Style = node.Style
		}
		e.replace(node, e.inline(with))
	}
}

// extend appends items to a key's list.
func (e *editor) extend(mapping path, key string, items []*yaml.Node) {
	if len(items) == 0 {
		return
	}
	switch list := e.find(mapping.key(key)); {
	case list == nil || len(list.Content) == 0 && e.remove(mapping, key):
		e.add(mapping, key, sequenceOf(items))
	case isNull(list):
		e.replace(list, e.inline(sequenceOf(items)))
	default:
		e.append(list, sequenceOf(items))
	}
}

func (e *editor) add(mapping path, key string, value *yaml.Node) {
	if node := e.find(mapping); node != nil {
		e.append(node, &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar(key), value}})
	}
}

// append puts the content of a new mapping or list at the end of one in the text.
func (e *editor) append(node, more *yaml.Node) {
	if node.Style&yaml.FlowStyle != 0 {
		text, at := e.inline(more), e.start(node)+1
		if text = text[1 : len(text)-1]; len(node.Content) > 0 {
			text, at = ", "+text, e.end(node.Content[len(node.Content)-1])
		}
		e.splice(at, at, text)
		return
	}
	if len(node.Content) == 0 {
		return // It is an alias.
	}
	// The node itself may start at an anchor, so its first key or dash gives the column.
	column, newline := node.Content[0].Column-1, "\n"
	if first := node.Content[0]; node.Kind == yaml.SequenceNode {
		column = max(0, strings.LastIndex(e.text[e.lineStart(first.Line):e.start(first)], "-"))
	}
	if strings.Contains(e.text, "\r\n") {
		newline = "\r\n"
	}
	var text strings.Builder
	for line := range strings.Lines(e.block(more)) {
		text.WriteString(newline + strings.Repeat(" ", column) + strings.TrimSuffix(line, "\n"))
	}
	at := e.end(node)
	at += strings.IndexAny(e.text[at:]+"\n", "\r\n")
	e.splice(at, at, text.String())
}

// remove takes out a key that has a line to itself, and leaves a comment there. It reports whether it could.
func (e *editor) remove(mapping path, key string) bool {
	node := e.find(mapping)
	if node == nil || keyIndex(node, key) < 0 || node.Style&yaml.FlowStyle != 0 {
		return false
	}
	pair := node.Content[keyIndex(node, key):]
	line, from, to := e.lineStart(pair[0].Line), e.start(pair[0]), e.end(pair[1])
	if strings.TrimSpace(e.text[line:from]) != "" {
		return false
	}
	rest, _, _ := strings.Cut(e.text[to:], "\n")
	if comment := strings.Index(rest, "#"); comment >= 0 {
		e.splice(from, to+comment, "")
	} else {
		e.splice(line, min(to+len(rest)+1, len(e.text)), "")
	}
	return true
}

func (e *editor) replace(node *yaml.Node, text string) { e.splice(e.start(node), e.end(node), text) }

func (e *editor) splice(from, to int, text string) { e.text = e.text[:from] + text + e.text[to:] }

func (e *editor) lineStart(line int) (offset int) {
	for range line - 1 {
		offset += strings.IndexByte(e.text[offset:], '\n') + 1
	}
	return offset
}

func (e *editor) start(node *yaml.Node) int {
	line, column := e.lineStart(node.Line), 1
	for offset := range e.text[line:] {
		if column == node.Column {
			return line + offset
		}
		column++
	}
	return len(e.text)
}

const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle

// end is the offset after a node whose scalars each have one line, and no escapes.
func (e *editor) end(node *yaml.Node) int {
	end := e.start(node) + len(node.Value)
	switch {
	case len(node.Content) > 0:
		end = e.end(node.Content[len(node.Content)-1])
	case node.Style&quoted != 0:
		end += len(`""`)
	case node.Kind == yaml.AliasNode:
		end += len("*")
	}
	if end = min(end, len(e.text)); node.Style&yaml.FlowStyle != 0 {
		end += strings.IndexAny(e.text[end:], "]}") + 1
	}
	return end
}

// inline writes a node on one line, and as JSON if the text is that.
func (e *editor) inline(node *yaml.Node) string {
	if json.Valid([]byte(e.text)) {
		quote(node)
	}
	if node.Kind != yaml.ScalarNode {
		node.Style = yaml.FlowStyle
	}
	return strings.TrimSpace(e.block(node))
}

func quote(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quote(child)
	}
}

// block indents lists as the text does that of its catalogs.
func (e *editor) block(node *yaml.Node) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if mirror := (path{}).key("mirror"); e.find(mirror.key("operators")) != nil && e.find(mirror.key("operators")).Column == e.find(mirror).Column {
		encoder.CompactSeqIndent()
	}
	_ = encoder.Encode(node) // It has only mappings, lists and text.
	return text.String()
}
