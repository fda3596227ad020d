package explain

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/versions"
)

// mostDetours is how many detours are tried for one package.
const mostDetours = 3

// detours lists, shortest first, sequences of other channels that may upgrade a stranded bundle to a version from which
// a followed channel has an edge. It assumes that each channel is followed to its head, which a trial then checks.
func detours(p *catalogs.Package, followed []string, stranded Bundle) [][]string {
	type place struct {
		bundle Bundle
		route  []string
	}
	var routes [][]string
	taken := slices.Clone(followed)
	for queue := []place{{bundle: stranded}}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		for _, channel := range p.Channels {
			if slices.Contains(taken, channel.Name) || !leadsOn(channel, here.bundle) {
				continue
			}
			head, ok := headOf(p, channel)
			if !ok || versions.Compare(head.Version, here.bundle.Version) <= 0 {
				continue
			}
			taken = append(taken, channel.Name)
			there := place{head, append(slices.Clone(here.route), channel.Name)}
			if slices.ContainsFunc(followed, func(name string) bool { return leadsOn(p.Channel(name), head) }) {
				routes = append(routes, there.route)
			} else {
				queue = append(queue, there)
			}
		}
	}
	return routes[:min(len(routes), mostDetours)]
}

// leadsOn reports whether a channel, which may be nil, has an upgrade for the bundle.
func leadsOn(channel *catalogs.Channel, from Bundle) bool {
	return channel != nil && slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool {
		return e.Name != from.Name && edge.Into(e)(from.Name, from.Version) != ""
	})
}

func headOf(p *catalogs.Package, channel *catalogs.Channel) (Bundle, bool) {
	heads := channel.Heads()
	if len(heads) != 1 || p.Bundle(heads[0]) == nil {
		return Bundle{}, false
	}
	return Bundle{Name: heads[0], Version: p.Bundle(heads[0]).Version}, true
}

// detour makes the switches of a route, and then the one back. Each has to wait for the upgrades of the one before.
func detour(route []string, switchTo func(channel string) Action, back Action) move {
	var m move
	for _, channel := range route {
		action := switchTo(channel)
		action.Text += " and let it upgrade"
		m = append(m, action)
	}
	m = append(m, back)
	for i := 1; i < len(m); i++ {
		m[i].waits, m[i].Command = true, "# Wait until the upgrades have ended.\n"+m[i].Command
	}
	return m
}
