package blockyaml_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/documents/internal/blockyaml"
)

var corpus = flag.String("corpus", "../../../../fixtures", "a folder of YAML files to compare with the library")

var taken = []string{
	"b: 1\na: x\nc:\nd: {}\ne: []\n",
	"# Head.\na:   # Why.\n  - b: 1 # So.\n    a: ~\n  -\n    - x\n  - - y\n    - z\n  -\nb:\n- 1.0\n- 1.2.3\n- 0x1F\n- 010\n- --flag\n- yes\n- 2001-01-01\n- <a&b>",
	"a: one\n  - two\n\n  \"three\"\nb:\n  http://x#y\n  z\n",
	"a: 'it''s  \n  folded\n\n  twice'\n'b c': \"x\\ \\n\\\n   y\\\"\"\n\"\": \"\\u2028\\e\"\n",
	"a: |\n\n  x\n  \ty\n\nb: >-\n  x\n  y\n\n   z\n  w\nc: |+\n  x\n\n# End.\nd: |2-\n    x\ne: |\nf: >\n  é",
	"a: ['*', {c: 1, b: 2}]\n$ref: x\n",
}

var declined = []string{
	"", "- a\n", " a: 1\n", "a: 1\na: 2\n", "b: 1\na: 1\nb: 2\n", "a: &x 1\n", "a: *x\n", "a: !!str 1\n", "on: 1\n", "1: a\n", "<<: {a: 1}\n", "a: 1\r\n",
	"a: b: c\n", "a: [\n  1]\n", "a:\n\tb: 1\n", "a: 1\n---\nb: 2\n", "a: 1\n...\n", "a: 'x\n", "a:\n    b: 1\n  c: 2\n", "a: \x00\n", "a: \xff\n", "a: .inf\n",
	"a:\n" + strings.Repeat("- ", 300) + "x\n",
}

func agree(t interface{ Fatalf(string, ...any) }, text []byte) bool {
	got, ok := blockyaml.ToJSON(text)
	if !ok {
		return false
	}
	if want, err := yaml.YAMLToJSONStrict(text); err != nil || string(got) != string(want) {
		t.Fatalf("%.2000q\n got %.2000s\nwant %.2000s %v", text, got, want, err)
	}
	return true
}

func TestWhatIsTaken(t *testing.T) {
	for want, texts := range map[bool][]string{true: taken, false: declined} {
		for _, text := range texts {
			if agree(t, []byte(text)) != want {
				t.Errorf("%q: taken is %v", text, !want)
			}
		}
	}
}

func TestAgreesOnLinesOfAnyShape(t *testing.T) {
	starts := []string{"a:", "b: ", "c: ", "'d': ", "- ", "- ", "-", "- e: ", "", ""}
	parts := []string{"x", "y z", " ", "1", "|", ">", "|-", ">+", "|1", "'", "''", `"`, `\`, `\n`, "#", " #", ":", "-", "[]", "[1]", "{", "\t", "~", "---", "..."}
	line := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(" ", rapid.IntRange(0, 4).Draw(t, "indent")) + rapid.SampledFrom(starts).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 3).Draw(t, "parts"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		// Most lines spoil a text, so it grows by those that do not, and by those that a quote may yet close.
		text := "k:"
		for _, next := range rapid.SliceOfN(line, 20, 40).Draw(t, "lines") {
			for _, closing := range []string{"", "\n", "\n     '", "\n     \""} {
				if agree(t, []byte(text+"\n"+next+closing)) {
					text += "\n" + next
					break
				}
			}
		}
	})
}

func TestAgreesOnFiles(t *testing.T) {
	var all, converted int
	err := filepath.WalkDir(*corpus, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(file) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(file)
		for document := range strings.SplitSeq(strings.TrimPrefix(string(text), "---\n"), "\n---\n") {
			if all += len(document); agree(t, []byte(document)) {
				converted += len(document)
			}
		}
		return err
	})
	if t.Logf("converted %d of %d bytes", converted, all); err != nil || converted == 0 {
		t.Fatal("nothing was converted: ", err)
	}
}

func FuzzToJSON(f *testing.F) {
	for _, text := range append(taken, declined...) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) { agree(t, text) })
}

func BenchmarkAgainstTheLibrary(b *testing.B) {
	text := []byte("versions:\n" + strings.Repeat("- name: v1\n  schema:\n    properties:\n      size:\n        description: How many there are, which is\n          one by default.\n        type: integer\n", 1000))
	b.Run("ours", func(b *testing.B) {
		for b.SetBytes(int64(len(text))); b.Loop(); {
			blockyaml.ToJSON(text)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.SetBytes(int64(len(text))); b.Loop(); {
			_, _ = yaml.YAMLToJSONStrict(text)
		}
	})
}
