// Package writing generates ways of writing one file-based catalog, of which opm serves some and refuses others.
package writing

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

// Writing is a catalog's folder.
type Writing struct {
	Name  string
	Files fstest.MapFS
	// Harmful says that opm serves it, though a part is lost or OLM cannot use it. olmspec refuses those on purpose.
	Harmful bool
	// Malformed says that a directive, "..." or a tab stands beside a value in braces. olmspec may refuse that where opm,
	// which stops at the value's end, does not.
	Malformed bool
}

// whole has every field that opm knows.
//
//go:embed catalog.yaml
var whole string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func blobs() (all []any) {
	for text := range strings.SplitSeq(whole, "---\n") {
		var blob any
		must(0, yaml.Unmarshal([]byte(text), &blob))
		all = append(all, blob)
	}
	return all
}

// formats write one blob, with a final line break.
var formats = map[string]func(any) string{
	"YAML":          func(blob any) string { return string(must(yaml.Marshal(blob))) },
	"JSON":          func(blob any) string { return string(must(json.Marshal(blob))) + "\n" },
	"indented JSON": func(blob any) string { return string(must(json.MarshalIndent(blob, "", "\t"))) + "\n" },
	"flow YAML": func(blob any) string {
		return strings.Replace(string(must(json.Marshal(blob))), `"schema":`, "schema: ", 1) + "\n"
	},
}

func join(blobs []any, format, between string) string {
	texts := make([]string, len(blobs))
	for i, blob := range blobs {
		texts[i] = formats[format](blob)
	}
	return strings.Join(texts, between)
}

// folder takes names and texts in turn. A text that starts with "-> " makes a link.
func folder(name string, files ...string) Writing {
	w := Writing{Name: name, Files: fstest.MapFS{}}
	for pair := range slices.Chunk(files, 2) {
		text, linked := strings.CutPrefix(pair[1], "-> ")
		w.Files[pair[0]] = &fstest.MapFile{Data: []byte(text)}
		if linked {
			w.Files[pair[0]].Mode = fs.ModeSymlink
		}
	}
	return w
}

// Values changes each value of the catalog in turn, to each type, and gives each blob the others' keys.
func Values() (writings []Writing) {
	all := blobs()
	write := func(format string, args ...any) {
		writings = append(writings, folder(fmt.Sprintf(format, args...), "c.json", join(all, "JSON", "")))
	}
	for i, blob := range all {
		eachValue(blob, fmt.Sprint(i), func(path string, set func(any)) {
			for _, value := range []any{nil, 4.1, true, "", "a b/", []any{}, []any{1}, map[string]any{}, absent{}} {
				set(value)
				write("%s as %#v", path, value)
			}
		})
		fields := blob.(map[string]any)
		for _, key := range []string{"Schema", "NAME", "Entries", "package", "name", "image", "entries", "defaultChannel", "icon", "description", "properties", "relatedImages"} {
			for _, value := range []any{nil, 1, "a"} {
				if _, has := fields[key]; !has {
					fields[key] = value
					write("%d with %s: %v", i, key, value)
					delete(fields, key)
				}
			}
		}
	}
	return writings
}

// absent takes a key out of its mapping.
type absent struct{}

// eachValue lets visit change each value below a node, and then puts it back.
func eachValue(node any, path string, visit func(path string, set func(any))) {
	try := func(key, value any, set func(any)) {
		visit(fmt.Sprint(path, "/", key), set)
		set(value)
		eachValue(value, fmt.Sprint(path, "/", key), visit)
	}
	switch node := node.(type) {
	case []any:
		for i, item := range node {
			try(i, item, func(value any) { node[i] = value })
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			try(key, node[key], func(value any) {
				if node[key] = value; value == any(absent{}) {
					delete(node, key)
				}
			})
		}
	}
}

// Framings puts comments, blank lines, separators and byte order marks before, between and after the blobs.
func Framings() (writings []Writing) {
	fillers := []string{
		"", "\n", "# Licence\n", "---\n", "--- # Note\n", "---", "# Licence\n---\n", "\n---\n", " \n---\n", "---\n\n", "---\n# Note\n", "---\n---\n", "---\n---\n---\n",
		"---\n# Note\n---\n", "---\n\n---\n", "---\nnull\n---\n", "---\n{}\n---\n", "...\n---\n", "--- a\n", "%YAML 1.1\n---\n", "\t\n",
	}
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		all, usual := blobs(), "---\n"
		if strings.HasSuffix(format, "JSON") {
			usual = ""
		}
		for _, filler := range fillers {
			texts := map[string]string{"before": filler + join(all, format, usual), "after": join(all, format, usual) + filler, "alone": filler}
			if strings.Contains(filler, "---") {
				texts["between"], texts["before the separated"] = join(all, format, filler), filler+join(all, format, "---\n")
				texts["after the separated"] = join(all, format, "---\n") + filler
			}
			for _, where := range slices.Sorted(maps.Keys(texts)) {
				for i, text := range []string{texts[where], "\ufeff" + texts[where], strings.ReplaceAll(texts[where], "\n", "\r\n")} {
					w := folder(fmt.Sprintf("%s%s, %q %s", format, []string{"", " with a mark", " with CRLF"}[i], filler, where), "c", text)
					if where == "alone" {
						w = folder(w.Name, "c", text, "d", join(all, format, usual))
					}
					w.Malformed = format != "YAML" && strings.ContainsAny(filler, "%.\t")
					writings = append(writings, w)
				}
			}
		}
	}
	return writings
}

