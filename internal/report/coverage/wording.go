package coverage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
)

const (
	// mostLines is how many lines of each sort a terminal shows for one channel.
	mostLines = 24
	// mostUnused is how many packages that were never installed a text spells out. Of more it gives only the names.
	mostUnused = 8
)

func (o Origin) String() string {
	text := o.Place
	if o.Mode != "" {
		text += " in " + o.Mode + " mode"
	}
	if o.Over != "" {
		text += ", laid over " + o.Over
	}
	return text
}

func (c *Coverage) notes() []string {
	if len(c.Catalogs) == 0 {
		return []string{"Coverage: no scenario read a catalog from a path or an image"}
	}
	return c.Notes
}

// Write writes each catalog's totals, and the edges of its channels.
func (c *Coverage) Write(p render.Printer) {
	for _, note := range c.notes() {
		p.Line(0)
		p.Line(0, render.Yellow.On(note))
	}
	for _, catalog := range c.Catalogs {
		p.Line(0)
		p.Line(0, render.Bold.On(catalog.totals()))
		shown, unused := catalog.byUse()
		for _, channel := range shown {
			p.Line(2, render.Plain.On(channel.title()+": "+channel.totals()))
			for _, section := range channel.sections() {
				if len(section.Lines) > 0 {
					p.Line(4, render.Faint.On(section.Heading))
					p.Block(6, render.Plain, p.LinesOf(section)...)
				}
			}
		}
		if len(unused) > 0 {
			p.Block(2, render.Plain, p.Brief("never installed: "+english.And(unused))...)
		}
	}
}

// Page has a row for each channel, with those of the packages that were installed first.
func (c *Coverage) Page() render.Coverage {
	page := render.Coverage{Totals: slices.Clone(c.notes())}
	for _, catalog := range c.Catalogs {
		page.Totals = append(page.Totals, catalog.totals())
		for _, channel := range slices.Concat(slices.Concat(catalog.packages())...) {
			page.Channels = append(page.Channels, render.Entry{
				Name: channel.title(), File: catalog.String(), Status: channel.status(), Note: channel.totals(),
				Sections: append([]render.Section{{Lines: []string{channel.totals()}}}, channel.sections()...), Graphs: channel.graphs,
			})
		}
	}
	return page
}

// packages groups the channels, and parts the packages from which something was installed from the rest.
func (c Catalog) packages() (used, unused [][]Channel) {
	for _, channels := range grouping.By(c.Channels, func(c Channel) string { return c.Package }) {
		if slices.ContainsFunc(channels, func(c Channel) bool { return c.Followed }) {
			used = append(used, channels)
		} else {
			unused = append(unused, channels)
		}
	}
	return used, unused
}

func (c Catalog) byUse() (shown []Channel, unusedNames []string) {
	used, unused := c.packages()
	if len(unused) <= mostUnused {
		return c.Channels, nil
	}
	for _, channels := range unused {
		unusedNames = append(unusedNames, channels[0].Package)
	}
	return slices.Concat(used...), unusedNames
}

func (c Catalog) totals() string {
	var followed, taken, edges, tooLong int
	for _, channel := range c.Channels {
		if channel.Followed {
			followed++
		}
		if channel.TooLong {
			tooLong++
		}
		taken, edges = taken+len(channel.Taken), edges+len(channel.Taken)+len(channel.NeverTaken)
	}
	totals := fmt.Sprintf("Coverage of %s: %d of %s, %d of %s", c.Origin, followed, english.Count(len(c.Channels), "channel"), taken, english.Count(edges, "edge"))
	if tooLong > 0 {
		totals += "; the edges of " + english.Count(tooLong, "channel") + " were not counted"
	}
	return totals
}

func (c Channel) title() string { return c.Package + ", channel " + c.Name }

func (c Channel) totals() string {
	totals := fmt.Sprintf("%d of %s", len(c.Taken), english.Count(len(c.Taken)+len(c.NeverTaken), "edge"))
	if c.TooLong {
		totals = fmt.Sprintf("no edge was counted, since it is past the limit of %d entries", mostEntries)
	} else if len(c.Taken)+len(c.NeverTaken) == 0 {
		totals = "it has no edge"
	}
	if !c.Followed {
		return "nothing was installed from it; " + totals
	}
	return totals
}

func (c Channel) status() render.Status {
	switch {
	case !c.Followed:
		return render.Uncovered
	case len(c.NeverTaken) > 0 || c.TooLong:
		return render.Partly
	}
	return render.Covered
}

func (c Channel) sections() []render.Section {
	return []render.Section{
		{Heading: "Never taken:", Lines: c.lines(c.NeverTaken), Fixed: true, Most: mostLines},
		{Heading: "Taken:", Lines: c.lines(c.Taken), Fixed: true, Most: mostLines},
	}
}

// lines has one for each field that declares some of the hops, the newest entry's first.
func (c Channel) lines(hops []diagram.Hop) []string {
	versions := map[string]string{}
	for _, entry := range c.Entries {
		versions[entry.Name] = entry.Version
	}
	label := func(name string) string { return cmp.Or(versions[name], name) }
	var lines []string
	for _, field := range slices.Backward(grouping.By(hops, func(h diagram.Hop) diagram.Hop { return diagram.Hop{To: h.To, Kind: h.Kind} })) {
		var sources []string
		for _, hop := range field {
			sources = append(sources, label(hop.From))
		}
		lines = append(lines, fmt.Sprintf("%s -> %s (%s)", english.And(sources), label(field[0].To), field[0].Kind))
	}
	return lines
}

func (c Channel) graphs() []diagram.Graph {
	if c.TooLong {
		return nil
	}
	return []diagram.Graph{{Package: c.Package, Channel: c.Name, Entries: c.Entries, Coverage: true, Taken: c.Taken}}
}
