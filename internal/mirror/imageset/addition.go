package imageset

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// Addition is one change to what a mirror keeps of a package. It gives a Channel a Range, adding the channel and the
// package if need be, or it sets the DefaultChannel. With neither, it lists the channels of which something is kept.
type Addition struct {
	Package string `json:"package"`
	Channel string `json:"channel,omitempty"`
	Range
	DefaultChannel string `json:"defaultChannel,omitempty"`
}

// With returns the mirror with additions. The full catalog has each package that they name.
func (m Mirror) With(full *catalogs.Catalog, additions ...Addition) Mirror {
	if m.Packages = slices.Clone(m.Packages); len(m.Packages) == 0 && len(additions) > 0 {
		// Once it names a package, oc-mirror keeps no other.
		for _, name := range full.PackageNames() {
			m.Packages = append(m.Packages, Package{Name: name})
		}
	}
	for _, a := range additions {
		switch at := m.index(a.Package); {
		case at >= 0 && a.DefaultChannel != "":
			m.Packages[at].DefaultChannel = a.DefaultChannel
		case at >= 0:
			m.Packages[at] = m.withChannel(m.Packages[at], full.Package(a.Package), a)
		case a.Channel != "":
			m.Packages = append(m.Packages, Package{Name: a.Package, Channels: []Channel{{Name: a.Channel, Range: a.Range}}})
		}
	}
	return m
}

func (m Mirror) withChannel(p Package, full *catalogs.Package, a Addition) Package {
	alone := len(p.Channels) == 0 && len(full.Channels) == 1 || len(p.Channels) == 1 && p.Names(a.Channel) && p.IsSet()
	if alone && a.Channel != "" {
		p.Range = a.Range
		return p
	}
	p = m.byChannel(p, full)
	if at := p.index(a.Channel); at >= 0 {
		p.Channels[at].Range = a.Range
	} else if a.Channel != "" {
		p.Channels = append(p.Channels, Channel{Name: a.Channel, Range: a.Range})
	}
	return p
}

// byChannel says the same with a range for each channel, so that one can change alone.
func (m Mirror) byChannel(p Package, full *catalogs.Package) Package {
	channels := slices.Clone(p.Channels)
	for _, channel := range full.Channels {
		if len(p.Channels) > 0 {
			break
		} else if kept, _ := m.Entries(full, channel, p.Range); len(kept) > 0 { // One that is refused keeps nothing.
			channels = append(channels, Channel{Name: channel.Name})
		}
	}
	for i, channel := range channels {
		channels[i].Range, _ = p.Channel(channel.Name)
	}
	p.Range, p.Channels = Range{}, channels
	return p
}

// Describe says in a clause what an addition does to the mirror.
func (m Mirror) Describe(a Addition) string {
	p, hasPackage := m.Package(a.Package)
	old, hasChannel := p.Channel(a.Channel)
	var with string
	if a.IsSet() {
		with = ", with " + fmt.Sprint(a.Range)
	}
	switch {
	case a.DefaultChannel != "":
		return "set defaultChannel to " + a.DefaultChannel
	case a.Channel == "":
		return "list only the channels that have " + fmt.Sprint(p.Range)
	case !hasPackage:
		return "add the package and its channel " + a.Channel + with
	case !hasChannel:
		return "add channel " + a.Channel + with
	case m.Full:
		return fmt.Sprintf("remove %s from channel %s", old, a.Channel)
	case !a.IsSet():
		return fmt.Sprintf("keep the head of channel %s, in place of %s", a.Channel, old)
	case old.IsSet():
		return fmt.Sprintf("give channel %s %s, in place of %s", a.Channel, a.Range, old)
	}
	return fmt.Sprintf("give channel %s %s", a.Channel, a.Range)
}
