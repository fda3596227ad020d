package mirror

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// play is what becomes of a start on some catalogs.
type play struct {
	*start
	outcome *dryrun.Outcome
	fault   error
	// short are the packages that do not get where they should, and blocked the images that stand in their way.
	short   []dryrun.Package
	blocked []string
}

func (c *checker) playOn(s *start, contents []*catalogs.Catalog) *play {
	p, in := &play{start: s}, c.on(s, contents)
	if p.outcome, p.fault = in.Play(c.ctx, in.API); p.fault != nil {
		return p
	}
	p.outcome.Forget()
	for i, went := range p.outcome.Packages {
		var r *whatif.Request
		if i < len(in.Requests) {
			r = in.Requests[i]
		}
		blocked := c.blockedIn(went)
		if p.blocked = append(p.blocked, blocked...); blocked != nil || p.fallsShort(went, r) {
			p.short = append(p.short, went)
		}
	}
	if len(p.short) == 0 && p.outcome.Ending.Severity() >= dryrun.Fails.Severity() {
		p.short = p.outcome.Packages
	}
	return p
}

// fallsShort is true of a package that is not installed at the end, or not at the head of what was asked for. A
// dependency has no request.
func (p *play) fallsShort(went dryrun.Package, r *whatif.Request) bool {
	switch {
	case went.Version == "":
		return true
	case r == nil:
		return went.BlockedBy != nil && p.outcome.Ending.Severity() >= dryrun.Fails.Severity()
	case r.IsOrphan():
		return false
	case went.BlockedBy != nil || went.Content == nil:
		return true
	case p.outcome.OLM != cluster.V0:
		return false
	}
	channel, last := went.Content.Channel(went.Channel), went.Content.BundleAt(went.Version)
	return channel == nil || last == nil || !slices.Contains(channel.Heads(), last.Name)
}

// blockedIn lists the bundle images on a package's way that oc-mirror would leave out.
func (c *checker) blockedIn(went dryrun.Package) (images []string) {
	for i, name := range went.Bundles {
		if went.Content == nil || i == 0 && went.Installed != "" {
			continue
		}
		if bundle := went.Content.Bundle(name); bundle != nil && c.isBlocked(bundle.Image) {
			images = append(images, bundle.Image)
		}
	}
	return images
}

// Upstream: oc-mirror/internal/pkg/cli/executor.go, excludeImages.
func (c *checker) isBlocked(image string) bool {
	return slices.ContainsFunc(c.Config.Blocked, func(pattern *regexp.Regexp) bool { return pattern.MatchString(image) })
}

func (p *play) played() bool { return p.outcome != nil || p.fault != nil }

func (p *play) good() bool { return p.fault == nil && len(p.short) == 0 }

// packages names all that had a part in it.
func (p *play) packages() []string {
	names := p.input.Packages()
	if p.outcome != nil {
		for _, went := range p.outcome.Packages[len(names):] {
			names = append(names, went.Name)
		}
	}
	return names
}

// shortfall is equal for plays that fall short in the same way.
func (p *play) shortfall() string {
	text := fmt.Sprint(p.fault)
	for _, went := range p.short {
		text += fmt.Sprintf(" %q %q", went.Name, went.Version)
	}
	return text
}

func (p *play) answer() fleet.Answer[fleet.Outcomes] {
	if p.fault != nil {
		return fleet.Answer[fleet.Outcomes]{Fault: p.fault}
	}
	return fleet.Answer[fleet.Outcomes]{Value: fleet.Outcomes{Each: []*dryrun.Outcome{p.outcome}}}
}

// inherited says that no mirror of these catalogs would do for a start.
func (c *checker) inherited(s *start) bool {
	return !slices.ContainsFunc(c.referencesOf(s), (*play).good)
}

// excuse says why a play that falls short is no fault of the mirror's, or else is empty.
func (c *checker) excuse(p *play) string {
	if p.fault != nil {
		return ""
	}
	reference := c.referencesOf(p.start)[0]
	notHeld := func(went dryrun.Package) bool {
		return went.BlockedBy == nil || went.BlockedBy.Kind != explain.HeldBack
	}
	switch {
	case p.shortfall() == reference.shortfall() && p.outcome.Ending == dryrun.HeldBack && !slices.ContainsFunc(p.short, notHeld) && p.blocked == nil:
		return "Held back by an operator that needs an older version, and not by the mirror"
	case p.incidental && c.inherited(p.start):
		return "Mirrored though not named, and not installable from the full catalog either"
	case p.origin == OfPrevious && reference.outcome != nil && len(reference.outcome.Packages[0].Path) == 0:
		return "Not checked, since this platform cannot install it in the first place"
	}
	return ""
}

// fails is true of a play that is a finding.
func (c *checker) fails(p *play) bool { return p.fault == nil && !p.good() && c.excuse(p) == "" }
