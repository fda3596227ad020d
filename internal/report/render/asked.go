package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/internal/usertext"
)

// mostCatalogs is how many catalogs a report for people names. The JSON has them all.
const mostCatalogs = 10

// Asked is the question that a report answers, fully enough to ask it again.
type Asked struct {
	// Command is the command line, without the flags that say where reports go or which shard to run.
	Command []string `json:"command,omitempty"`
	// Olmspec is this program's version.
	Olmspec  string         `json:"olmspec"`
	OLM      []AskedOLM     `json:"olm,omitempty"`
	Catalogs []AskedCatalog `json:"catalogs,omitempty"`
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
	Place  string `json:"place,omitempty"`
	Digest string `json:"digest"`
}

// Join adds b's releases and catalogs to a's, in order and once each. Either may be nil.
func Join(a, b *Asked) *Asked {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &Asked{a.Command, a.Olmspec, union(a.OLM, b.OLM), union(a.Catalogs, b.Catalogs)}
}

func union[T comparable](a, b []T) []T {
	return slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(a, b)), func(x, y T) int { return cmp.Compare(fmt.Sprint(x), fmt.Sprint(y)) }))
}

// Fact is a part of what was asked, in words.
type Fact struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Facts lists the command, the versions and the catalogs. A nil Asked has none.
func (a *Asked) Facts() []Fact {
	if a == nil {
		return nil
	}
	versions := []string{"olmspec " + a.Olmspec}
	for _, olm := range a.OLM {
		versions = append(versions, fmt.Sprintf("OLM %s at %s on %s", olm.API, cmp.Or(olm.Version, "an unknown version"), olm.Backend))
	}
	facts := []Fact{{"command", shellescape.QuoteCommand(a.Command)}, {"versions", strings.Join(versions, ", ")}}
	for i, c := range a.Catalogs {
		if i == mostCatalogs {
			facts = append(facts, Fact{"more catalogs", fmt.Sprintf("%d, which the format json lists", len(a.Catalogs)-i)})
			break
		}
		facts = append(facts, Fact{"catalog " + c.Name, strings.TrimSuffix(c.Digest+" from "+c.Place, " from ")})
	}
	return facts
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
