package index

import (
	"cmp"
	"slices"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
)

// Catalog answers questions about a catalog.
type Catalog struct {
	content *catalogs.Catalog
	*tables
}

// tables is what has been worked out about a whole catalog so far.
type tables struct {
	findProviders sync.Once
	providers     map[API][]string

	findNamesakes sync.Once
	// namesakes holds the packages of each bundle name that several packages use.
	namesakes map[string][]string

	// matches holds a Match for each requirement's key.
	matches sync.Map
}

// Match is what meets a requirement in one catalog.
type Match struct {
	Entries []*Entry
	Err     error
	// Cost is what its CEL rules took, the first time.
	Cost uint64
}

var catalogTables attached[catalogs.Catalog, tables]

var emptyCatalog = new(catalogs.Catalog)

// Of returns the index of a catalog. Nil stands for an empty one.
func Of(content *catalogs.Catalog) Catalog {
	content = cmp.Or(content, emptyCatalog)
	return Catalog{content, catalogTables.get(content, func(*catalogs.Catalog) *tables { return &tables{} })}
}

// Empty reports whether the catalog has no entries.
func (c Catalog) Empty() bool {
	return !slices.ContainsFunc(c.content.Packages(), func(p *catalogs.Package) bool {
		return len(p.Bundles) > 0 && len(p.Channels) > 0
	})
}

// Channels returns the named package's channels, the default one first.
func (c Catalog) Channels(pkg string) []*Channel {
	if p := c.content.Package(pkg); p != nil {
		return packageOf(p).Channels
	}
	return nil
}

// Matches returns the entries that meet a requirement, best first: default channels before the others, then by
// package, by channel, and down each channel. A channel with a match fails if it has no order.
// Upstream: pkg/controller/registry/resolver/resolver.go, sortBundles.
func (c Catalog) Matches(r *Requirement) Match {
	found, known := c.matches.Load(r.Key)
	if !known {
		found, _ = c.matches.LoadOrStore(r.Key, c.search(r))
	}
	return found.(Match)
}

func (c Catalog) search(r *Requirement) Match {
	names, narrowed := r.test.scope(c)
	if !narrowed {
		for _, p := range c.content.Packages() {
			names = append(names, p.Name)
		}
	}
	var preferred, others []*Entry
	judge := NewJudge(r)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, channel := range c.Channels(name) {
			entries, err := channel.matches(judge)
			switch {
			case err != nil:
				return Match{Err: err, Cost: judge.spent}
			case channel.Default:
				preferred = append(preferred, entries...)
			default:
				others = append(others, entries...)
			}
		}
	}
	return Match{Entries: append(preferred, others...), Err: judge.Err(), Cost: judge.spent}
}

func (c *Channel) matches(judge *Judge) ([]*Entry, error) {
	passes := func(e *Entry) bool { return judge.Passes(e.Operator) }
	if !slices.ContainsFunc(c.Entries, passes) {
		return nil, nil
	}
	order, err := c.Order()
	return slices.DeleteFunc(slices.Clone(order), func(e *Entry) bool { return !passes(e) }), err
}

func (c Catalog) providersOf(api API) []string {
	c.findProviders.Do(func() {
		c.providers = map[API][]string{}
		for _, p := range c.content.Packages() {
			for _, provided := range packageOf(p).APIs {
				c.providers[provided] = append(c.providers[provided], p.Name)
			}
		}
	})
	return c.providers[api]
}

// Namesakes counts the entries, of any package, that have this entry's name and channel. Upstream finds an entry
// again by those two alone.
func (c Catalog) Namesakes(e *Entry) int {
	if len(c.content.Packages()) <= 1 {
		return 1
	}
	c.findNamesakes.Do(c.indexNamesakes)
	count := 0
	for _, pkg := range c.namesakes[e.Name] {
		channel := c.content.Package(pkg).Channel(e.Channel)
		if channel != nil && slices.ContainsFunc(channel.Entries, func(other catalogs.Entry) bool { return other.Name == e.Name }) {
			count++
		}
	}
	return max(count, 1)
}

func (c Catalog) indexNamesakes() {
	c.namesakes = map[string][]string{}
	firstUser := map[string]string{}
	for _, p := range c.content.Packages() {
		for _, bundle := range p.Bundles {
			first, used := firstUser[bundle.Name]
			switch {
			case !used:
				firstUser[bundle.Name] = p.Name
			case c.namesakes[bundle.Name] == nil:
				c.namesakes[bundle.Name] = []string{first, p.Name}
			default:
				c.namesakes[bundle.Name] = append(c.namesakes[bundle.Name], p.Name)
			}
		}
	}
}
