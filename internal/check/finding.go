package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/check/config"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/repository"
)

// identity is what a baseline knows a finding by. It names no head and no line, since those change while the fault stays.
type identity struct {
	Kind string `json:"kind"`
	// OLM is empty for what holds under any.
	OLM     cluster.API `json:"olm,omitempty"`
	Package string      `json:"package"`
	Channel string      `json:"channel"`
	// From is the channel that was left by a switch.
	From string `json:"fromChannel,omitempty"`
	// Bundle is the one that is installed first, or else the one that the finding is about.
	Bundle string `json:"bundle"`
	// Fault tells apart the findings of one kind and start.
	Fault string `json:"fault,omitempty"`
}

func (id identity) String() string {
	parts := []string{id.Kind}
	for _, part := range [][2]string{
		{"OLM", string(id.OLM)}, {"package", id.Package}, {"channel", id.Channel}, {"switched from", id.From}, {"bundle", id.Bundle}, {"fault", id.Fault},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return strings.Join(parts, ", ")
}

// sighting is a fault as one start sees it on one platform.
type sighting struct {
	identity
	platform platform.Platform
	// version is that of the identity's bundle, or for a fresh install the head's.
	version string
	// cause is the same wherever the same edit would mend it.
	cause string
}

// finding is one cause on one platform, under one API. It holds no catalog, so that a package's can be let go.
type finding struct {
	// sighting is that of the start which is described.
	sighting
	// world tells a package's catalogs for one platform apart, and edition the forms of one of them.
	world   string
	edition repository.Edition
	// older is set if the cluster is upgraded on the way.
	older              platform.Platform
	bundles, path      []string
	headline           string
	where, why, advice []string
	place              repository.Place
	fix                string
	graphs             []diagram.Graph
	// excuse says why it is only a warning, whatever its kind.
	excuse string
}

func (f finding) explanation() string {
	return strings.Join(slices.Concat([]string{f.headline}, f.reasons(), f.advice), "\n")
}

func (f finding) reasons() []string {
	if f.excuse == "" {
		return f.why
	}
	return append(slices.Clip(f.why), "This is only a warning, since "+f.excuse+".")
}

func (c *checker) severity(f finding, api cluster.API) report.Severity {
	if f.excuse != "" || f.Kind != scenarioFails && !slices.Contains(c.gated, api) {
		return report.SeverityWarning
	}
	return cmp.Or(report.Severity(c.config.Severities[f.Kind]), kinds[f.Kind].severity)
}

// ledger records what became of the sightings in one package.
type ledger struct {
	// inBase, excepted and inBaseline have those that were not reported.
	inBase, excepted, inBaseline []sighting
	reported                     []sighting
	// exceptions has the line of each that accepted something.
	exceptions []int
}

// admits reports whether a sighting is to be reported, and records why not.
func (c *checker) admits(l *ledger, s sighting, isOld bool) bool {
	subject := config.Subject{Kind: s.Kind, Package: s.Package, Channel: s.Channel, Version: s.version, Platform: s.platform, OLM: s.OLM}
	exception := slices.IndexFunc(c.config.Exceptions, func(e config.Exception) bool { return e.Accepts(subject) })
	switch {
	case c.config.Severities[s.Kind] == config.Off:
	case isOld:
		l.inBase = append(l.inBase, s)
	case exception >= 0:
		l.excepted, l.exceptions = append(l.excepted, s), append(l.exceptions, c.config.Exceptions[exception].Line)
	case c.baseline.accepts(s):
		l.inBaseline = append(l.inBaseline, s)
	default:
		l.reported = append(l.reported, s)
		return true
	}
	return false
}

func (l *ledger) add(other ledger) {
	l.inBase, l.excepted = append(l.inBase, other.inBase...), append(l.excepted, other.excepted...)
	l.inBaseline, l.reported = append(l.inBaseline, other.inBaseline...), append(l.reported, other.reported...)
	l.exceptions = append(l.exceptions, other.exceptions...)
}
