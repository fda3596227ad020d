package documents

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	yamlnodes "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/documents/internal/blockyaml"
	"github.com/olmspec/olmspec/internal/memo"
)

type placedText struct {
	sum  [sha256.Size]byte
	line int
}

// lately has the documents that were converted last. A bundle repeats most files of the one before it.
var lately = memo.Memo[placedText, Document]{Limit: 16 << 20, Weigh: func(d Document) int { return 256 + len(d.JSON) }}

// FromYAML converts one YAML document that starts on the given line, as the library that opm uses does. The result's
// JSON is shared, and must not be edited.
func FromYAML(text []byte, line int) (Document, error) {
	d := lately.Value(placedText{sha256.Sum256(text), line}, func() Document {
		d, err := convert(text, line)
		if d.yaml = nil; err != nil {
			return Document{}
		}
		return d
	})
	// Callers edit a fault, so each gets its own.
	if d.JSON == nil {
		return convert(text, line)
	}
	d.yaml = text
	return d, nil
}

func convert(text []byte, line int) (Document, error) {
	if err := CheckSize(text); err != nil {
		return Document{}, at(line, err)
	}
	skipped, content := skipComments(text)
	d := Document{Line: line + skipped, yaml: text, yamlLine: line}
	if len(content) == 0 {
		d.JSON = []byte("null")
		return d, nil
	}
	if converted, ok := blockyaml.ToJSON(text); ok {
		d.JSON = converted
		return d, nil
	}
	// Parsing twice is for the few documents that might need it.
	mayHideText := !unicode.IsLetter(rune(content[0])) || bytes.Contains(text, []byte("\n...")) ||
		bytes.Contains(text, []byte("\n---")) || bytes.Contains(text, []byte("\r---"))
	if mayHideText || mayHaveAliases(text) {
		if err := d.inspect(); err != nil {
			return d, err
		}
	}
	if converted, err := yaml.YAMLToJSONStrict(text); err == nil {
		d.JSON = converted
		return d, nil
	}
	d.repeatsKey = true
	// Published manifests repeat inner keys, and opm takes the last.
	if err := d.inspect(); err != nil {
		return d, err
	}
	var err error
	if d.JSON, err = yaml.YAMLToJSON(text); err != nil {
		return d, d.syntaxError(err)
	}
	return d, nil
}

// CheckObject says why opm could not take an inline manifest. It does not look into one that starts like JSON.
// Upstream: operator-registry/alpha/declcfg/load.go, readBundleObjects.
func CheckObject(text []byte) error {
	if withinLimits := CheckSize(text) == nil; !withinLimits || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil
	}
	if mayHaveAliases(text) {
		if err := (Document{Line: 1, yaml: text, yamlLine: 1}).inspect(); err != nil {
			return errors.Unwrap(err)
		}
	}
	_, err := yaml.YAMLToJSON(text)
	return err
}

// RefuseRepeatedKeys is for a document that is read as kubectl does, not as opm does, which takes a key's last value.
func (d Document) RefuseRepeatedKeys() error {
	if d.yaml == nil {
		_, err := jsontext.NewDecoder(bytes.NewReader(d.JSON)).ReadValue()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return at(d.Line+newlines(d.JSON[:syntax.ByteOffset]), fmt.Errorf("invalid JSON at %q: %w", syntax.JSONPointer, syntax.Err))
		}
		return nil
	}
	if !d.repeatsKey {
		return nil
	}
	if _, err := yaml.YAMLToJSONStrict(d.yaml); err != nil {
		return d.syntaxError(err)
	}
	return nil
}

func skipComments(text []byte) (lines int, rest []byte) {
	for line := range bytes.Lines(text) {
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && (trimmed[0] != '#' || bytes.ContainsRune(trimmed, '\r')) {
			break
		}
		lines, text = lines+1, text[len(line):]
	}
	return lines, text
}

