package outline

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"
	"go.yaml.in/yaml/v3"
)

var errStyle = errors.New("it is written in a style of YAML that olmspec does not edit")

// Value is a text, or else a list of texts.
type Value struct {
	Text string
	List []string
}

// Set returns the file with a value at a path of keys below a mapping, which find locates. Missing keys are added.
func (f *File) Set(find func(*File) Node, path []string, value Value) (*File, error) {
	mapping, rest := find(f), path
	for len(rest) > 1 && len(mapping.child(rest[0]).members()) > 0 {
		mapping, rest = mapping.child(rest[0]), rest[1:]
	}
	members := mapping.members()
	if len(members) == 0 {
		return nil, errStyle
	}
	e := editor{text: f.text, flow: mapping.value.Style&yaml.FlowStyle != 0, json: members[0].key.Style == yaml.DoubleQuotedStyle}
	var text []byte
	switch old := mapping.child(rest[0]); {
	case !old.Exists():
		text = e.add(members, rest, value)
	case len(old.Items()) > 0 && len(value.List) > len(old.Items()) && slices.Equal(textsOf(old), value.List[:len(old.Items())]):
		text = e.extend(old, value.List[len(old.Items()):])
	default:
		text = e.splice(e.start(old.key), e.endOfMember(old), e.member(append([]string{old.key.Value}, rest[1:]...), value, old.key.Column-1))
	}
	// Anchors and folded scalars defeat the editor, so its work is read back.
	edited, err := Read(text)
	if got := find(edited).Get(path...); err != nil || got.Text() != value.Text || !slices.Equal(textsOf(got), value.List) {
		return nil, errStyle
	}
	return edited, nil
}

func textsOf(list Node) (texts []string) {
	for _, item := range list.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// editor writes in the style of one mapping.
type editor struct {
	text       []byte
	flow, json bool
}

// add puts a key after the last member that has a short text, which keeps it beside a name or a version.
func (e editor) add(members []Node, path []string, value Value) []byte {
	for _, member := range slices.Backward(members) {
		end := e.endOfMember(member)
		if member.value.Kind == yaml.ScalarNode && end >= 0 && !bytes.Contains(e.text[e.start(member.key):end], []byte("\n")) {
			return e.after(member.key, end, e.flow, e.member(path, value, member.key.Column-1))
		}
	}
	first := members[0].key
	separator := e.newline() + strings.Repeat(" ", first.Column-1)
	if e.flow {
		separator = ", "
	}
	return e.splice(e.start(first), e.start(first), e.member(path, value, first.Column-1)+separator)
}

func (e editor) extend(list Node, added []string) []byte {
	last, flow := list.value.Content[len(list.value.Content)-1], list.value.Style&yaml.FlowStyle != 0
	items := make([]string, len(added))
	for i, item := range added {
		if items[i] = e.scalar(item); !flow {
			items[i] = "- " + items[i]
		}
	}
	if flow {
		return e.after(last, e.end(last), true, items...)
	}
	return e.after(list.value, e.end(last), false, items...)
}

// after adds items behind the one that ends at an offset, aligned with a sibling if that starts its line.
func (e editor) after(sibling *yaml.Node, end int, flow bool, items ...string) []byte {
	if end < 0 {
		return nil
	}
	start := e.start(sibling)
	indent := e.text[bytes.LastIndexByte(e.text[:start], '\n')+1 : start]
	separator := ", "
	if !flow {
		separator = e.newline() + strings.Repeat(" ", sibling.Column-1)
		for end < len(e.text) && e.text[end] != '\r' && e.text[end] != '\n' {
			end++
		}
	} else if len(bytes.TrimSpace(indent)) == 0 {
		separator = "," + e.newline() + string(indent)
	}
	return e.splice(end, end, separator+strings.Join(items, separator))
}

func (e editor) member(path []string, value Value, indent int) string {
	key, below := e.scalar(path[0])+":", e.newline()+strings.Repeat(" ", indent+2)
	items := make([]string, len(value.List))
	for i, item := range value.List {
		items[i] = e.scalar(item)
	}
	switch {
	case len(path) > 1 && e.flow:
		return key + " {" + e.member(path[1:], value, 0) + "}"
	case len(path) > 1:
		return key + below + e.member(path[1:], value, indent+2)
	case value.List == nil:
		return key + " " + e.scalar(value.Text)
	case e.flow || len(items) == 0:
		return key + " [" + strings.Join(items, ", ") + "]"
	}
	return key + below + "- " + strings.Join(items, below+"- ")
}

// word needs no quotes: it is too long for "false", and is no number.
var word = regexp.MustCompile(`^(skips|[a-zA-Z][\w.+-]{5,})$`)

func (e editor) scalar(text string) string {
	if !e.json && word.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

func (e editor) newline() string {
	if bytes.Contains(e.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (e editor) splice(from, to int, with string) []byte {
	if to < from {
		return nil
	}
	return slices.Concat(e.text[:from], []byte(with), e.text[to:])
}

func (e editor) start(node *yaml.Node) (offset int) {
	for range node.Line - 1 {
		offset += bytes.IndexByte(e.text[offset:], '\n') + 1
	}
	for range node.Column - 1 {
		_, size := utf8.DecodeRune(e.text[offset:])
		offset += size
	}
	return offset
}

func (e editor) endOfMember(member Node) int {
	if v := member.value; v.Kind == yaml.ScalarNode && v.Style == 0 && v.Value == "" {
		return e.past(e.end(member.key), ':')
	}
	return e.end(member.value)
}

var quoted = regexp.MustCompile(`^("([^"\\]|\\(?s:.))*"|'([^']|'')*')`)

// end is the offset after a value's text, or -1 if that is not known.
func (e editor) end(node *yaml.Node) int {
	start := e.start(node)
	if node.Kind == yaml.ScalarNode {
		if text := quoted.Find(e.text[start:]); text != nil {
			return start + len(text)
		} else if bytes.HasPrefix(e.text[start:], []byte(node.Value)) {
			return start + len(node.Value)
		}
		return -1
	}
	end := start
	if len(node.Content) > 0 {
		end = e.end(node.Content[len(node.Content)-1])
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return -1
	case node.Style&yaml.FlowStyle == 0:
		return end
	case node.Kind == yaml.MappingNode:
		return e.past(end, '}')
	}
	return e.past(end, ']')
}

func (e editor) past(offset int, mark byte) int {
	if offset < 0 {
		return -1
	}
	return offset + bytes.IndexByte(e.text[offset:], mark) + 1
}

// Diff is the unified diff from one state of a file to another, as `git apply` takes it.
func Diff(name string, before, after *File) (string, error) {
	return difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: before.lines(), B: after.lines(), FromFile: "a/" + name, ToFile: "b/" + name, Context: 3})
}

func (f *File) lines() []string {
	lines := slices.Collect(strings.Lines(string(f.text)))
	if last := len(lines) - 1; !strings.HasSuffix(lines[last], "\n") {
		lines[last] += "\n\\ No newline at end of file\n"
	}
	return lines
}