// Trees spreads the catalog over files, adds files that are no part of it, and makes edits that span several values.
func Trees() (writings []Writing) {
	const readme = "# Catalog\n\nRead me.\n"
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	must(writer.Write([]byte(whole)))
	must(0, writer.Close())
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, ignore := range []string{"", "*.md", "\ufeff*.md", "\ufeff# Note\n*.md", "*.md\r\n", " *.md ", "*.MD", "docs/", "/README.md", "*\n!*.yaml", "**/*.md", must(utf16.String("*.md"))} {
		for _, file := range []string{"README.md", "docs/README.md"} {
			writings = append(writings, folder(fmt.Sprintf("%s, ignoring %q", file, ignore), "a/c.yaml", whole, file, readme, ".indexignore", ignore))
		}
	}
	for _, edit := range [][2]string{
		{"base64data: aWNvbg==", `base64data: "aWNv\nbg=="`}, {"base64data: aWNvbg==", "base64data: aWNvbg"}, {"data: e30=", `data: "e3\n0="`},
		{"data: e30=", "data: YTogYg=="}, {"data: e30=", "data: YTogYjogYw=="}, {"data: e30=", "data: ew=="}, {"data: e30=", "ref: objects/csv.yaml"},
		{"'<1.1.0'", "' '"}, {"'<1.1.0'", "'<1.1.0 ||'"}, {"'<1.1.0'", "1.x"}, {"'<1.1.0'", "'< 1.1.0'"}, {"'<1.1.0'", "'*'"},
		{"acme.note", "acme/note"}, {"acme.note", "_note"}, {"acme.note", "olm.template.basic"}, {"acme.note", "olm.Bundle"},
		{"stable", "4.10"}, {"stable", "'4.10'"}, {"stable", "no"}, {"stable", "a b/c"}, {"kiln", "Kiln"}, {"replaces:", "Replaces:"}, {"replaces:", "replace:"},
		{"olm.gvk.required", "olm.csv.metadata"}, {"Pottery", "\"\\x00\""}, {"Pottery", "P\xf6ttery"}, {"Pottery", ".inf"}, {"Pottery", "2001-01-01"},
	} {
		writings = append(writings, folder(fmt.Sprintf("%q for %q", edit[1], edit[0]), "c.yaml", strings.ReplaceAll(whole, edit[0], edit[1])))
	}
	harmful := func(w Writing) Writing { w.Harmful = true; return w }
	all := blobs()
	return append(writings,
		folder("gzip", "c.yaml.gz", zipped.String()),
		folder("UTF-16", "c.yaml", must(utf16.String(whole))),
		folder("twice", "a.yaml", whole, "b.yaml", whole),
		folder("two formats", "a.yaml", join(all[:2], "YAML", "---\n"), "b/c.json", join(all[2:], "JSON", "")),
		folder("one marked object", "a.json", "\ufeff"+join(all[:1], "indented JSON", ""), "b.json", join(all[1:], "JSON", "")),
		folder("a JSON list", "c.json", formats["JSON"](all)),
		folder("a linked file", "c.yaml", "-> kept/c", "kept/c", whole, ".indexignore", "kept/"),
		folder("a linked folder", "c", "-> kept", "kept/c", whole, ".indexignore", "kept/"),
		folder("a dangling link", "c.yaml", whole, "d.yaml", "-> gone"),
		folder("an ignored dangling link", "c.yaml", whole, "d.yaml", "-> gone", ".indexignore", "d.yaml"),
		folder("an empty hidden file", "c.yaml", whole, ".gitkeep", ""),
		folder("a Dockerfile", "c.yaml", whole, "Dockerfile", "FROM scratch\n"),
		harmful(folder("a key twice", "c.yaml", "name: oven\n"+whole)),
		harmful(folder("text after the end of a document", "c.yaml", whole+"...\nschema: acme.more\n")),
		harmful(folder("marked objects", "c.yaml", whole, "d.json", "\ufeff{\"schema\": \"a\"}\n{\"schema\": \"b\"}\n")),
		harmful(folder("a range on which OLM panics", "c.yaml", strings.Replace(whole, "<1.1.0", "<1.1.0 || || >2.0.0", 1))),
		harmful(folder("nothing", "c.yaml", "")),
	)
}
