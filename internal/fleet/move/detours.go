package move

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// detour is work on one package that may get round an obstacle. It rests on edges alone, so a trial has to check it.
type detour struct {
	pkg, why string
	// holds says that the package is first kept from upgrading by itself, in holdStage.
	holds     bool
	holdStage int
	legs      []leg
}

// leg follows a channel in one stage, until the watched package has arrived.
type leg struct {
	stage   int
	source  cluster.Source
	channel string
	// stops are the bundles that it can pass, oldest first, starting with the one that it comes from. It leaves at exit.
	stops []*catalogs.Bundle
	exit  *catalogs.Bundle

	watched string
	arrived func(*catalogs.Bundle) bool
}

// mostRoutes is how many routes that start in one stage are tried for one package.
const mostRoutes = 4

// candidates yields the lesser work first: in the stage just before the obstacle, then in others, then on other
// packages, and last with approval made manual.
func (s *search) candidates(t *trial, o Obstacle) iter.Seq[detour] {
	var stages []int
	for stage := o.Before() - 1; stage >= 0; stage-- {
		stages = append(stages, stage)
	}
	if !o.barsDeparture() {
		stages = slices.Insert(stages, min(1, len(stages)), o.stage)
	}
	packages := append([]string{o.Package}, o.suspects...)
	return func(yield func(detour) bool) {
		for _, holds := range []bool{false, true} {
			for _, pkg := range packages {
				for _, stage := range stages {
					if !yieldAll(s.detoursFrom(t, o, detour{pkg: pkg, why: o.Text, holds: holds, holdStage: max(stage-1, 0)}, stage), yield) {
						return
					}
				}
			}
		}
	}
}

func yieldAll(detours []detour, yield func(detour) bool) bool {
	return !slices.ContainsFunc(detours, func(d detour) bool { return !yield(d) })
}

// detoursFrom gives a detour each set of legs that starts in a stage.
func (s *search) detoursFrom(t *trial, o Obstacle, d detour, stage int) (detours []detour) {
	seen := stage
	if d.holds {
		seen = d.holdStage
	}
	// A loop ends a trial before its stage has been looked at.
	if seen >= len(t.positions) {
		return nil
	}
	at := t.positions[seen][d.pkg]
	if at.bundle == nil || at.request.Name == "" || d.holds && at.held {
		return nil
	}
	for _, legs := range s.routes(at, o, stage) {
		// Staying in its channel is work only if there is something to approve, or to hold.
		idle := len(legs) == 1 && !d.holds && (!at.held || d.pkg == o.Package && legs[0].exit == at.bundle)
		if d.legs = legs; !idle {
			detours = append(detours, d)
		}
	}
	return detours
}

// routes lists, shortest first, the sequences of channels that lead from a position to a bundle that clears the
// obstacle. They start in the given stage, and may end in the obstacle's.
func (s *search) routes(at position, o Obstacle, stage int) (routes [][]leg) {
	first := leg{stage: stage, source: whatif.Setup{Sources: s.stages[stage].Sources}.Home(at.bundle.Package, at.catalog), channel: at.channel}
	first.stops = first.from(at.bundle)
	untried := slices.DeleteFunc(s.legsOf(first, at.bundle.Package, o.stage), first.follows)
	for queue := [][]leg{{first}}; len(queue) > 0 && len(routes) < mostRoutes; queue = queue[1:] {
		route := queue[0]
		last := route[len(route)-1]
		clears := s.clearing(o, last)
		if exit := slices.IndexFunc(last.stops, clears); at.bundle.Package != o.Package {
			routes = append(routes, leaving(route, last.stops[len(last.stops)-1], o.Package, s.clearing(o, leg{})))
		} else if exit >= 0 {
			routes = append(routes, leaving(route, last.stops[exit], o.Package, clears))
		}
		untried = slices.DeleteFunc(untried, func(next leg) bool {
			exit := slices.IndexFunc(last.stops, next.leadsOn)
			if exit < 0 || next.stage < last.stage {
				return false
			}
			next.stops = next.from(last.stops[exit])
			queue = append(queue, append(leaving(route, last.stops[exit], at.bundle.Package, next.leadsOn), next))
			return true
		})
	}
	return routes
}