// mayHaveAliases looks for a name that follows both "&" and "*".
func mayHaveAliases(text []byte) bool {
	anchors := map[string]bool{}
	for {
		i := bytes.IndexAny(text, "&*")
		if i < 0 {
			return false
		}
		mark, rest := text[i], text[i+1:]
		text = bytes.TrimLeftFunc(rest, func(r rune) bool {
			return r == '_' || r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		})
		name := rest[:len(rest)-len(text)]
		if mark == '*' && anchors[string(name)] {
			return true
		}
		if mark == '&' && len(name) > 0 {
			anchors[string(name)] = true
		}
	}
}

// inspect refuses what the converter would drop in silence, or expand without bound.
func (d Document) inspect() error {
	decoder := yamlnodes.NewDecoder(bytes.NewReader(d.yaml))
	var root, extra yamlnodes.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return d.syntaxError(err)
	}
	switch err := decoder.Decode(&extra); {
	case err == nil && bytes.Contains(d.yaml, []byte("\r---")):
		return at(d.yamlLine, errors.New("lines end in a bare carriage return; save the file with LF or CRLF line ends"))
	case err == nil:
		return at(d.yamlLine-1+extra.Line, errors.New("a further document starts here"))
	case !errors.Is(err, io.EOF):
		return d.syntaxError(err)
	}
	if ExpandsTooFar(&root) {
		return at(d.Line, errors.New("YAML aliases expand this document past the limit of 32 MiB"))
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yamlnodes.MappingNode {
		return nil
	}
	seen := map[string]bool{}
	for i, key := range root.Content[0].Content {
		if i%2 == 0 && seen[key.Value] {
			return at(d.yamlLine-1+key.Line, fmt.Errorf(`%q is written twice: is a line "---" missing between two documents?`, key.Value))
		} else if i%2 == 0 {
			seen[key.Value] = true
		}
	}
	return nil
}

// ExpandsTooFar reports whether a value, with its aliases expanded, is past the limits on a document.
func ExpandsTooFar(node *yamlnodes.Node) bool {
	return expandedSize(node, map[*yamlnodes.Node]int{}) > MostDocumentBytes
}

// expandedSize saturates just past the limit, and so does a node that contains itself.
func expandedSize(node *yamlnodes.Node, anchored map[*yamlnodes.Node]int) int {
	const tooLarge = MostDocumentBytes + 1
	if node.Alias != nil {
		node = node.Alias
	}
	if size, known := anchored[node]; known {
		return size
	}
	if node.Anchor != "" {
		anchored[node] = tooLarge
	}
	size := MostDocumentBytes/MostValuesInDocument + len(node.Value)
	for _, child := range node.Content {
		size = min(size+expandedSize(child, anchored), tooLarge)
	}
	if node.Anchor != "" {
		anchored[node] = size
	}
	return size
}

// syntaxError moves the line, which the libraries give only as text, from the document to the file.
func (d Document) syntaxError(err error) error {
	line, cause := d.Line, strings.TrimPrefix(err.Error(), "yaml: ")
	cause = strings.TrimSpace(strings.TrimPrefix(cause, "unmarshal errors:"))
	if place, rest, found := strings.Cut(cause, ": "); found {
		if n, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			line, cause = d.yamlLine-1+n, rest
		}
	}
	// Quoted, a tab or a no-break space can be seen.
	number := d.yamlLine
	for text := range bytes.Lines(d.yaml) {
		if number++; number == line+1 {
			cause += fmt.Sprintf(", near %.60q", bytes.TrimRight(text, "\r\n"))
		}
	}
	return at(line, errors.New("invalid YAML: "+cause))
}

// lineOf returns the line of a value, or of its nearest ancestor that can be found.
func lineOf(text []byte, pointer jsontext.Pointer) int {
	var root yamlnodes.Node
	if yamlnodes.Unmarshal(text, &root) != nil || len(root.Content) == 0 {
		return 1
	}
	node := root.Content[0]
	for token := range pointer.Tokens() {
		parent := node
		for i, child := range parent.Content {
			if parent.Kind == yamlnodes.SequenceNode && strconv.Itoa(i) == token ||
				parent.Kind == yamlnodes.MappingNode && i%2 == 1 && parent.Content[i-1].Value == token {
				node = child
			}
		}
		if node == parent {
			break
		}
	}
	return node.Line
}
