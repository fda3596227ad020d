package catalogs_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/catalogs"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(io.WriteString(writer, text))
	must(0, writer.Close())
	return packed.String()
}

// kilnJSON has four lines if the separator is a line break and there is no indent.
func kilnJSON(separator, indent string) string {
	var blobs []string
	for document := range strings.SplitSeq(kilnYAML, "---\n") {
		text := bytes.NewBuffer(must(yaml.YAMLToJSON([]byte(document))))
		if compact := text.Bytes(); indent != "" {
			text = new(bytes.Buffer)
			must(0, json.Indent(text, compact, "", indent))
		}
		blobs = append(blobs, text.String())
	}
	return strings.Join(blobs, separator)
}

func TestEveryWayOfSavingACatalogReadsTheSame(t *testing.T) {
	want := outlineOfConfig(must(declcfg.LoadReader(strings.NewReader(kilnYAML))))
	for name, text := range map[string]string{
		"BOM and CRLF":         "\ufeff" + strings.ReplaceAll(kilnYAML, "\n", "\r\n"),
		"UTF-16":               must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(kilnYAML)),
		"gzip":                 gzipped("\ufeff" + kilnYAML),
		"empty documents":      "---\n# A comment.\n--- # Another.\n\n" + kilnYAML + "---\n---",
		"capital keys":         strings.NewReplacer("schema:", "Schema:", "entries:", "ENTRIES:").Replace(kilnYAML),
		"unknown schema":       kilnYAML + "---\n{schema: acme.note, entries: 3, image: [a]}",
		"template beside it":   kilnYAML + "---\n{schema: olm.template.basic, entries: []}",
		"anchors":              strings.NewReplacer("- name: kiln.v1", "- name: &old kiln.v1", "replaces: kiln.v1", "replaces: *old").Replace(kilnYAML),
		"JSON lines":           kilnJSON("\n", ""),
		"JSON on one line":     kilnJSON("", ""),
		"JSON with tabs":       "\ufeff\r\n" + kilnJSON("\r\n", "\t"),
		"JSON between dashes":  kilnJSON("\n---\n", " "),
		"flow YAML at the top": "{schema: acme.note}\n---\n" + kilnYAML,
	} {
		t.Run(name, func(t *testing.T) {
			requireSame(t, want, outlineOf(load(t, filepath.Join(files{"catalog": text}.write(t), "catalog"), "")))
		})
	}
}

func TestABadFileNamesItsLineAndCause(t *testing.T) {
	for want, text := range map[string]string{
		`c:3: "defaultChannel" must be text, not a number: put it in quotes`: strings.Replace(kilnYAML, "stable", "4.10", 1),
		`c:11: "entries/1/skips" must be a list, not text`:                   strings.Replace(kilnYAML, "replaces:", "skips:", 1),
		`near "\tname: kiln"`:                    strings.Replace(kilnYAML, "name:", "\tname:", 1),
		"c:15: invalid YAML":                     strings.Replace(kilnYAML, "\nname: kiln.v1", "\nname: a: b", 1),
		`c:4: "schema" is written twice`:         strings.Replace(kilnYAML, "---\n", "", 1),
		`c:5: this document has no "schema"`:     strings.Replace(kilnYAML, "schema: olm.channel", "kind: olm.channel", 1),
		"c:4: only a comment":                    strings.Replace(kilnYAML, "---", "--- a", 1),
		"c:4: invalid JSON":                      strings.TrimSuffix(kilnJSON("\n", ""), "}"),
		"c:2: invalid JSON":                      strings.Replace(kilnJSON("\n", ""), `"kiln.v1"}]`, `"kiln.v1"},]`, 1),
		`c:7: "name" must be text`:               "{\"schema\": \"a\"}\n\n{\"schema\": \"b\"}\n\n{\n\"schema\": \"olm.package\",\n\"name\": 1}",
		"c:1: the document must be a mapping":    "[" + kilnJSON(",", "") + "]",
		"c: there is no catalog here":            "# Nothing.\n",
		"cut short":                              gzipped(kilnYAML)[:100],
		"this is a zip archive":                  "PK\x03\x04\x14\x00",
		"`opm render c -o json`":                 "SQLite format 3\x00...",
		"opm alpha render-template semver c":     "Schema: olm.semver\nCandidate: {Bundles: []}",
		"opm alpha render-template basic c":      "{schema: olm.package, name: kiln}\n---\n{schema: olm.bundle, image: example.test/kiln:v1}",
		"c:1: YAML aliases expand this document": "schema: a\nb: &b " + strings.Repeat("x", 1<<20) + "\nc: [" + strings.Repeat("*b,", 50) + "]",
		"c:2: YAML aliases expand this document": "\na: &a [*a]",
		"limit of 1,000,000 values":              "a: [" + strings.Repeat("1,", 1_000_001) + "]",
		"limit of 200,000 documents":             strings.Repeat("---\n", 200_001),
	} {
		_, err := catalogs.Read(strings.NewReader(text), "c")
		requireError(t, err, want)
	}
}

