package imageset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	kind      = "ImageSetConfiguration"
	mostBytes = 1 << 20
)

// Read reads a file. An error has the first fault for which oc-mirror would refuse the part about operators.
func Read(path string) (*Config, error) {
	text, err := usertext.ReadFile(path, mostBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, string(text))
}

// Parse is Read for a file's text.
//
// Upstream: oc-mirror/internal/pkg/config/load.go, ReadConfig; validate.go, validateOperatorOptions.
func Parse(file, text string) (*Config, error) {
	// YAML takes a lone CR for a line break, and the editor has to count lines alike.
	text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	r := &reader{Config: &Config{File: file, text: text}}
	root, more, err := firstDocument(text)
	if err != nil {
		return nil, usertext.InFile(file, err)
	} else if more {
		r.Notes.Addf("Passed over: all but the first document of %s, as oc-mirror does.", file)
	}
	if r.readRoot(root); r.fault != nil {
		return nil, r.fault
	}
	return r.Config, nil
}

var yamlLine = regexp.MustCompile(`(?s)^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// placed takes the line out of the library's message, which names none for a bad character in the first.
func placed(err error) error {
	parts := yamlLine.FindStringSubmatch(err.Error())
	if parts == nil {
		return err
	}
	line, _ := strconv.Atoi(parts[1]) // It is digits, or empty.
	if line == 0 && strings.HasPrefix(parts[2], "found character") {
		line = 1
	}
	return &usertext.Error{Line: line, Err: errors.New(parts[2])}
}

func firstDocument(text string) (root *yaml.Node, more bool, err error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return nil, false, errors.New("there is no " + kind + " here: it is empty")
	case err != nil:
		return nil, false, placed(err)
	case documents.ExpandsTooFar(&first):
		return nil, false, errors.New("its aliases expand past the limits on a document")
	}
	err = decoder.Decode(&second)
	return first.Content[0], !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])), nil
}

func isNull(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

// reader keeps its first fault, and goes on with zero values.
type reader struct {
	*Config
	// v1 says that the file is for oc-mirror v1, which has some more keys.
	v1    bool
	fault error
}

func (r *reader) failf(line int, format string, args ...any) {
	r.fault = cmp.Or[error](r.fault, &usertext.Error{File: r.File, Line: line, Err: fmt.Errorf(format, args...)})
}

// fields are a mapping's values by their keys in lower case, since oc-mirror takes a key in any.
type fields map[string]*yaml.Node

func (f fields) get(key string) *yaml.Node { return f[strings.ToLower(key)] }

// mapping refuses any key but the known ones, if there are any.
func (r *reader) mapping(node *yaml.Node, what string, known ...string) fields {
	var values map[string]yaml.Node
	if isNull(node) {
		return nil
	} else if node.ShortTag() != "!!map" {
		r.failf(node.Line, "%s must be a mapping", what)
	} else if err := node.Decode(&values); err != nil {
		r.fault = cmp.Or(r.fault, usertext.InFile(r.File, placed(err)))
	}
	found := fields{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, line := new(values[key]), values[key].Line
		if at := keyIndex(node, key); at >= 0 {
			line = node.Content[at].Line
		}
		if len(known) > 0 && !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, key) }) {
			r.failf(line, "oc-mirror knows no key %q in %s%s", key, what, suggest.Hint(key, known))
		} else if found.get(key) != nil {
			r.failf(line, "%s has the key %q twice, in different letter case", what, key)
		}
		found[strings.ToLower(key)] = cmp.Or(value.Alias, value)
	}
	return found
}

// keyIndex is where a mapping itself has a key, or -1.
func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, key) {
			return i
		}
	}
	return -1
}

func (r *reader) list(f fields, key string) []*yaml.Node {
	node := f.get(key)
	if isNull(node) {
		return nil
	} else if node.Kind != yaml.SequenceNode {
		r.failf(node.Line, `%s must be a list, with a "-" before each item`, key)
		return nil
	}
	return node.Content
}

func (r *reader) word(f fields, key string) string {
	node := f.get(key)
	switch {
	case isNull(node):
		return ""
	case node.Kind != yaml.ScalarNode:
		r.failf(node.Line, "%s must be text", key)
	case slices.Contains([]string{"!!int", "!!float", "!!bool"}, node.ShortTag()):
		r.failf(node.Line, "%s must be text: put %s in quotes", key, node.Value)
	}
	return node.Value
}

// name is a text that has to be there.
func (r *reader) name(f fields, key string, line int) string {
	name := r.word(f, key)
	if name == "" {
		r.failf(line, "this item has no %s", key)
	}
	return name
}

// ofV1 gives keys that only oc-mirror v1 knows, if the file is for that.
func (r *reader) ofV1(keys ...string) []string {
	if r.v1 {
		return keys
	}
	return nil
}

func (r *reader) readRoot(root *yaml.Node) {
	top := r.mapping(root, "the file")
	if found := r.word(top, "kind"); found != kind {
		r.failf(cmp.Or(top.get("kind"), root).Line, "this is no %s: its kind is %q", kind, found)
	}
	if r.v1 = strings.Contains(r.word(top, "apiVersion"), "/v1alpha"); r.v1 {
		r.Notes.Addf("%s is written for oc-mirror v1, which filters differently, and adds dependencies by itself. This is what v2 would do.", r.File)
	}
	r.mapping(root, "the file", append(r.ofV1("storageConfig"), "apiVersion", "kind", "mirror", "archiveSize")...)
	mirror := r.mapping(top.get("mirror"), "mirror", "platform", "operators", "additionalImages", "helm", "blockedImages", "samples")
	if top.get("mirror") == nil {
		r.failf(root.Line, `it has no "mirror"`)
	}
	for _, node := range r.list(mirror, "operators") {
		m := r.mirror(node)
		if slices.ContainsFunc(r.Mirrors, func(other Mirror) bool { return other.Target() == m.Target() }) {
			r.failf(node.Line, "catalog %q is listed twice; give one a targetCatalog or targetTag", m.Catalog)
		}
		r.Mirrors = append(r.Mirrors, m)
	}
	for _, node := range r.list(mirror, "blockedImages") {
		pattern, err := regexp.Compile(r.word(r.mapping(node, "a blocked image", "name"), "name"))
		if r.Blocked = append(r.Blocked, pattern); err != nil {
			r.failf(node.Line, "a blocked image: %v", err)
		}
	}
}

func (r *reader) mirror(node *yaml.Node) Mirror {
	f := r.mapping(node, "a catalog", append(r.ofV1("targetName", "originalRef"),
		"catalog", "packages", "full", "targetCatalog", "targetTag", "skipDependencies", "targetCatalogSourceTemplate", "platforms")...)
	m := Mirror{
		Catalog: r.name(f, "catalog", node.Line), Line: node.Line,
		TargetCatalog: cmp.Or(r.word(f, "targetCatalog"), r.word(f, "targetName")), TargetTag: r.word(f, "targetTag"),
	}
	if full := f.get("full"); full != nil && (full.Style != 0 || full.Decode(&m.Full) != nil) {
		r.failf(full.Line, "full must be true or false, without quotes")
	}
	seen := map[string]bool{}
	for _, item := range r.list(f, "packages") {
		p := r.pkg(item)
		if seen[p.Name] {
			r.failf(item.Line, "package %q is listed twice", p.Name)
		}
		m.Packages, seen[p.Name] = append(m.Packages, p), true
	}
	return m
}

func (r *reader) pkg(node *yaml.Node) Package {
	f := r.mapping(node, "a package", append(r.ofV1("minBundle"), "name", "channels", "defaultChannel", "minVersion", "maxVersion")...)
	p := Package{Name: r.name(f, "name", node.Line), DefaultChannel: r.word(f, "defaultChannel"), Range: r.bounds(f), Line: node.Line}
	for _, item := range r.list(f, "channels") {
		f := r.mapping(item, "a channel", append(r.ofV1("minBundle"), "name", "minVersion", "maxVersion")...)
		c := Channel{Name: r.name(f, "name", item.Line), Range: r.bounds(f), Line: item.Line}
		if p.index(c.Name) >= 0 {
			r.failf(item.Line, "channel %q is listed twice", c.Name)
		} else if c.IsSet() && p.IsSet() {
			r.failf(item.Line, "package %q and its channel %q both have a minVersion or maxVersion; only one of them may", p.Name, c.Name)
		}
		p.Channels = append(p.Channels, c)
	}
	return p
}

func (r *reader) bounds(f fields) Range {
	if node := f.get("minBundle"); node != nil {
		r.Notes.Addf("Passed over: minBundle in line %d, which oc-mirror v2 does not have.", node.Line)
	}
	version := func(key string) string {
		text := r.word(f, key)
		if _, err := semver.NewVersion(text); text != "" && err != nil {
			r.failf(f.get(key).Line, "%s %q is no version such as 1.2.3", key, text)
		}
		return text
	}
	return Range{version("minVersion"), version("maxVersion")}
}
