package render

import (
	"strings"
	"testing"
)

func TestOnlyTheTerminalCutsAListShort(t *testing.T) {
	for whole, want := range map[string]string{
		"from a fresh install, b, c, d, e, f, g, h and i, so on": "from a fresh install, b, c, (3 more), g, h and i, so on",
		"path: a -> b -> c -> d -> e -> f -> g -> h -> i -> j":   "path: a -> b -> c -> (4 more) -> h -> i -> j",
		"a, b, c, d, e, f, g and h":                              "a, b, c, d, e, f, g and h",
	} {
		if got := (Printer{}).Brief(whole)[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := Capture(func(p Printer) { p.Block(0, Plain, p.Brief(whole)...) }); got != whole {
			t.Errorf("got %q, want it whole", got)
		}
	}
	section := Section{Lines: []string{"a", "b", "c", "d"}, Most: 1, Last: 1}
	if got := strings.Join(Printer{}.LinesOf(section), "; "); got != "a; and 2 more, which --format markdown lists; d" {
		t.Errorf("got %q", got)
	}
	if got := Capture(func(p Printer) { p.Section(0, section) }); got != "  a\n  b\n  c\n  d" {
		t.Errorf("got %q, want every line", got)
	}
}
