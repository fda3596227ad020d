package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// document is an object or a List of which only the type has been decoded, so that a Secret never is.
type document struct {
	apiVersion, kind string
	line             int
	// items is nil unless it is a List.
	items  []document
	asJSON func() ([]byte, error)
}

var startsAsJSON = regexp.MustCompile(`^\s*\{\s*"`)

func (r *reader) readDocuments(text []byte, file string) error {
	text = withoutPrompts(text)
	take := func(d document) error { return r.take(d, file) }
	if startsAsJSON.Match(text) && !bytes.Contains(text, []byte("\n---")) {
		return eachJSON(text, file, take)
	}
	return eachYAML(text, file, take)
}

func eachYAML(text []byte, file string, take func(document) error) error {
	if err := checkYAMLValues(text, file); err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return &usertext.Error{File: file, Err: fmt.Errorf("bad %w", err)} // It has the line.
		}
		for _, node := range appended(root.Content[0]) {
			if err := take(fromYAML(node)); err != nil {
				return err
			}
		}
	}
}

// appended divides objects that were written to one file with no "---" between them. kubectl starts each with apiVersion.
func appended(node *yaml.Node) []*yaml.Node {
	var objects []*yaml.Node
	for i := 2; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Value == "apiVersion" && node.Content[0].Value == key.Value {
			objects = append(objects, &yaml.Node{Kind: node.Kind, Line: node.Line, Content: node.Content[:i]})
			node, i = &yaml.Node{Kind: node.Kind, Line: key.Line, Content: node.Content[i:]}, 0
		}
	}
	return append(objects, node)
}

func fromYAML(node *yaml.Node) document {
	d := document{line: node.Line, asJSON: func() ([]byte, error) {
		if documents.ExpandsTooFar(node) {
			return nil, errors.New("with YAML aliases expanded, it is past the limit of 32 MiB or 1,000,000 values")
		}
		var fields map[string]any
		if err := node.Decode(&fields); err != nil {
			return nil, err
		}
		return json.Marshal(fields)
	}}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		switch value := node.Content[i+1]; node.Content[i].Value {
		case "apiVersion":
			d.apiVersion = value.Value
		case "kind":
			d.kind = value.Value
		case "items":
			// Lists that were appended to one file repeat the key.
			for _, item := range value.Content {
				d.items = append(d.items, fromYAML(item))
			}
		}
	}
	return d
}

func eachJSON(text []byte, file string, take func(document) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for line := 1; ; {
		var value json.RawMessage
		start := decoder.InputOffset()
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			end := int64(len(text))
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text[start:], &value)); ok {
				end = start + syntax.Offset
			}
			return &usertext.Error{File: file, Line: line + lineBreaks(text[start:end]), Err: fmt.Errorf("bad JSON: %w", err)}
		}
		line += lineBreaks(text[start:decoder.InputOffset()])
		d, err := fromJSON(value, line-lineBreaks(value), 0)
		if err != nil {
			return &usertext.Error{File: file, Line: d.line, Err: err}
		}
		if err := take(d); err != nil {
			return err
		}
	}
}

func fromJSON(value json.RawMessage, line, depth int) (document, error) {
	if depth > mostJSONDepth {
		return document{line: line}, errTooDeep
	}
	if err := checkJSONItems(value); err != nil {
		return document{line: line}, err
	}
	var head struct {
		APIVersion, Kind string
		Items            []json.RawMessage
	}
	_ = json.Unmarshal(value, &head) // What has another shape is no object, and is passed over.
	d := document{apiVersion: head.APIVersion, kind: head.Kind, line: line, asJSON: func() ([]byte, error) { return value, documents.CheckSize(value) }}
	rest := value
	for _, item := range head.Items {
		before, after, _ := bytes.Cut(rest, item)
		line += lineBreaks(before)
		inner, err := fromJSON(item, line, depth+1)
		if err != nil {
			return inner, err
		}
		d.items = append(d.items, inner)
		line, rest = line+lineBreaks(item), after
	}
	return d, nil
}

func lineBreaks(text []byte) int { return bytes.Count(text, []byte("\n")) }
