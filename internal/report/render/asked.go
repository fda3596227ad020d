package render

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/internal/usertext"
)

// mostCatalogs is how many catalogs a report names. The page and the JSON have them all.
const mostCatalogs = 10

// Asked is the question that a report answers, fully enough to ask it again.
type Asked struct {
	// Command is the command line, without the flags that say where reports go or which shard to run.
	Command []string `json:"command,omitempty"`
	// Olmspec is this program's version.
	Olmspec string     `json:"olmspec"`
	OLM     []AskedOLM `json:"olm,omitempty"`
	// Platforms are those that were simulated or run on, as --platform names them.
	Platforms []string       `json:"platforms,omitempty"`
	Catalogs  []AskedCatalog `json:"catalogs,omitempty"`
}

// AskedOLM is the release of OLM that a back end runs or models for an API. Version is empty if it is not known.
type AskedOLM struct {
	API     string `json:"api"`
	Backend string `json:"backend"`
	Version string `json:"version"`
}

// AskedCatalog is a catalog that was read. The digest is of its content, whatever form that came in.
type AskedCatalog struct {
	Name   string `json:"name"`
	Place  string `json:"place"`
	Digest string `json:"digest"`
	// Mode is how bundle folders got their edges, if one was named.
	Mode string `json:"mode,omitempty"`
	// Overlay says that the place was laid over a catalog. The digest is then of the two together.
	Overlay bool `json:"overlay,omitempty"`
}

// Join adds b's releases, platforms and catalogs to a's, in order and once each. Either may be nil.
func Join(a, b *Asked) *Asked {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &Asked{a.Command, a.Olmspec, union(a.OLM, b.OLM), union(a.Platforms, b.Platforms), union(a.Catalogs, b.Catalogs)}
}

func union[T comparable](a, b []T) []T {
	return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(x, y T) int { return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y)) }))
}

// Inputs yields what has one value throughout a run, with that value: the versions, and the digest of each place.
func (a *Asked) Inputs() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		more := a != nil && yield("olmspec", a.Olmspec)
		for i := 0; more && i < len(a.OLM); i++ {
			more = yield("OLM "+a.OLM[i].API+" on "+a.OLM[i].Backend, a.OLM[i].Version)
		}
		for i := 0; more && i < len(a.Catalogs); i++ {
			more = a.Catalogs[i].Overlay || yield("the catalog "+a.Catalogs[i].origin(), a.Catalogs[i].Digest)
		}
	}
}

func (c AskedCatalog) origin() string {
	switch {
	case c.Overlay:
		return "with " + c.Place
	case c.Mode != "":
		return "from " + c.Place + " in " + c.Mode + " mode"
	}
	return "from " + c.Place
}

// Fact is a part of what was asked, in words.
type Fact struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Facts lists the command, the versions, the platforms and the catalogs. A nil Asked has none.
func (a *Asked) Facts() []Fact {
	if a == nil {
		return nil
	}
	versions := []string{"olmspec " + a.Olmspec}
	for _, olm := range a.OLM {
		versions = append(versions, fmt.Sprintf("OLM %s at %s on %s", olm.API, cmp.Or(olm.Version, "an unknown version"), olm.Backend))
	}
	facts := []Fact{{"command", shellescape.QuoteCommand(a.Command)}, {"versions", strings.Join(versions, ", ")}}
	if len(a.Platforms) > 0 {
		facts = append(facts, Fact{"platform", strings.Join(a.Platforms, ", ")})
	}
	for i, c := range a.Catalogs {
		if i == mostCatalogs {
			facts = append(facts, Fact{"more catalogs", fmt.Sprintf("%d, which the formats html and json list", len(a.Catalogs)-i)})
			break
		}
		facts = append(facts, c.fact())
	}
	return facts
}

func (c AskedCatalog) fact() Fact { return Fact{"catalog " + c.Name, c.Digest + " " + c.origin()} }

// foldedFacts is Facts with the catalogs that those only count, apart.
func (a *Asked) foldedFacts() (first, rest []Fact) {
	if first = a.Facts(); a == nil || len(a.Catalogs) <= mostCatalogs {
		return first, nil
	}
	for _, c := range a.Catalogs[mostCatalogs:] {
		rest = append(rest, c.fact())
	}
	return first[:len(first)-1], rest
}

// Lines has a line for each fact.
func (a *Asked) Lines() []string {
	var lines []string
	for _, fact := range a.Facts() {
		lines = append(lines, usertext.Printable(fact.Name+": "+fact.Value))
	}
	return lines
}

// Asked writes what was asked, if that is known.
func (p Printer) Asked(a *Asked) {
	if a != nil {
		p.Line(0, Faint.On("Asked:"))
		p.Block(2, Faint, a.Lines()...)
	}
}
