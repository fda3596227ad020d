// Package outline finds the lines of values in a file of YAML or JSON documents, and edits a value without touching
// the text around it.
package outline

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// File is a text and its documents.
type File struct {
	Documents []*Document
	text      []byte
}

// Document is a blob of a catalog, a manifest, or any other mapping.
type Document struct {
	Header
	Line int
	// Root parses the document, when it is first called.
	Root func() Node
}

// Header has the fields by which a document is told from the others.
type Header struct {
	Schema, Package, Name, Image, Kind string
	Metadata                           struct{ Name string }
}

// Read splits a file. After a fault it returns the documents before that.
func Read(raw []byte) (*File, error) {
	text, err := io.ReadAll(usertext.Decode(bytes.NewReader(raw)))
	f := &File{text: text}
	if err != nil {
		return f, err
	}
	offset := 0
	return f, documents.Each(bytes.NewReader(text), new(documents.Budget), func(d documents.Document) error {
		source, line := d.YAML()
		if source == nil {
			source, line = d.JSON, d.Line
		}
		start := bytes.Index(text[offset:], source)
		if start < 0 { // The file is compressed.
			return nil
		}
		start += offset
		offset = start + len(source)
		column := utf8.RuneCount(text[bytes.LastIndexByte(text[:start], '\n')+1 : start])
		found := &Document{Line: d.Line, Root: parser(text[start:offset], line, column, d.Line)}
		_ = d.Decode(&found.Header) // A field of another type identifies nothing.
		f.Documents = append(f.Documents, found)
		return nil
	})
}

// parser pads a document's text, so that its nodes have the lines and columns of the file.
func parser(source []byte, line, column, contentLine int) func() Node {
	return sync.OnceValue(func() Node {
		var root yaml.Node
		padded := slices.Concat(bytes.Repeat([]byte("\n"), line-1), bytes.Repeat([]byte(" "), column), source)
		if yaml.Unmarshal(padded, &root) != nil || len(root.Content) == 0 {
			return Node{value: &yaml.Node{Line: contentLine}}
		}
		return Node{value: root.Content[0]}
	})
}

// Node is a value of a document. The zero value is one that is not there, and has nothing within it.
type Node struct{ key, value *yaml.Node }

// Exists reports whether the value is written.
func (n Node) Exists() bool { return n.value != nil }

// Line is that of the value's key, if it has one.
func (n Node) Line() int {
	switch {
	case n.key != nil:
		return n.key.Line
	case n.value != nil:
		return n.value.Line
	}
	return 0
}

// Text is a scalar's.
func (n Node) Text() string {
	if n.value == nil {
		return ""
	}
	return n.value.Value
}

// Items are a list's.
func (n Node) Items() (items []Node) {
	if n.value != nil && n.value.Kind == yaml.SequenceNode {
		for _, item := range n.value.Content {
			items = append(items, Node{value: item})
		}
	}
	return items
}

func (n Node) members() (members []Node) {
	if n.value != nil && n.value.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.value.Content, 2) {
			members = append(members, Node{pair[0], pair[1]})
		}
	}
	return members
}

// Get follows a path. A step is a mapping's key, in any letter case, or the index, name or type of a list's item.
func (n Node) Get(path ...string) Node {
	for _, step := range path {
		n = n.child(step)
	}
	return n
}

func (n Node) child(step string) (found Node) {
	for _, member := range n.members() {
		if member.key.Value == step || !found.Exists() && strings.EqualFold(member.key.Value, step) {
			found = member
		}
	}
	for i, item := range n.Items() {
		if strconv.Itoa(i) == step || item.child("name").Text() == step || item.child("type").Text() == step {
			return item
		}
	}
	return found
}

// Nearest follows a path as far as it is written. A key may have been split at its dots.
func (n Node) Nearest(path ...string) Node {
	for steps := len(path); steps > 0; steps-- {
		if next := n.child(strings.Join(path[:steps], ".")); next.Exists() && path[0] != "" {
			return next.Nearest(path[steps:]...)
		}
	}
	return n
}
