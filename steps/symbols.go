package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// A symbolic version stands for one that is looked up in the catalog when its step runs.
const (
	theHead         = "the head"
	previousRelease = "the previous release"
	justGained      = "the bundle just gained"
	everyVersion    = "every version"
)

var (
	symbolicVersions = []string{theHead, previousRelease, justGained, everyVersion}
	// versionArguments are the placeholders that take one.
	versionArguments = []string{"V", "OLD", "RANGE"}
)

func isSymbolic(version string) bool { return slices.Contains(symbolicVersions, version) }

// checkVersionOrSymbol is for any version but the one at which a step starts.
func checkVersionOrSymbol(version string) error {
	switch {
	case version == everyVersion:
		return fmt.Errorf("%q is only for the version at which a package starts, as in: I follow \"P\" starting at every version", version)
	case isSymbolic(version):
		return nil
	default:
		return versions.Check(version)
	}
}

// resolveSymbols puts a version in place of each symbolic one in the step's arguments and table.
func (c *call) resolveSymbols() (err error) {
	if err := c.resolveBundleNames(); err != nil {
		return err
	}
	for i, a := range c.values {
		switch {
		case slices.Contains(versionArguments, a.name) && isSymbolic(a.value):
			c.values[i].value, err = c.resolveArgument(a.value)
		case a.name == "CHOICE" && slices.ContainsFunc(splitList(a.value), isSymbolic):
			list := splitList(a.value)
			for j := 0; j < len(list) && err == nil; j++ {
				if isSymbolic(list[j]) {
					list[j], err = c.resolveArgument(list[j])
				}
			}
			c.values[i].value = strings.Join(list, ", ")
		}
		if err != nil {
			return err
		}
	}
	return c.resolveCells()
}

func (c *call) resolveArgument(symbol string) (string, error) {
	name := c.arg("P")
	if name == "" {
		request, err := c.request(cmp.Or(c.arg("S"), c.arg("E")))
		if err != nil {
			return "", err
		}
		name = cluster.RequestedPackage(request)
	}
	pkg, bundle, err := c.bundleMeant(symbol, name, c.arg("C"), cmp.Or(c.arg("CH"), c.arg("LIST")))
	if err != nil {
		return "", fmt.Errorf("%s: %w", symbol, err)
	}
	// An extension with no channel would follow them all, and leave the one that the symbol speaks of.
	if c.step.starts && c.arg("CH") == "" {
		c.set("CH", pkg.DefaultChannel)
		if symbol == justGained {
			c.set("CH", whatif.ChannelWith(pkg, bundle.Name))
		}
	}
	return bundle.Version, nil
}

// resolveCells is for the columns "version" and "replaces".
func (c *call) resolveCells() error {
	var t table
	for index, cells := range c.rows {
		if t.columns == nil && strings.Join(cells, "") != "" {
			t.columns = each(cells, strings.ToLower)
		}
		for i, symbol := range cells {
			if !isSymbolic(symbol) || t.columns[i] != "version" && t.columns[i] != "replaces" {
				continue
			}
			r := row{index, cells}
			if t.cell(r, "package") == "" {
				return atRow(index, fmt.Errorf("%s needs a package in its row", symbol))
			}
			_, bundle, err := c.bundleMeant(symbol, t.cell(r, "package"), cmp.Or(t.cell(r, "catalog"), c.arg("C")), t.cell(r, "channel"))
			if err = cmp.Or(checkVersionOrSymbol(symbol), err); err != nil {
				return atRow(index, fmt.Errorf("%s: %w", symbol, err))
			}
			cells[i], c.symbolicTable = bundle.Version, true
		}
	}
	return nil
}