// endless repeats a text.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(1, len(p)/len(e)))), nil
}

func TestAnEndlessDocumentIsRefused(t *testing.T) {
	for _, start := range []string{`{"schema": "`, "{}", "schema: "} {
		_, err := catalogs.Read(io.MultiReader(strings.NewReader(strings.Replace(start, "{}", `{"schema": "a"}`, 1)), endless(" ")), "c")
		requireError(t, err, "limit of 32 MiB")
	}
}

func TestATreeLeavesOutWhatIndexignoreNames(t *testing.T) {
	blobs := strings.Split(kilnYAML, "---\n")
	tree := files{
		".indexignore":         "*.md\r\ndrafts/\r\n",
		"README.md":            "# Read me\n\nNot a catalog.",
		"drafts/next.yaml":     "not: [yaml",
		"kiln/.indexignore":    "*.txt\n!kept.txt",
		"kiln/notes.txt":       "Not a catalog.",
		"kiln/kept.txt":        blobs[0],
		"kiln/stable.yaml":     blobs[1],
		"kiln/bundles/all.yml": blobs[2] + "---\n" + blobs[3],
	}
	requireGraph(t, load(t, tree.write(t), ""), "default stable", "stable: 1", "stable: 2 <1")

	tree["kiln/stable.yaml"] = "\n" + strings.Replace(blobs[1], "replaces", "skipRange", 1)
	requireError(t, load(t, tree.write(t), "").Validate(), filepath.Join("kiln", "stable.yaml")+`:2: invalid package "kiln": invalid channel "stable"`)

	tree["OWNERS.txt"] = "Somebody."
	_, err := new(catalogs.Library).Load(tree.write(t), "")
	requireError(t, err, "OWNERS.txt:1", "list this one in .indexignore")
}

func TestALibraryLoadsAPathOnce(t *testing.T) {
	var library catalogs.Library
	dir := files{"catalog.yaml": kilnYAML}.write(t)
	if must(library.Load(dir, "")) != must(library.Load(dir+"/../"+filepath.Base(dir), "")) {
		t.Error("the catalog was loaded twice")
	}
	_, err := library.Load(dir, catalogs.ModeSemver)
	requireError(t, err, "is for bundle folders")
	_, err = library.Load(filepath.Join(dir, "absent.yaml"), "")
	requireError(t, err, "absent.yaml: ")
}

func TestManifestsComeFromObjectsOrElseFromMetadata(t *testing.T) {
	csv := must(json.Marshal([]byte("kind: ClusterServiceVersion\nmetadata: {name: kiln.v2}")))
	m := manifestsOf(t, must(catalogs.FromContent(fmt.Appendf(nil, "%s  - {type: olm.bundle.object, value: {data: %s}}", kilnYAML, csv))), "kiln", "2.0.0")
	if m.Synthesized || m.CSV.Name != "kiln.v2" || m.CSV.APIVersion != "" {
		t.Errorf("the inline CSV changed: %+v", m)
	}
	m = manifestsOf(t, must(catalogs.FromContent([]byte(kilnYAML+`  - {type: olm.gvk, value: {group: kiln.example.com, version: v1, kind: Policy}}
  - type: olm.csv.metadata
    value: {minKubeVersion: 1.99.0, crdDescriptions: {owned: [{name: policies.kiln.example.com, version: v1, kind: Policy}]}}`))), "kiln", "2.0.0")
	if !m.Synthesized || m.CSV.Spec.MinKubeVersion != "1.99.0" || m.CRDs[0].Name != "policies.kiln.example.com" {
		t.Errorf("the metadata was not used: %+v", m)
	}
}

func FuzzContent(f *testing.F) {
	for _, seed := range []string{kilnYAML, kilnJSON("\n", " "), kilnJSON("\n---\n", ""), gzipped(kilnYAML), "a: &a [1]\nb: *a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := catalogs.FromContent(text)
		if err != nil {
			if strings.Contains(err.Error(), "<nil>") && !bytes.Contains(text, []byte("<nil>")) && !strings.Contains(err.Error(), "YAML") {
				t.Errorf("an error has no cause: %v", err)
			}
			return
		}
		_ = c.Validate()
		for _, p := range c.Packages() {
			for _, bundle := range p.Bundles {
				_, _ = bundle.Manifests()
			}
		}
	})
}
