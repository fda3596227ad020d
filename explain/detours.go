package explain

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/versions"
)

// mostDetours is how many detours are tried for one package.
const mostDetours = 3

// route is a sequence of channels, each followed to its head.
type route struct {
	channels []string
	// bridge, if set, is where to leave the last channel, because no edge leads on from its head.
	bridge Bundle
}

// detours lists, shortest first, routes through other channels that may upgrade a stranded bundle to a version from
// which a followed channel has an edge. anyEdge says that the user can choose among a channel's edges, as on OLM v1.
// It reads only edges, so a trial has to check each route.
func detours(p *catalogs.Package, followed []string, stranded Bundle, anyEdge bool) []route {
	type place struct {
		bundle   Bundle
		channels []string
	}
	leadsHome := func(b Bundle) bool {
		return slices.ContainsFunc(followed, func(name string) bool { return len(successors(p, p.Channel(name), b)) > 0 })
	}
	var routes []route
	taken := slices.Clone(followed)
	for queue := []place{{bundle: stranded}}; len(queue) > 0; queue = queue[1:] {
		for _, channel := range p.Channels {
			if slices.Contains(taken, channel.Name) {
				continue
			}
			stops := stopsIn(p, channel, queue[0].bundle, anyEdge)
			if len(stops) == 0 {
				continue
			}
			taken = append(taken, channel.Name)
			there := place{stops[0], append(slices.Clone(queue[0].channels), channel.Name)}
			switch at := slices.IndexFunc(stops, leadsHome); at {
			case -1:
				queue = append(queue, there)
			case 0:
				routes = append(routes, route{channels: there.channels})
			default:
				routes = append(routes, route{there.channels, stops[at]})
			}
		}
	}
	return routes[:min(len(routes), mostDetours)]
}

// stopsIn lists, newest first, the bundles that upgrades in a channel can pass through.
func stopsIn(p *catalogs.Package, channel *catalogs.Channel, from Bundle, anyEdge bool) []Bundle {
	stops := []Bundle{from}
	for i := 0; i < len(stops); i++ {
		for _, next := range successors(p, channel, stops[i]) {
			if !slices.Contains(stops, next) {
				stops = append(stops, next)
			}
			if !anyEdge {
				break
			}
		}
	}
	return slices.SortedFunc(slices.Values(stops[1:]), newestFirst)
}

// successors lists, newest first, the higher versions to which a channel has an edge from a bundle. The channel may be nil.
func successors(p *catalogs.Package, channel *catalogs.Channel, from Bundle) []Bundle {
	if channel == nil {
		return nil
	}
	var found []Bundle
	for _, entry := range channel.Entries {
		if edge.Into(entry)(from.Name, from.Version) == "" {
			continue
		}
		if to := p.Bundle(entry.Name); to != nil && versions.Compare(to.Version, from.Version) > 0 {
			found = append(found, Bundle{Package: p.Name, Name: to.Name, Version: to.Version})
		}
	}
	slices.SortFunc(found, newestFirst)
	return found
}

func newestFirst(a, b Bundle) int { return versions.Compare(b.Version, a.Version) }

func headOf(p *catalogs.Package, channel *catalogs.Channel) (Bundle, bool) {
	heads := channel.Heads()
	if len(heads) != 1 || p.Bundle(heads[0]) == nil {
		return Bundle{}, false
	}
	return Bundle{Name: heads[0], Version: p.Bundle(heads[0]).Version}, true
}

// move makes the switches of the route, and then the way back. brake comes before the last switch of a route with a
// bridge, and keeps upgrades from going past that.
func (r route) move(switchTo func(channel string) Action, brake, back move) move {
	var m move
	for i, channel := range r.channels {
		leg := move{switchTo(channel)}
		if leg[0].Text += " and let it upgrade"; i == len(r.channels)-1 && r.bridge.Name != "" {
			leg[0].Text, leg[0].until = leg[0].Text+" as far as "+r.bridge.Version, r.bridge.Name
			leg = slices.Concat(brake, leg)
		}
		m = m.then(leg, "the upgrades have ended")
	}
	if r.bridge.Name != "" {
		return m.then(back, r.bridge.Name+" is installed, and approve nothing after it")
	}
	return m.then(back, "the upgrades have ended")
}

// then adds actions that have to wait for the upgrades of those before.
func (m move) then(next move, event string) move {
	at := len(m)
	if m = append(m, next...); at > 0 {
		m[at].waits, m[at].Command = true, "# Wait until "+strings.Join(strings.Fields(event), " ")+".\n"+m[at].Command
	}
	return m
}