// bundleMeant looks a symbol up. The names of the catalog and the channel may be empty.
func (c *call) bundleMeant(symbol, name, catalog, channelName string) (*catalogs.Package, *catalogs.Bundle, error) {
	if symbol == justGained {
		return c.shelf.lastGained(name, catalog)
	}
	pkg, channel, err := c.channelMeant(name, catalog, channelName)
	if err != nil {
		return nil, nil, err
	}
	var bundle *catalogs.Bundle
	switch symbol {
	case theHead:
		bundle, err = headOf(pkg, channel)
	case previousRelease:
		bundle, err = releaseBeforeHead(pkg, channel)
	default:
		if bundle = pkg.BundleAt(c.start); bundle == nil {
			err = fmt.Errorf("the entries of channel %q could not be listed before the scenario ran", channel.Name)
		}
	}
	return pkg, bundle, err
}

// channelMeant fills in what a step leaves out: the catalog and the channel that the package follows, or else the
// only catalog that has it and its default channel.
func (c *call) channelMeant(name, catalog, channelName string) (*catalogs.Package, *catalogs.Channel, error) {
	if c.step.role != catalogEdit && !c.step.starts {
		followed, err := c.following(name)
		if err != nil {
			return nil, nil, err
		}
		catalog, channelName = cmp.Or(catalog, followed.catalog), cmp.Or(channelName, strings.Join(followed.channels, ", "))
	}
	pkg, err := c.packageIn(name, catalog)
	if err != nil {
		return nil, nil, err
	}
	if channelName = cmp.Or(channelName, pkg.DefaultChannel); pkg.Channel(channelName) == nil && len(splitList(channelName)) > 1 {
		return nil, nil, fmt.Errorf("it needs one channel, and there are several: %s", channelName)
	}
	channel, err := channelOf(pkg, channelName)
	return pkg, channel, err
}

// following reads the package's Subscription or extension, if it has one. An extension's catalog is the one that it
// was installed from.
func (c *call) following(pkg string) (following, error) {
	requests, err := c.requestsFor(pkg)
	if err != nil || len(requests) == 0 {
		return following{}, err
	}
	followed := followedBy(requests[0])
	installed, err := c.installed()
	for _, bundle := range ofPackage(installed, pkg) {
		if c.shelf.lookUp(bundle.Catalog) != nil {
			followed.catalog = cmp.Or(followed.catalog, bundle.Catalog)
		}
	}
	return followed, err
}

func headOf(pkg *catalogs.Package, channel *catalogs.Channel) (*catalogs.Bundle, error) {
	heads := channel.Heads()
	if len(heads) != 1 || pkg.Bundle(heads[0]) == nil {
		return nil, fmt.Errorf("channel %q of package %q has no single bundle as its head: [%s]", channel.Name, pkg.Name, strings.Join(heads, ", "))
	}
	return pkg.Bundle(heads[0]), nil
}

// releaseBeforeHead is what the head replaces. A channel that is held together by skips or ranges has no such
// bundle, and then it is the next version down.
func releaseBeforeHead(pkg *catalogs.Package, channel *catalogs.Channel) (*catalogs.Bundle, error) {
	head, err := headOf(pkg, channel)
	if err != nil {
		return nil, err
	}
	if replaced := pkg.Bundle(entryOf(channel, head.Name).Replaces); replaced != nil {
		return replaced, nil
	}
	bundles := bundlesIn(pkg, channel)
	if at := slices.Index(bundles, head); at > 0 {
		return bundles[at-1], nil
	}
	return nil, fmt.Errorf("channel %q of package %q has no release before its head, %s", channel.Name, pkg.Name, head.Version)
}

// entryOf returns the zero Entry for a bundle that the channel lacks.
func entryOf(channel *catalogs.Channel, bundle string) catalogs.Entry {
	if i := slices.IndexFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == bundle }); i >= 0 {
		return channel.Entries[i]
	}
	return catalogs.Entry{}
}

// bundlesIn lists a channel's bundles from the lowest version up.
func bundlesIn(pkg *catalogs.Package, channel *catalogs.Channel) []*catalogs.Bundle {
	var bundles []*catalogs.Bundle
	for _, entry := range channel.Entries {
		if bundle := pkg.Bundle(entry.Name); bundle != nil {
			bundles = append(bundles, bundle)
		}
	}
	slices.SortStableFunc(bundles, func(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) })
	return bundles
}
