package audit

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/platform"
)

// noteHeads tells of the channels whose head does not suit a platform. No upgrade within the channel mends that,
// and resolution does not see it. With no platform named, it only says that there are heads with a limit.
func (r *Report) noteHeads(p platform.Platform) {
	var limited []string
	for _, head := range r.heads() {
		limit, hasLimit := maxversion.InCatalog(head)
		switch {
		case hasLimit && !p.Named():
			limited = append(limited, limit.String())
		case hasLimit && p.IsOpenShift() && limit.Holds(p):
			r.notes.Addf("the channel head %s, so it blocks the upgrade from %s", limit, p.Title())
		}
		if !p.Named() || !slices.Contains(r.apis, cluster.V0) {
			continue
		}
		// Unreadable manifests are a fault of the catalog, and name no version.
		if content, err := head.Manifests(); err == nil && p.IsBelow(content.CSV.Spec.MinKubeVersion) {
			r.notes.Addf("the channel head %s has minKubeVersion %s, so OLM v0 does not start it on %s", head.Name, content.CSV.Spec.MinKubeVersion, p.Title())
		}
	}
	if len(limited) > 0 {
		r.notes.Addf("%s. With --platform openshift:VERSION, the audit says what blocks an upgrade, of %s with such a limit",
			limited[0], english.Count(len(limited), "channel head"))
	}
}

func (s *scope) heads() []*catalogs.Bundle {
	var heads []*catalogs.Bundle
	for _, catalog := range s.catalogs {
		for _, pkg := range catalog.Content.Packages() {
			var names []string
			for _, channel := range pkg.Channels {
				names = append(names, channel.Heads()...)
			}
			for _, bundle := range pkg.Bundles {
				if s.selects(pkg.Name) && slices.Contains(names, bundle.Name) {
					heads = append(heads, bundle)
				}
			}
		}
	}
	return heads
}
