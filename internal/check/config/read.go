package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

const largestFile = 1 << 20

// Read reads the olmspec.yaml of a folder, if it has one. Kinds are those of finding that it may name. The error has
// every fault of the file.
func Read(dir string, kinds []string) (Config, error) {
	var found Config
	for _, name := range []string{"olmspec.yaml", "olmspec.yml"} {
		r := reader{file: filepath.Join(dir, name), kinds: kinds}
		text, err := usertext.ReadFile(r.file, largestFile)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return Config{}, usertext.InFile(r.file, err)
		case found.File != "":
			return Config{}, &usertext.Error{File: r.file, Err: fmt.Errorf("%s exists too; keep one of them", found.File)}
		}
		if found = r.config(r.parse(text)); len(r.faults) > 0 {
			return Config{}, errors.Join(r.faults...)
		}
	}
	return found, nil
}

// reader walks YAML's nodes, and not a decoded value, since only nodes have lines and keep 4.20 from becoming 4.2.
type reader struct {
	file   string
	kinds  []string
	faults []error
}

func (r *reader) fault(line int, err error) {
	if err != nil {
		r.faults = append(r.faults, &usertext.Error{File: r.file, Line: line, Err: err})
	}
}

var syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// parse returns the only document, or nil.
func (r *reader) parse(text []byte) *yaml.Node {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			line, _ := strconv.Atoi(syntaxError.ReplaceAllString(syntaxError.FindString(err.Error()), "$1"))
			r.fault(line, errors.New("this is not YAML: "+syntaxError.ReplaceAllString(err.Error(), "")))
			return nil
		case isNull(document.Content[0]):
		case root != nil:
			r.fault(document.Line, errors.New(`a second document begins here; take out the "---"`))
		case documents.ExpandsTooFar(&document):
			r.fault(document.Line, errors.New("the aliases expand too far"))
		default:
			root = document.Content[0]
		}
	}
}

// fields has a function that reads each field of a mapping.
type fields map[string]func(*yaml.Node)

// mapping reads the fields of a node, and reports whether they had no fault.
func (r *reader) mapping(node *yaml.Node, noun string, known fields) bool {
	names, before := slices.Sorted(maps.Keys(known)), len(r.faults)
	if node = resolved(node); node.Kind != yaml.MappingNode && !isNull(node) {
		r.fault(node.Line, fmt.Errorf(`this has to be lines of the form "NAME: VALUE", with names such as %q`, names[0]))
		return false
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		switch key := pair[0]; {
		case known[key.Value] == nil:
			r.fault(key.Line, suggest.Unknown(noun, key.Value, names))
		case lines[key.Value] != 0:
			r.fault(key.Line, fmt.Errorf("%q is already on line %d", key.Value, lines[key.Value]))
		default:
			lines[key.Value] = key.Line
			known[key.Value](pair[1])
		}
	}
	return len(r.faults) == before
}

// each reads a list. One item may stand for a list of it.
func each[T any](node *yaml.Node, read func(*yaml.Node) T) []T {
	switch node = resolved(node); {
	case isNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		return []T{read(node)}
	}
	items := make([]T, len(node.Content))
	for i, item := range node.Content {
		items[i] = read(item)
	}
	return items
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// text is empty only after a fault.
func (r *reader) text(node *yaml.Node) string {
	node = resolved(node)
	text := strings.TrimSpace(node.Value)
	if node.Kind != yaml.ScalarNode {
		r.fault(node.Line, errors.New(`this has to be one value; put it in quotes if it has a ": "`))
	} else if isNull(node) || text == "" {
		r.fault(node.Line, errors.New("the value is missing"))
		return ""
	}
	return text
}

// parsed reads a value, and notes the fault of one that parse refuses.
func parsed[T any](r *reader, node *yaml.Node, parse func(string) (T, error)) (value T) {
	if text := r.text(node); text != "" {
		var err error
		value, err = parse(text)
		r.fault(node.Line, err)
	}
	return value
}

func pick[S ~string](r *reader, node *yaml.Node, noun string, known []S) S {
	return parsed(r, node, func(text string) (S, error) { return suggest.Pick(noun, strings.ToLower(text), known) })
}
