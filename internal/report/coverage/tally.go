package coverage

import (
	"reflect"
	"slices"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/report/diagram"
)

// Tally gathers the coverage of a run. The zero value is ready, and safe for concurrent use.
type Tally struct {
	mu sync.Mutex
	// packages has each catalog's channels by package, with the default channel first.
	packages map[Origin]map[string][]*Channel
	notes    []string
}

// Install is a bundle that OLM installed.
type Install struct {
	Package, Bundle string
	// From is the bundle that it was upgraded from, if OLM went by an edge, and FromVersion is that one's version.
	From, FromVersion string
	// Channels are those that were followed. With none, all were.
	Channels []string
	// Origins are the places from which its catalog was made.
	Origins []Origin
}

// Add takes in a catalog, unless its origin is known. If that was laid over another, before is the other's content.
func (t *Tally) Add(origin Origin, content, before *catalogs.Catalog) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.packages == nil {
		t.packages = map[Origin]map[string][]*Channel{}
	}
	if t.packages[origin] != nil {
		return
	}
	t.packages[origin] = map[string][]*Channel{}
	for _, pkg := range content.Packages() {
		var channels []*Channel
		for _, declared := range pkg.Channels {
			switch channel := channelOf(pkg, declared, entriesIn(before, pkg.Name, declared.Name)); {
			case channel == nil:
			case channel.Name == pkg.DefaultChannel:
				channels = slices.Insert(channels, 0, channel)
			default:
				channels = append(channels, channel)
			}
		}
		t.packages[origin][pkg.Name] = channels
	}
}

func entriesIn(content *catalogs.Catalog, pkg, channel string) map[string]catalogs.Entry {
	entries := map[string]catalogs.Entry{}
	if content != nil && content.Package(pkg) != nil && content.Package(pkg).Channel(channel) != nil {
		for _, entry := range content.Package(pkg).Channel(channel).Entries {
			entries[entry.Name] = entry
		}
	}
	return entries
}

// channelOf leaves out the edges of the entries that are as they were before. It is nil if all are.
func channelOf(pkg *catalogs.Package, declared *catalogs.Channel, before map[string]catalogs.Entry) *Channel {
	changed := map[string]bool{}
	var sources []string // Those that another channel has are where a switch starts.
	for _, entry := range declared.Entries {
		if !reflect.DeepEqual(entry, before[entry.Name]) {
			changed[entry.Name], sources = true, append(append(sources, entry.Replaces), entry.Skips...)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	sources = slices.DeleteFunc(sources, func(name string) bool { return pkg.Bundle(name) == nil })
	entries := diagram.NewGraph(pkg, declared.Name, sources, "", "").Entries
	for i, entry := range entries {
		if !changed[entry.Name] {
			entries[i].Replaces, entries[i].Skips, entries[i].SkipRange = "", nil, ""
		}
	}
	return &Channel{Package: pkg.Name, Name: declared.Name, Entries: entries}
}

// Count credits an install to one channel: of those that were followed, the first with its edge, or else with its bundle.
func (t *Tally) Count(install Install) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var having []*Channel
	for _, origin := range install.Origins {
		for _, channel := range t.packages[origin][install.Package] {
			if entry, has := channel.entry(install.Bundle); has && !entry.Outside && (len(install.Channels) == 0 || slices.Contains(install.Channels, channel.Name)) {
				having = append(having, channel)
			}
		}
	}
	if len(having) == 0 {
		return
	}
	credited := having[max(0, slices.IndexFunc(having, func(c *Channel) bool { return c.hopOf(install).Kind != "" }))].Name
	for _, channel := range having { // An overlay may have the channel too.
		if channel.Name == credited {
			channel.count(install)
		}
	}
}

func (c *Channel) entry(name string) (diagram.GraphEntry, bool) {
	if i := slices.IndexFunc(c.Entries, func(e diagram.GraphEntry) bool { return e.Name == name }); i >= 0 {
		return c.Entries[i], true
	}
	return diagram.GraphEntry{}, false
}

// hopOf has no Kind unless the channel declares an edge for the install.
func (c *Channel) hopOf(install Install) diagram.Hop {
	target, _ := c.entry(install.Bundle)
	return diagram.Hop{From: install.From, To: install.Bundle, Kind: target.EdgeFrom(install.source())}
}

func (i Install) source() diagram.GraphEntry {
	return diagram.GraphEntry{Name: i.From, Version: i.FromVersion, Outside: true}
}

func (c *Channel) count(install Install) {
	c.Followed = true
	hop := c.hopOf(install)
	if hop.Kind == "" || slices.Contains(c.Taken, hop) {
		return
	}
	c.Taken = append(c.Taken, hop)
	if _, has := c.entry(hop.From); !has {
		c.Entries = append(c.Entries, install.source())
	}
}

// Note says what is not counted.
func (t *Tally) Note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

// Coverage returns what has been counted.
func (t *Tally) Coverage() *Coverage {
	t.mu.Lock()
	defer t.mu.Unlock()
	counted := Coverage{Notes: t.notes}
	for origin, packages := range t.packages {
		catalog := Catalog{Origin: origin}
		for _, channels := range packages {
			for _, channel := range channels {
				catalog.Channels = append(catalog.Channels, *channel)
			}
		}
		counted.Catalogs = append(counted.Catalogs, catalog)
	}
	return Join(&counted)
}
