package repository

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/suggest"
)

// packageManifest is a NAME.package.yaml.
type packageManifest struct {
	DefaultChannel string
	Channels       []struct{ Name, CurrentCSV string }
}

// addPackageManifest makes each channel from its currentCSV, and what that replaces and skips.
// Upstream: operator-registry/pkg/sqlite/load.go, addPackageChannels.
func (l *loader) addPackageManifest(p *publication) {
	folders, defaultHead := l.placeVersions(p)
	if defaultHead == nil {
		return
	}
	l.checkSkipRanges(folders)
	// A lower version that no channel leads to was once in one, most likely the default.
	reached := grow(new(catalogs.Catalog), folders, catalogs.ModeReplaces).Offered.Package(l.Name)
	for _, f := range folders {
		if reached.Bundle(f.Bundle.Name) == nil && byVersion(f, defaultHead) < 0 {
			f.Channels = []string{defaultHead.DefaultChannel}
		}
	}
	index, written := grow(new(catalogs.Catalog), folders, catalogs.ModeReplaces), l.writingOf(folders, catalogs.ModeReplaces)
	written.packageManifest = p.packageManifest
	for _, on := range l.platformsOfBundles(p.path, p.bundles) {
		l.addIndex(p, on, index, written)
	}
}

// placeVersions returns copies of the versions, each head in its channels. Without a sound channel, defaultHead is nil.
func (l *loader) placeVersions(p *publication) (folders []*folder, defaultHead *folder) {
	var manifest packageManifest
	if err := l.decode(p.packageManifest, &manifest); err != nil {
		l.fault(err, everywhere)
		return nil, nil
	}
	var names, channels []string
	for _, source := range p.bundles {
		if own := l.all[source]; own != nil {
			f := *own
			// A copy in a bundle folder stands in for it only if that is what the change touches.
			if preferred := l.folderOf(own.Bundle); preferred.source.csv == "" {
				f = *preferred
			}
			f.Channels, f.DefaultChannel = nil, ""
			folders, names = append(folders, &f), append(names, f.Bundle.Name)
		}
	}
	for i, channel := range manifest.Channels {
		channels = append(channels, channel.Name)
		head := slices.Index(names, channel.CurrentCSV)
		if head < 0 {
			l.faultAt(l.locate(p.packageManifest, "channels", strconv.Itoa(i), "currentCSV"),
				fmt.Errorf("channel %q: no folder has its currentCSV %q%s", channel.Name, channel.CurrentCSV, suggest.Hint(channel.CurrentCSV, names)), everywhere)
			continue
		}
		if folders[head].Channels = append(folders[head].Channels, channel.Name); defaultHead == nil || channel.Name == manifest.DefaultChannel {
			defaultHead = folders[head]
		}
	}
	if !slices.Contains(channels, manifest.DefaultChannel) && (manifest.DefaultChannel != "" || len(channels) != 1) {
		l.faultAt(l.locate(p.packageManifest, "defaultChannel"), fmt.Errorf("defaultChannel is %q, but must be one of %q", manifest.DefaultChannel, channels), everywhere)
	}
	if defaultHead != nil {
		defaultHead.DefaultChannel = defaultHead.Channels[max(0, slices.Index(defaultHead.Channels, manifest.DefaultChannel))]
	}
	return folders, defaultHead
}
