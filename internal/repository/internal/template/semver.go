package template

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/versions"
)

// Streams are the parts of a semver template, from the least stable up.
var Streams = []string{"candidate", "fast", "stable"}

type semverOptions struct {
	GenerateMajorChannels, GenerateMinorChannels bool
	DefaultChannelTypePreference                 string
}

// Upstream: operator-registry/alpha/template/semver/semver.go, readFile.
func (t *Template) readSemver(d documents.Document, written outline.Node) error {
	type stream struct{ Bundles []struct{ Image string } }
	var all struct {
		Schema string
		semverOptions
		Candidate, Fast, Stable stream
	}
	unknown, err := d.DecodeAll(&all)
	if refused, ok := errors.AsType[*usertext.Error](unknown); ok {
		refused.Err = fmt.Errorf("opm refuses a semver template with an unknown field (%w)", refused.Err)
	}
	if err = cmp.Or(err, unknown, d.RefuseRepeatedKeys()); err != nil {
		return err
	}
	t.semver = &all.semverOptions
	all.GenerateMinorChannels = all.GenerateMinorChannels || !all.GenerateMajorChannels
	if generated := map[string]bool{"": true, "major": all.GenerateMajorChannels, "minor": all.GenerateMinorChannels}; !generated[all.DefaultChannelTypePreference] {
		return &usertext.Error{
			Line: written.Nearest("defaultChannelTypePreference").Line(),
			Err:  fmt.Errorf(`DefaultChannelTypePreference is %q, but must be "major" or "minor", and a kind of channel that is generated`, all.DefaultChannelTypePreference),
		}
	}
	for i, s := range []stream{all.Candidate, all.Fast, all.Stable} {
		for j, bundle := range s.Bundles {
			t.Images = append(t.Images, Image{Reference: bundle.Image, Stream: Streams[i], Line: written.Nearest(Streams[i], "bundles", fmt.Sprint(j)).Line()})
		}
	}
	return nil
}

// member is a bundle in one stream.
type member struct {
	Image
	version semver.Version
	entry   catalogs.Entry
}

func (m member) major() string { return fmt.Sprintf("%s-v%d", m.Stream, m.version.Major) }
func (m member) minor() string { return fmt.Sprintf("%s.%d", m.major(), m.version.Minor) }

// semverBlobs makes the channels. The default is the newest of the most stable stream.
// Upstream: operator-registry/alpha/template/semver/semver.go, generateChannels and highwaterChannel.gt.
func (t *Template) semverBlobs() (blobs []blob, err error) {
	var kinds []func(member) string
	if t.semver.GenerateMajorChannels {
		kinds = append(kinds, member.major)
	}
	if t.semver.GenerateMinorChannels {
		kinds = append(kinds, member.minor)
	}
	var pkg blob
	for _, stream := range Streams {
		members, err := t.membersOf(stream)
		if err != nil {
			return nil, err
		}
		// The default goes to the channel whose first version is highest, and only then by preference.
		var newest *member
		for _, nameOf := range kinds {
			for _, channel := range grouping.By(members, nameOf) {
				entries := make([]catalogs.Entry, len(channel))
				for i, m := range channel {
					entries[i] = m.entry
				}
				first := channel[0]
				blobs = append(blobs, t.channelBlob(nameOf(first), entries, first.Line))
				if newest == nil || first.version.GT(newest.version) || first.version.EQ(newest.version) && t.semver.DefaultChannelTypePreference != "major" {
					newest, pkg = &first, t.packageBlob(nameOf(first), first.Line)
				}
			}
		}
	}
	if blobs == nil {
		return nil, &usertext.Error{File: t.file, Line: 1, Err: errors.New("no bundles specified or no bundles could be rendered")}
	}
	return append(blobs, pkg), nil
}

// membersOf orders a stream, and links it: within a major version, the last patch of each minor version replaces that
// of the one before, and skips every other lower version.
// Upstream: operator-registry/alpha/template/semver/semver.go, getVersionsFromChannel and linkChannels.
func (t *Template) membersOf(stream string) (members []member, err error) {
	for _, image := range t.Images {
		if image.Stream == stream && image.Bundle != nil {
			version, err := semver.Parse(image.Bundle.Version)
			if err != nil {
				return nil, &usertext.Error{File: t.file, Line: image.Line, Err: versions.Check(image.Bundle.Version)}
			}
			members = append(members, member{image, version, catalogs.Entry{Name: image.Bundle.Name}})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return a.version.Compare(b.version) })
	var replaced string
	var lower []string
	for i := range members {
		m := &members[i]
		if i > 0 && members[i-1].version.EQ(m.version) {
			return nil, &usertext.Error{File: t.file, Line: m.Line, Err: fmt.Errorf("%s is in %s twice, or differs from %s only by build metadata", m.entry.Name, stream, members[i-1].entry.Name)}
		} else if i > 0 && members[i-1].major() != m.major() {
			replaced, lower = "", nil
		}
		if i+1 == len(members) || members[i+1].minor() != m.minor() {
			m.entry.Replaces = replaced
			m.entry.Skips = slices.DeleteFunc(slices.Sorted(slices.Values(lower)), func(name string) bool { return name == replaced })
			replaced = m.entry.Name
		}
		lower = append(lower, m.entry.Name)
	}
	return members, nil
}
