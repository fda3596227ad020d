// Package mirror answers "will this mirror do?". It filters full catalogs as an ImageSetConfiguration says, plays a
// fleet on what is left, and finds the smallest addition that mends what falls short.
package mirror

import (
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/platform"
)

// Question is a configuration, and what its mirror has to serve.
type Question struct {
	Config   *imageset.Config
	Catalogs []Catalog
	// Fleet was read against the full catalogs. It may have no cluster.
	Fleet *fleet.Fleet
	// Platform is for the starts that no cluster has: fresh installs, and those of a previous mirror.
	Platform platform.Platform
}

// Answer is what is wrong with a mirror, and how it is mended.
type Answer struct {
	Findings  []Finding
	Additions []Addition
	// Remaining are the findings of the mirror with the additions.
	Remaining []Finding
	// Mended has each mirror of the configuration, with the additions.
	Mended []imageset.Mirror
	Sizes  []Size
	// Fleet is where the clusters end on the mended mirror.
	Fleet *fleet.Resolution
	// Unchecked are the parts of which nothing is known, apart from the fleet's. No answer may call them good.
	Unchecked []error
	// Played counts the starts, by their origin.
	Played map[Origin]int
	APIs   []cluster.API
	Notes  []string
}

// Addition is a change to the configuration, with what it brings and why.
type Addition struct {
	Catalog string `json:"catalog"`
	imageset.Addition
	Change string `json:"change"`
	// Versions are those that the channel gains.
	Versions []string `json:"versions,omitempty"`
	// Without is the headline of a finding that comes back if this addition alone is left out.
	Without string `json:"without"`
}

// Size is how much is mirrored of a catalog, and how much the additions add to that.
type Size struct {
	Catalog      string `json:"catalog"`
	Packages     int    `json:"packages"`
	Bundles      int    `json:"bundles"`
	Images       int    `json:"images"`
	AddedBundles int    `json:"addedBundles"`
	AddedImages  int    `json:"addedImages"`
}

// Answer checks the mirror, and mends it if it will not do.
func (q Question) Answer(ctx context.Context) (*Answer, error) {
	c, err := newChecker(ctx, q)
	if err != nil {
		return nil, err
	}
	given := c.play(c.asMirrored(), nil)
	a := &Answer{Findings: c.findings(given), Mended: slices.Clone(q.Config.Mirrors), Played: map[Origin]int{}}
	mended := given
	if len(a.Findings) > 0 {
		m := mender{checker: c, current: c.play(c.filter(nil), given)}
		m.mend()
		// The search takes an earlier outcome for good where it can, so its result is played again in full.
		mended = c.play(c.filter(m.current.chosen), nil)
		a.Additions, a.Remaining = m.describe(), c.findings(mended)
		if m.gaveUp {
			a.Notes = append(a.Notes, gaveUpNote)
		}
	}
	for i, catalog := range q.Catalogs {
		if len(a.Findings) > 0 {
			a.Mended[catalog.Index] = mended.mirrors[i]
		}
		a.Sizes = append(a.Sizes, sizeOf(catalog.Name, given.contents[i], mended.contents[i]))
	}
	for i, m := range q.Config.Mirrors {
		if !slices.ContainsFunc(q.Catalogs, func(c Catalog) bool { return c.Index == i }) {
			a.Unchecked = append(a.Unchecked, fmt.Errorf("%s:%d: the full catalog is not supplied; give --catalog %s=PATH", q.Config.File, m.Line, m.Catalog))
		}
	}
	for _, held := range q.Fleet.Clusters {
		if err := held.LacksRequests(); err != nil {
			a.Unchecked = append(a.Unchecked, err)
		}
	}
	a.record(c, given, mended)
	a.Notes = slices.Concat(q.Config.Notes, a.Notes, c.notes(mended))
	return a, ctx.Err()
}

// Unanswered is the error of a run in which some part could not be checked, and nil if all could.
func (a *Answer) Unanswered() error {
	if len(a.Unchecked) > 0 {
		return a.Unchecked[0]
	}
	return fleet.Unanswered(a.Fleet.Fleet, a.Fleet.Answers)
}

// record counts the starts, and keeps the fleet's outcomes and the faults.
func (a *Answer) record(c *checker, given, mended *trial) {
	a.Fleet = &fleet.Resolution{Fleet: c.Fleet, Answers: map[*fleet.Namespace]fleet.Answer[fleet.Outcomes]{}}
	for _, n := range c.Fleet.Namespaces {
		a.Fleet.Answers[n] = fleet.Answer[fleet.Outcomes]{Fault: n.Fault}
	}
	for _, p := range given.plays {
		if a.Played[p.origin]++; !slices.Contains(a.APIs, p.input.API) {
			a.APIs = append(a.APIs, p.input.API)
		}
	}
	for _, p := range mended.plays {
		if p.namespace != nil {
			a.Fleet.Answers[p.namespace] = p.answer()
		}
	}
	for _, p := range slices.Concat(given.plays, mended.plays) {
		if p.fault == nil {
			continue
		}
		if p.namespace != nil {
			a.Fleet.Answers[p.namespace] = p.answer()
		} else if fault := fmt.Errorf("%s: %w", p.start, p.fault); !slices.ContainsFunc(a.Unchecked, func(known error) bool { return known.Error() == fault.Error() }) {
			a.Unchecked = append(a.Unchecked, fault)
		}
	}
}
