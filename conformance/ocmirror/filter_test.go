package ocmirror

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/testenv"
)

var (
	all  = flag.Bool("all", false, "compare 20,000 configurations in each test, instead of a sample")
	seed = flag.Uint64("seed", 1, "the seed of the configurations")
)

func count() int {
	if *all {
		return 20_000
	}
	return 1500
}

func TestTheFilterOnTheCommunityCatalog(t *testing.T) {
	full, err := new(catalogs.Library).Load(testenv.Shared(t, "catalogs/community-slim.json.gz"), "")
	if err != nil {
		t.Fatal(err)
	}
	c := newComparison(t)
	c.compare(imageset.Mirror{}, full.Packages()...)
	for range count() {
		p, bystander := pick(c, full.Packages()), pick(c, full.Packages())
		c.compare(c.mirrorOf(p), slices.Compact([]*catalogs.Package{p, bystander})...)
	}
}

// Few real channels have skips, pre-releases, deprecations, or versions that are out of order.
func TestTheFilterOnGeneratedChannels(t *testing.T) {
	c := newComparison(t)
	for range count() {
		p := c.servablePackage()
		c.compare(c.mirrorOf(p), p)
	}
}

type comparison struct {
	*rand.Rand
	t                       *testing.T
	kept, refused, differed int
}

func newComparison(t *testing.T) *comparison {
	c := &comparison{Rand: rand.New(rand.NewPCG(*seed, 0)), t: t}
	t.Cleanup(func() {
		if t.Logf("%d filtered alike, %d refused by both, %d differ", c.kept, c.refused, c.differed); c.kept == 0 || c.refused == 0 {
			t.Error("only one direction was tried")
		}
	})
	return c
}

func pick[T any](c *comparison, among []T) T { return among[c.IntN(len(among))] }

func (c *comparison) oneIn(n int) bool { return c.IntN(n) == 0 }

func (c *comparison) compare(m imageset.Mirror, packages ...*catalogs.Package) {
	var kept []*catalogs.Package
	var refusal error
	for _, p := range packages {
		if filtered, err := m.Filter(p); err != nil {
			refusal = err
		} else if filtered != nil {
			kept = append(kept, filtered)
		}
	}
	theirs, err := judge(c.t.Context(), m, packages...)
	switch ours := facts(declared(kept...)); {
	case err != nil && refusal != nil:
		c.refused++
	case err != nil || refusal != nil:
		c.differ(m, packages[0], fmt.Sprintf("ours: %v\ntheirs: %v", refusal, err))
	case !slices.Equal(ours, facts(theirs)):
		c.differ(m, packages[0], fmt.Sprintf("only ours: %q\nonly theirs: %q", lacking(ours, facts(theirs)), lacking(facts(theirs), ours)))
	default:
		c.kept++
	}
}

func lacking(lines, in []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(in, line) })
}

func (c *comparison) differ(m imageset.Mirror, p *catalogs.Package, how string) {
	const mostShown = 3
	if c.differed++; c.differed > mostShown {
		return
	}
	var channels []string
	for _, channel := range p.Channels {
		channels = append(channels, fmt.Sprintf("%s: %v", channel.Name, channel.Entries))
	}
	c.t.Errorf("%.400s\n%.400s\n%.600s", strings.ReplaceAll(fmt.Sprintf("%#v", m.Packages), "imageset.", ""), strings.Join(channels, "\n"), how)
}

// mirrorOf is a configuration that oc-mirror reads, with the slips that people make.
func (c *comparison) mirrorOf(p *catalogs.Package) imageset.Mirror {
	asked, full := imageset.Package{Name: p.Name}, c.oneIn(10)
	if !full && c.oneIn(4) {
		asked.Range = c.rangeIn(p, pick(c, p.Channels))
	}
	for _, channel := range p.Channels {
		if c.oneIn(3) {
			continue
		}
		if asked.Channels = append(asked.Channels, imageset.Channel{Name: channel.Name}); !full && !asked.IsSet() {
			asked.Channels[len(asked.Channels)-1].Range = c.rangeIn(p, channel)
		}
	}
	if c.oneIn(30) {
		asked.Channels = append(asked.Channels, imageset.Channel{Name: "misspelt"})
	}
	if c.oneIn(3) {
		asked.DefaultChannel = pick(c, append(p.ChannelNames(), p.DefaultChannel, p.DefaultChannel, "misspelt"))
	}
	m := imageset.Mirror{Full: full || c.oneIn(50), Packages: []imageset.Package{asked}}
	if c.oneIn(30) {
		m.Packages = append(m.Packages, imageset.Package{Name: "misspelt"})
	}
	return m
}

func (c *comparison) rangeIn(p *catalogs.Package, channel *catalogs.Channel) (r imageset.Range) {
	version := func() string {
		text := p.Bundle(pick(c, channel.Entries).Name).Version
		parts := strings.SplitN(text, ".", 3)
		return pick(c, []string{text, text, text, text, text, "v" + text, parts[0] + "." + parts[1], parts[0] + "." + parts[1] + ".0-0"})
	}
	if !c.oneIn(4) {
		r.Min = version()
	}
	if c.oneIn(3) {
		r.Max = version()
	}
	return r
}

func (c *comparison) servablePackage() *catalogs.Package {
	for {
		order := c.Perm(2 + c.IntN(6))
		if !c.oneIn(4) {
			slices.Sort(order)
		}
		var rows []catalogs.Row
		var versions []string
		for i, minor := range order {
			row := catalogs.Row{Package: "a", Version: fmt.Sprintf("1.%d.0%s", minor, pick(c, []string{"", "", "", "", "", "", "-1"}))}
			if i > 0 && !c.oneIn(8) {
				row.Replaces = versions[max(0, i-1-c.IntN(3)/2)]
			}
			row.Skips = strings.Join(slices.DeleteFunc(slices.Clone(versions), func(string) bool { return !c.oneIn(4) }), ", ")
			if c.oneIn(4) {
				row.SkipRange = "<" + row.Version
			}
			rows, versions = append(rows, row), append(versions, row.Version)
		}
		content, err := catalogs.FromRows(rows)
		if err != nil || content.Validate() != nil {
			continue
		}
		content, err = content.WithDeprecation("a", catalogs.Deprecation{Schema: catalogs.SchemaBundle, Name: "a.v" + pick(c, versions), Message: "old"})
		if err != nil {
			c.t.Fatal(err)
		}
		return content.Package("a")
	}
}
