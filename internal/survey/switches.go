package survey

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Switch is a supported change of channel.
type Switch struct {
	Written           string
	Package, From, To Pattern
}

// Pattern is a name with wildcards, as path.Match takes them.
type Pattern string

// Fits reports whether the pattern covers a name.
func (p Pattern) Fits(name string) bool {
	matched, _ := path.Match(string(p), name) // The pattern was checked when it was read.
	return matched
}

// ParseSwitches reads texts of the form [PACKAGE/]FROM:TO.
func ParseSwitches(texts []string) ([]Switch, error) {
	var switches []Switch
	for _, text := range texts {
		pkg, channels, named := strings.Cut(text, "/")
		if !named {
			pkg, channels = "*", text
		}
		from, to, _ := strings.Cut(channels, ":")
		for _, pattern := range []string{pkg, from, to} {
			if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
				return nil, fmt.Errorf("the switch %q is not of the form [PACKAGE/]FROM:TO, such as kiln/stable-1.*:stable", text)
			}
		}
		switches = append(switches, Switch{text, Pattern(pkg), Pattern(from), Pattern(to)})
	}
	return switches, nil
}

// Matches reports whether the switch declares this change.
func (s Switch) Matches(pkg, from, to string) bool {
	return from != to && s.Package.Fits(pkg) && s.From.Fits(from) && s.To.Fits(to)
}

// AppliesTo reports whether a package of the catalog has both channels. The one that is left may be only in Previous.
func (s Switch) AppliesTo(c Catalog) bool {
	for _, pkg := range c.Content.Packages() {
		sources := pkg.ChannelNames()
		if c.Previous != nil {
			sources = append(sources, c.Previous.Package(pkg.Name).ChannelNames()...)
		}
		for _, to := range pkg.Channels {
			if slices.ContainsFunc(sources, func(from string) bool { return s.Matches(pkg.Name, from, to.Name) }) {
				return true
			}
		}
	}
	return false
}
