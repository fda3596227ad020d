package mirror

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Kind tells findings apart.
type Kind string

// The kinds.
const (
	// Unservable is a package at which oc-mirror stops, or for which opm refuses the whole mirrored catalog.
	Unservable Kind = "unservable"
	// Missing is a package or channel that the configuration names, and that oc-mirror passes over.
	Missing Kind = "missing"
	// Uninstallable is a request that gets nothing, or less than the head.
	Uninstallable Kind = "uninstallable"
	// Stranded is an installed version that does not get to the head of its channel.
	Stranded Kind = "stranded"
)

// Finding is a way in which a mirror will not do.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Catalog string `json:"catalog"`
	Package string `json:"package"`
	Channel string `json:"channel,omitempty"`
	// Installed are the versions that it starts from.
	Installed []string `json:"installed,omitempty"`
	// Origin is empty for a finding about the configuration itself.
	Origin    Origin   `json:"origin,omitempty"`
	Namespace string   `json:"namespace,omitempty"`
	Clusters  []string `json:"clusters,omitempty"`
	// Line is that of the package in the configuration, or else of its catalog.
	Line int      `json:"line"`
	Why  []string `json:"why"`
	// Inherited says that the full catalog does no better.
	Inherited bool `json:"inherited,omitempty"`

	at place
}

// Headline says what is wrong, but not in which cluster.
func (f Finding) Headline() string {
	subject, verb := cmp.Or(f.Package, "the catalog"), "is"
	if len(f.Installed) > 0 {
		subject += " " + english.And(f.Installed)
	}
	if len(f.Installed) > 1 {
		verb = "are"
	}
	if f.Origin == OfPrevious {
		subject += " of the previous mirror"
	}
	if f.Channel == "" {
		return fmt.Sprintf("%s %s %s", subject, verb, f.Kind)
	} else if f.Origin == "" {
		return fmt.Sprintf("channel %s of %s is %s", f.Channel, subject, f.Kind)
	}
	return fmt.Sprintf("%s %s %s on channel %s", subject, verb, f.Kind, f.Channel)
}

func (c *checker) newFinding(kind Kind, at place, why ...string) Finding {
	m := c.mirrorOf(at.catalog)
	asked, _ := m.Package(at.pkg)
	return Finding{Kind: kind, Catalog: c.Catalogs[at.catalog].Name, Package: at.pkg, Channel: at.channel, Line: cmp.Or(asked.Line, m.Line), Why: why, at: at}
}

func (c *checker) faultFinding(catalog int, full *catalogs.Package, f filtered) Finding {
	at := place{catalog: catalog, pkg: full.Name}
	why := refusedByOpm(f.fault)
	if refusal, ok := errors.AsType[*imageset.Refusal](f.fault); ok {
		at.channel, why = refusal.Channel, fmt.Sprintf("oc-mirror would stop: %v.", refusal)
	} else if empty := slices.IndexFunc(f.kept.Channels, func(c *catalogs.Channel) bool { return len(c.Entries) == 0 }); empty >= 0 {
		at.channel = f.kept.Channels[empty].Name
		why = "It lacks the one version that minVersion and maxVersion name. oc-mirror leaves it empty, and opm then refuses the whole mirrored catalog."
	}
	finding := c.newFinding(Unservable, at, why)
	finding.Inherited = faultOf(full) != nil
	return finding
}

// missing finds what a trial's mirror names in vain.
func (c *checker) missing(catalog int, t *trial) (findings []Finding) {
	content := c.Catalogs[catalog].Content
	for _, asked := range t.mirrors[catalog].Packages {
		full, kept := content.Package(asked.Name), t.contents[catalog].Package(asked.Name)
		if full == nil {
			why := fmt.Sprintf("oc-mirror passes it over: the full catalog has no package %q%s", asked.Name, suggest.Hint(asked.Name, content.PackageNames()))
			findings = append(findings, c.newFinding(Missing, place{catalog: catalog, pkg: asked.Name}, why))
			continue
		}
		for _, channel := range asked.Channels {
			at := place{catalog, asked.Name, channel.Name}
			if bounds, _ := asked.Channel(channel.Name); full.Channel(channel.Name) == nil {
				why := fmt.Sprintf("oc-mirror passes it over: the package has no channel %q%s", channel.Name, suggest.Hint(channel.Name, full.ChannelNames()))
				findings = append(findings, c.newFinding(Missing, at, why))
			} else if kept != nil && kept.Channel(channel.Name) == nil {
				findings = append(findings, c.newFinding(Missing, at, fmt.Sprintf("oc-mirror passes it over: nothing is left of it with %s.", bounds)))
			}
		}
	}
	return findings
}

// findings has those of a trial that was played. The versions of a previous mirror's channel share one, and a fresh
// install that fails for a cluster too has none of its own.
func (c *checker) findings(t *trial) []Finding {
	findings := slices.Clone(t.broken)
	for _, p := range t.plays {
		if !c.fails(p) {
			continue
		}
		f := c.playFinding(p)
		if t.leftOut(f.at) {
			continue
		}
		at := slices.IndexFunc(findings, func(other Finding) bool {
			return other.at == f.at && other.Kind == f.Kind && other.Inherited == f.Inherited && (f.Origin == Fresh || f.Origin == OfPrevious && other.Origin == OfPrevious)
		})
		switch {
		case at < 0:
			findings = append(findings, f)
		case f.Origin == OfPrevious && len(f.Installed) > 0 && !slices.Contains(findings[at].Installed, f.Installed[0]):
			findings[at].Installed = append(findings[at].Installed, f.Installed...)
		}
	}
	return findings
}

// leftOut is true of a package that is unservable, and that a trial lacks so that the others can be played.
func (t *trial) leftOut(at place) bool {
	return t.contents[at.catalog].Package(at.pkg) == nil &&
		slices.ContainsFunc(t.broken, func(f Finding) bool { return f.Kind == Unservable && f.at.catalog == at.catalog && f.Package == at.pkg })
}

// playFinding is named after the first package that does not merely wait for another.
func (c *checker) playFinding(p *play) Finding {
	culprit := p.short[max(0, slices.IndexFunc(p.short, func(went dryrun.Package) bool {
		return went.BlockedBy == nil || went.BlockedBy.Kind != explain.Bystander
	}))]
	f := c.newFinding(Uninstallable, place{c.catalogOf(p.input, culprit.Name, culprit.Catalog), culprit.Name, culprit.Channel})
	if culprit.Installed != "" {
		f.Kind, f.Installed = Stranded, []string{culprit.Installed}
	}
	for _, answer := range p.outcome.Explanations {
		for _, line := range answer.Text {
			if answer.Stuck && !slices.Contains(f.Why, line) {
				f.Why = append(f.Why, line)
			}
		}
	}
	for _, image := range p.blocked {
		f.Why = append(f.Why, fmt.Sprintf("blockedImages leaves out the bundle image %s.", image))
	}
	if len(f.Why) == 0 {
		f.Why = append([]string{fmt.Sprintf("%s ends at %s, which is not the head of a channel of the mirror.", culprit.Name, cmp.Or(culprit.Version, "no version"))}, p.outcome.Why()...)
	}
	if f.Origin, f.Inherited = p.origin, c.inherited(p.start); p.namespace != nil {
		f.Namespace, f.Clusters = p.namespace.Name, slices.DeleteFunc(slices.Clone(p.namespace.Clusters), func(name string) bool { return name == "" })
	}
	return f
}
