package scenariotext

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/versions"
)

// Rows returns a bundle table for a catalog, and whether that states all that resolution reads.
func Rows(content *catalogs.Catalog) ([]catalogs.Row, bool) {
	var rows []catalogs.Row
	for _, p := range content.Packages() {
		rows = append(rows, packageRows(p)...)
	}
	if !slices.ContainsFunc(rows, func(r catalogs.Row) bool { return r.Channel != "stable" }) {
		for i := range rows {
			rows[i].Channel = ""
		}
	}
	reread, err := catalogs.FromRows(rows)
	return rows, err == nil && slices.EqualFunc(content.Packages(), reread.Packages(), resolveAlike)
}

func packageRows(p *catalogs.Package) []catalogs.Row {
	var rows []catalogs.Row
	for _, bundle := range slices.SortedStableFunc(slices.Values(p.Bundles), byVersion) {
		own := entryRows(p, bundle)
		if len(own) > 0 {
			own[0].Provides, own[0].Requires = Cells(bundle.Properties)
			if bundle.Name != p.Name+".v"+bundle.Version {
				own[0].Name = bundle.Name
			}
		}
		rows = append(rows, own...)
	}
	// The first channel of the first row is the default one, unless a row says otherwise.
	if i := slices.IndexFunc(rows, func(r catalogs.Row) bool { return strings.HasPrefix(r.Channel+",", p.DefaultChannel+",") }); i > 0 {
		rows[i].Default = "yes"
	}
	return rows
}

// entryRows has one row for all the channels in which the bundle has the same edges, the default channel first.
func entryRows(p *catalogs.Package, bundle *catalogs.Bundle) []catalogs.Row {
	edge := func(name string) string {
		if target := p.Bundle(name); target != nil {
			return target.Version
		}
		return name
	}
	var rows []catalogs.Row
	for _, channel := range p.Channels {
		at := slices.IndexFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == bundle.Name })
		if at < 0 {
			continue
		}
		entry := channel.Entries[at]
		skips := make([]string, len(entry.Skips))
		for i, name := range entry.Skips {
			skips[i] = edge(name)
		}
		row := catalogs.Row{
			Package: p.Name, Version: bundle.Version, Channel: channel.Name,
			Replaces: edge(entry.Replaces), Skips: strings.Join(skips, ", "), SkipRange: entry.SkipRange,
		}
		same := slices.IndexFunc(rows, func(r catalogs.Row) bool { r.Channel = row.Channel; return r == row })
		switch {
		case same < 0:
			rows = append(rows, row)
		case channel.Name == p.DefaultChannel:
			rows[same].Channel = channel.Name + ", " + rows[same].Channel
		default:
			rows[same].Channel += ", " + channel.Name
		}
	}
	return rows
}

// Cells writes properties as a table's provides and requires columns do, and leaves out those that they cannot state.
func Cells(properties []catalogs.Property) (provides, requires string) {
	var provided, required []string
	for _, p := range properties {
		var v struct{ Group, Version, Kind, PackageName, VersionRange string }
		_ = json.Unmarshal(p.Value, &v) // What does not decode makes a table that does not read back the same.
		switch api := v.Group + "/" + v.Version + "/" + v.Kind; p.Type {
		case property.TypeGVK:
			provided = append(provided, api)
		case property.TypeGVKRequired:
			required = append(required, api)
		case property.TypePackageRequired:
			required = append(required, v.PackageName+" "+v.VersionRange)
		}
	}
	return strings.Join(provided, ", "), strings.Join(required, "; ")
}

func byVersion(a, b *catalogs.Bundle) int {
	return versions.Compare(a.Version, b.Version)
}

func resolveAlike(a, b *catalogs.Package) bool {
	return a.Name == b.Name && a.DefaultChannel == b.DefaultChannel && slices.Equal(a.Deprecations, b.Deprecations) &&
		slices.EqualFunc(a.Channels, b.Channels, sameChannel) && slices.EqualFunc(a.Bundles, b.Bundles, sameBundle)
}

func sameChannel(a, b *catalogs.Channel) bool {
	sorted := func(c *catalogs.Channel) []catalogs.Entry {
		return slices.SortedFunc(slices.Values(c.Entries), func(x, y catalogs.Entry) int { return cmp.Compare(x.Name, y.Name) })
	}
	return a.Name == b.Name && slices.EqualFunc(sorted(a), sorted(b), func(x, y catalogs.Entry) bool {
		return x.Name == y.Name && x.Replaces == y.Replaces && x.SkipRange == y.SkipRange && slices.Equal(x.Skips, y.Skips)
	})
}

func sameBundle(a, b *catalogs.Bundle) bool {
	return a.Name == b.Name && slices.EqualFunc(resolvedOn(a), resolvedOn(b), func(x, y catalogs.Property) bool {
		return x.Type == y.Type && bytes.Equal(x.Value, y.Value)
	})
}

// resolvedOn lists the properties that resolution reads unless a catalog has a CEL rule.
func resolvedOn(bundle *catalogs.Bundle) []catalogs.Property {
	var read []catalogs.Property
	for _, types := range [][]string{
		{property.TypePackage}, {property.TypeGVK}, {"olm.label", "olm.deprecated"},
		{property.TypeGVKRequired, property.TypePackageRequired, property.TypeConstraint, "olm.label.required"},
	} {
		for _, p := range bundle.Properties {
			if slices.Contains(types, p.Type) {
				read = append(read, p)
			}
		}
	}
	return read
}

func hasRule(content *catalogs.Catalog) bool {
	isRule := func(p catalogs.Property) bool {
		return p.Type == property.TypeConstraint && bytes.Contains(p.Value, []byte(`"cel"`))
	}
	return content != nil && slices.ContainsFunc(content.Packages(), func(p *catalogs.Package) bool {
		return slices.ContainsFunc(p.Bundles, func(b *catalogs.Bundle) bool { return slices.ContainsFunc(b.Properties, isRule) })
	})
}
