package conformance

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const (
	sampleWorlds = 2000
	allWorlds    = 100_000
)

var (
	all       = flag.Bool("all", false, "run every real case and 100,000 worlds, instead of a sample")
	worlds    = flag.Int("worlds", 0, "how many worlds to generate")
	firstSeed = flag.Int("seed", 1, "the seed of the first world; the others count up from it")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *all {
		*worlds = cmp.Or(*worlds, allWorlds)
	}
	*worlds = cmp.Or(*worlds, sampleWorlds)
	m.Run()
}

// tally counts how often things occurred. What never did stays in it, at zero.
type tally map[string]int

func (t tally) note(what string, occurred bool) {
	if t[what] += 0; occurred {
		t[what]++
	}
}

func (t tally) String() string {
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "\n%8d  %s", t[what], what)
	}
	return text.String()
}
