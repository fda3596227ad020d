package steps_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/steps"
)

func TestStepsWrittenWithoutTheManual(t *testing.T) {
	table, err := os.ReadFile("testdata/typed-steps.tsv")
	if err != nil {
		t.Fatal(err)
	}
	vocabulary := steps.Standard()
	setting := steps.Setting{API: cluster.V0, Script: []steps.Input{{Text: `I subscribe to "app" from catalog "main"`}}}
	var all, accepted, sayable, served int
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		line, meant, _ := strings.Cut(row, "\t")
		keyword, text, _ := strings.Cut(line, " ")
		if all++; meant != "-" {
			sayable++
		}
		if vocabulary.Match(text) != nil {
			if accepted, served = accepted+1, served+1; vocabulary.Wording(text) != meant {
				t.Errorf("%s\nis read as %s\nand means  %s", text, vocabulary.Wording(text), meant)
			}
			continue
		}
		hints := hintsOf(vocabulary.UndefinedIn(setting, steps.Input{Text: text, UnderThen: keyword == "Then"}))
		if slices.Contains(hints, meant) {
			served++
		} else if meant != "-" {
			t.Logf("%s is not offered %s, but %q", line, meant, hints)
		}
	}
	t.Logf("%d of %d are accepted; %d of the %d that have an equivalent are accepted or offered it", accepted, all, served, sayable)
	if 2*accepted < all || 10*served < 9*sayable {
		t.Error("want half accepted, and nine in ten accepted or offered")
	}
}

func BenchmarkMatch(b *testing.B) {
	for name, text := range map[string]string{
		"exact": `"app" is installed at "1.0.0"`, "reworded": `the "app" operator should be installed at version 1.0.0`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				// A vocabulary remembers what it has read, so each round has its own.
				steps.Standard().Beside(nil).Match(text)
			}
		})
	}
}
