package mirror

import (
	"cmp"
	"slices"
	"sort"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// mender first adds, whole, each channel that a failing start uses on the full catalog. It then takes away all that
// it can, so that no addition can go and no bound can move inwards.
type mender struct {
	*checker
	current *trial
	// without has, for each addition, the finding that kept it in.
	without map[place]string
	// playsLeft bounds the taking away, and gaveUp says that some of it was left untried for that.
	playsLeft int
	gaveUp    bool
}

// The search may make playsPerStart plays for each start, or else leastPlays. Unlike a deadline, that ends it at the
// same point on every machine.
const (
	playsPerStart = 40
	leastPlays    = 2000
)

const (
	notTried   = "not checked"
	gaveUpNote = "Not checked: whether fewer additions, or narrower ranges, would do. The search stopped at its limit; fewer packages in one run leave it more room."
)

func (m *mender) mend() {
	m.grow()
	m.playsLeft = max(leastPlays, playsPerStart*len(m.current.plays))
	m.shrink()
}

// grow starts with the channels that OLM prefers. A bundle can be in dozens of others, and to take each of those away
// again would cost a play of all the rest.
func (m *mender) grow() {
	for m.ctx.Err() == nil {
		chosen := m.grown(true)
		if slices.Equal(chosen, m.current.chosen) {
			chosen = m.grown(false)
		}
		if slices.Equal(chosen, m.current.chosen) {
			break
		}
		m.current = m.play(m.filter(chosen), m.current)
	}
}

func (m *mender) shrink() {
	m.without = map[place]string{}
	for before := []change(nil); !slices.Equal(before, m.current.chosen) && m.ctx.Err() == nil; {
		before = m.current.chosen
		for _, c := range before {
			m.drop(c.place())
		}
		for _, c := range m.current.chosen {
			m.narrow(c.place())
		}
	}
}

// grown widens the channels that the current findings call for.
func (m *mender) grown(onlyPreferred bool) []change {
	chosen := slices.Clone(m.current.chosen)
	open := func(at place, capped bool) {
		full, mirror := m.fullOf(at), m.mirrorOf(at.catalog)
		if written, has := m.written(at); full == nil || full.Channel(at.channel) == nil || mirror.Full && has && !written.IsSet() {
			return
		}
		wide := change{at.catalog, imageset.Addition{Package: at.pkg, Channel: at.channel, Range: m.widestRange(at, capped)}}
		if i := indexOf(chosen, at); i < 0 {
			chosen = append(chosen, wide)
		} else if !capped {
			chosen[i] = wide
		}
	}
	for _, f := range m.current.broken {
		if full := m.fullOf(f.at); full != nil && !f.Inherited {
			asked, _ := m.mirrorOf(f.at.catalog).Package(f.Package)
			open(place{f.at.catalog, f.Package, cmp.Or(f.Channel, asked.DefaultChannel, full.DefaultChannel)}, false)
		}
	}
	for _, p := range m.current.plays {
		if !m.fails(p) {
			continue
		}
		references := m.referencesOf(p.start)
		best := max(0, slices.IndexFunc(references, (*play).good))
		for _, at := range m.channelsUsed(references[best], onlyPreferred) {
			open(at, best == 0)
		}
	}
	return chosen
}

func indexOf(changes []change, at place) int {
	return slices.IndexFunc(changes, func(c change) bool { return c.place() == at })
}

// channelsUsed lists those that a play took bundles from. An extension may take them from any that it allows.
func (m *mender) channelsUsed(p *play, onlyPreferred bool) (used []place) {
	for i, went := range cmp.Or(p.outcome, &dryrun.Outcome{}).Packages {
		channels := []string{went.Channel}
		if p.outcome.OLM != cluster.V0 && i < len(p.input.Requests) {
			channels = p.input.Requests[i].Channels
		}
		// A dependency's first bundle may come from another channel than the one that it then follows.
		if len(channels) == 0 || i >= len(p.input.Requests) {
			for _, name := range went.Bundles {
				channels = append(channels, whatif.ChannelsWith(went.Content, name)...)
			}
		}
		if went.Content == nil {
			continue
		}
		// Additions are dropped in order, so the channel that OLM prefers comes last.
		preferred := cmp.Or(went.Channel, went.Content.DefaultChannel)
		if onlyPreferred && slices.Contains(channels, preferred) {
			channels = []string{preferred}
		}
		for _, channel := range slices.SortedStableFunc(slices.Values(channels), func(a, b string) int { return order.TrueLast(a == preferred, b == preferred) }) {
			used = append(used, place{m.catalogOf(p.input, went.Name, went.Catalog), went.Name, channel})
		}
	}
	return used
}

// try adopts other additions if they do as well as the current ones. If not, it returns the headline of a finding.
func (m *mender) try(chosen []change) (objection string) {
	if m.gaveUp = m.playsLeft <= 0; m.gaveUp {
		return notTried
	}
	t := m.filter(chosen)
	for _, f := range t.broken {
		if !slices.ContainsFunc(m.current.broken, func(known Finding) bool { return known.at == f.at && known.Kind == f.Kind }) {
			return f.Headline()
		}
	}
	t.plays = m.carriedOver(t, m.current)
	for i, p := range t.plays {
		if p.played() {
			continue
		}
		m.playsLeft--
		p = m.playOn(p.start, t.contents)
		same := func(known *play) bool { return known.start == p.start && known.shortfall() == p.shortfall() }
		if t.plays[i] = p; p.good() || slices.ContainsFunc(m.current.plays, same) {
			continue
		} else if p.fault != nil {
			return p.fault.Error()
		} else if m.fails(p) {
			return m.playFinding(p).Headline()
		}
	}
	m.current = t
	return ""
}

func (m *mender) drop(at place) {
	i := indexOf(m.current.chosen, at)
	m.without[at] = m.try(slices.Delete(slices.Clone(m.current.chosen), i, i+1))
}

// narrow moves a change's bounds inwards. A maxVersion that the user wrote gives way as little as it can.
func (m *mender) narrow(at place) {
	if m.mirrorOf(at.catalog).Full {
		return
	}
	now := func() imageset.Range { return m.current.chosen[indexOf(m.current.chosen, at)].Range }
	lower, upper := m.boundsOf(at)
	written, has := m.written(at)
	lowerMax := func() {
		var ranges []imageset.Range
		for _, version := range slices.Backward(upper) {
			ranges = append(ranges, imageset.Range{Min: now().Min, Max: version})
		}
		m.search(at, ranges, now().Max == "" && written.Max != "")
	}
	if written.Max != "" && now().Max != written.Max && !m.search(at, []imageset.Range{{Min: now().Min, Max: written.Max}}, true) {
		lowerMax()
	}
	if now().Min != written.Min && !m.search(at, []imageset.Range{{Min: written.Min, Max: now().Max}}, has || now().Max == "") {
		var ranges []imageset.Range
		for _, version := range lower {
			ranges = append(ranges, imageset.Range{Min: version, Max: now().Max})
		}
		m.search(at, ranges, false)
	}
	if !has && now().IsSet() && !m.isFollowed(at.pkg) {
		lowerMax()
	}
}

// isFollowed is true of a package that some start wants the head of. To cap it would only hide that it falls short.
func (m *mender) isFollowed(pkg string) bool {
	return slices.ContainsFunc(m.given, func(s *start) bool {
		return slices.ContainsFunc(s.input.Requests, func(r *whatif.Request) bool {
			return r.Package == pkg && (s.input.API == cluster.V0 || r.Version == "")
		})
	})
}

// search gives a change the narrowest of some ranges that does as well, by halving, and reports whether one did.
func (m *mender) search(at place, ranges []imageset.Range, orEqual bool) (found bool) {
	i := indexOf(m.current.chosen, at)
	ranges = m.narrower(m.current.chosen[i], ranges, orEqual)
	sort.Search(len(ranges), func(n int) bool {
		chosen := slices.Clone(m.current.chosen)
		chosen[i].Range = ranges[n]
		adopted := m.try(chosen) == ""
		found = found || adopted
		return !adopted
	})
	return found
}

func (m *mender) describe() (additions []Addition) {
	for _, c := range slices.Concat(m.current.chosen, m.current.repairs) {
		at, mirror := c.place(), m.mirrorOf(c.catalog)
		a := Addition{Catalog: m.Catalogs[c.catalog].Name, Addition: c.Addition, Change: mirror.Describe(c.Addition), Without: m.without[at]}
		if full := m.fullOf(at); c.Channel == "" {
			a.Without = m.newFinding(Unservable, at).Headline()
		} else {
			for _, bundle := range bundlesOf(full, lacking(m.entries(at, c.Range), keptOf(mirror, full, full.Channel(c.Channel)))) {
				a.Versions = append(a.Versions, bundle.Version)
			}
			slices.SortFunc(a.Versions, versions.Compare)
		}
		additions = append(additions, a)
	}
	return additions
}