// leaving returns a route whose last leg has its end.
func leaving(route []leg, exit *catalogs.Bundle, watched string, arrived func(*catalogs.Bundle) bool) []leg {
	route = slices.Clone(route)
	last := &route[len(route)-1]
	last.exit, last.watched, last.arrived = exit, watched, arrived
	return route
}

// legsOf lists the package's channels in the first leg's stage and in the last, those most like the first leg first.
func (s *search) legsOf(first leg, pkg string, last int) (legs []leg) {
	for _, stage := range slices.Compact([]int{first.stage, last}) {
		all := whatif.Setup{Sources: s.stages[stage].Sources}
		own := all.Home(pkg, first.source.Name)
		for _, source := range all.Having(pkg) {
			p := source.Content.Package(pkg)
			if source.Name != own.Name && (s.setup.API == cluster.V1 || p == own.Content.Package(pkg)) {
				continue
			}
			for _, channel := range p.Channels {
				legs = append(legs, leg{stage: stage, source: source, channel: channel.Name})
			}
		}
	}
	// "stable-3.1" is nearer to "stable-3.2" than to "candidate".
	family := func(l leg) string { return strings.TrimRight(l.channel, "-.vx0123456789") }
	isDefault := func(l leg) bool { return l.source.Content.Package(pkg).DefaultChannel == l.channel }
	slices.SortStableFunc(legs, func(a, b leg) int {
		return cmp.Or(
			order.TrueLast(a.source.Name != first.source.Name, b.source.Name != first.source.Name),
			order.TrueLast(family(a) != family(first), family(b) != family(first)),
			cmp.Compare(a.stage, b.stage), order.TrueLast(!isDefault(a), !isDefault(b)))
	})
	return legs
}

// follows reports whether two legs have the same channel, in whatever stage.
func (l leg) follows(other leg) bool {
	return l.channel == other.channel && l.source.Name == other.source.Name
}

// clearing tells the bundles at which an obstacle is gone, for a package that follows the leg's channel.
func (s *search) clearing(o Obstacle, last leg) func(*catalogs.Bundle) bool {
	if o.barsDeparture() {
		return func(b *catalogs.Bundle) bool {
			limited, found := maxversion.InCatalog(b)
			return (!found || !s.holdsAt(o.stage, limited)) && len(s.removedAPIs(o.stage, b)) == 0
		}
	}
	last.source = whatif.Setup{Sources: s.stages[o.stage].Sources}.Home(o.Package, last.source.Name)
	return last.leadsOn
}

// channels are those that the leg follows, of a package. There are none if its catalog lacks them.
func (l leg) channels(pkg string) (*catalogs.Package, []*catalogs.Channel) {
	p := cmp.Or(l.source.Content.Package(pkg), &catalogs.Package{})
	return p, slices.DeleteFunc(slices.Clone(p.Channels), func(c *catalogs.Channel) bool { return l.channel != "" && c.Name != l.channel })
}

// leadsOn reports whether a bundle is the head of the leg's channel, or has an edge to a higher version there.
func (l leg) leadsOn(b *catalogs.Bundle) bool {
	_, channels := l.channels(b.Package)
	return l.hasEdge(b) || slices.ContainsFunc(channels, func(c *catalogs.Channel) bool { return slices.Contains(c.Heads(), b.Name) })
}

func (l leg) hasEdge(from *catalogs.Bundle) bool {
	p, channels := l.channels(from.Package)
	return slices.ContainsFunc(channels, func(c *catalogs.Channel) bool {
		return slices.ContainsFunc(c.Entries, func(e catalogs.Entry) bool {
			to := p.Bundle(e.Name)
			return to != nil && edge.Into(e)(from.Name, from.Version) != "" && versions.Compare(to.Version, from.Version) > 0
		})
	})
}

// from lists a bundle and, if an edge leads on from it, the higher versions in the leg's channel.
func (l leg) from(start *catalogs.Bundle) []*catalogs.Bundle {
	stops := []*catalogs.Bundle{start}
	if !l.hasEdge(start) {
		return stops
	}
	p, channels := l.channels(start.Package)
	for _, channel := range channels {
		for _, entry := range channel.Entries {
			if b := p.Bundle(entry.Name); b != nil && versions.Compare(b.Version, start.Version) > 0 {
				stops = append(stops, b)
			}
		}
	}
	slices.SortFunc(stops, func(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) })
	return slices.Compact(stops)
}
