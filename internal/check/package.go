package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/usertext"
)

// part is what a check has to say of one package, or of what belongs to none.
type part struct {
	pkg string
	ledger
	causes    []report.Cause
	unchecked []string
	// ranOn has the platforms on which something was run.
	ranOn              []platform.Platform
	installs, upgrades survey.Tally
	scenarios          int
	switched           []survey.Switch
	// surveyed has the findings to write scenarios for, if that was asked.
	surveyed []*survey.Finding
}

func (p *part) leaveOut(line string) {
	if !slices.Contains(p.unchecked, line) {
		p.unchecked = append(p.unchecked, line)
	}
}

// packageCheck gathers the findings of a part.
type packageCheck struct {
	*checker
	*part
	findings []finding
}

// pair is a package's catalog for one platform, and the one to hold it against.
type pair struct {
	// now is nil where the change takes the package away, and base where it brings it.
	now, base *repository.World
	// like is the base, or for a new platform the base of the one before. What is wrong there is no news.
	like *repository.World
}

// world is the one that exists.
func (p pair) world() *repository.World {
	if p.now != nil {
		return p.now
	}
	return p.base
}

func (c *checker) checkPackage(ctx context.Context, name string) (*part, error) {
	now, err := c.repo.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	base := &repository.Package{}
	if c.repo.Base() != nil {
		if base, err = c.repo.Base().Load(ctx, name); err != nil {
			return nil, err
		}
	}
	p := &packageCheck{checker: c, part: &part{pkg: name}}
	for _, note := range now.Notes {
		p.leaveOut(about(name, note))
	}
	p.addFaults(invalid, now.Faults, base.Faults)
	p.addFaults(doubtful, now.Warnings, base.Warnings)
	pairs := slices.DeleteFunc(pairsOf(now, base), pair.isUnchanged)
	if err := p.survey(ctx, pairs); err != nil {
		return nil, err
	}
	for _, each := range pairs {
		p.ranOn = append(p.ranOn, each.world().Platform)
		p.compare(each)
	}
	return p.finish(), nil
}

// admit adds a finding of one sighting, unless that is accepted. One bundle in several channels gives one finding.
func (p *packageCheck) admit(f finding, isOld bool) bool {
	if !p.admits(&p.ledger, f.sighting, isOld) {
		return false
	}
	if !slices.ContainsFunc(p.findings, func(other finding) bool { return f.hasCauseOf(other) && f.isBeside(other) && f.place == other.place }) {
		p.findings = append(p.findings, f)
	}
	return true
}

// checkFiles has the faults that belong to no package.
func (c *checker) checkFiles() *part {
	var old []repository.Fault
	if base := c.repo.Base(); base != nil {
		old = base.Faults()
	}
	p := &packageCheck{checker: c, part: new(part)}
	p.addFaults(invalid, c.repo.Faults(), old)
	return p.finish()
}

func (p *packageCheck) finish() *part {
	var hidden []string
	for _, s := range slices.Concat(p.inBase, p.excepted, p.inBaseline) {
		if s.Kind == invalid && !slices.Contains(hidden, s.Fault) {
			hidden = append(hidden, s.Fault)
		}
	}
	if len(hidden) > 0 {
		p.leaveOut(about(p.pkg, fmt.Sprintf("what lies behind %s, which the base has too or which was accepted: %s",
			english.Count(len(hidden), "fault"), usertext.Lines(hidden[0])[0])))
	}
	p.causes = p.merge(p.findings)
	return p.part
}

func about(pkg, text string) string {
	if pkg == "" {
		return text
	}
	return pkg + ": " + text
}

func pairsOf(now, base *repository.Package) []pair {
	var pairs []pair
	for _, w := range now.Worlds {
		each := pair{now: w, base: base.Counterpart(w)}
		for older := w; older != nil && each.like == nil; older = older.Before {
			each.like = base.Counterpart(older)
		}
		pairs = append(pairs, each)
	}
	for _, w := range base.Worlds {
		remains := func(p pair) bool {
			return p.base == w || p.now != nil && p.now.Platform == w.Platform && p.now.Name == w.Name
		}
		// A catalog that cannot be read is a fault, and not gone.
		isUnread := func(f repository.Fault) bool {
			return len(f.Platforms) == 0 || slices.Contains(f.Platforms, w.Platform)
		}
		if w.Edition == repository.Written && !slices.ContainsFunc(pairs, remains) && !slices.ContainsFunc(newFaults(now, base), isUnread) {
			pairs = append(pairs, pair{base: w, like: w})
		}
	}
	return pairs
}

func newFaults(now, base *repository.Package) []repository.Fault {
	return slices.DeleteFunc(slices.Clone(now.Faults), func(f repository.Fault) bool { return isAmong(f, base.Faults) })
}

// isUnchanged says that nothing which the change did can reach the pair.
func (p pair) isUnchanged() bool {
	return p.now != nil && p.base != nil && sameWorld(p.now, p.base) && sameWorld(p.now.Before, p.base.Before)
}

func sameWorld(a, b *repository.World) bool {
	if a == nil || b == nil {
		return a == b
	}
	same := func(x, y *catalogs.Catalog) bool { return slices.Equal(x.Packages(), y.Packages()) }
	return a.Platform == b.Platform && same(a.Catalog, b.Catalog) && same(a.Released, b.Released)
}

// incidental matches the parts of a fault's text that change while the fault stays.
var incidental = regexp.MustCompile(`[^\s"]+\.(json|ya?ml):\d+|line \d+|; (did you mean|known:) .*`)

func gistOf(f repository.Fault) string { return incidental.ReplaceAllString(f.Err.Error(), "") }

func isAmong(f repository.Fault, old []repository.Fault) bool {
	return slices.ContainsFunc(old, func(other repository.Fault) bool { return other.File == f.File && gistOf(other) == gistOf(f) })
}

// addFaults adds what was wrong in reading the files.
func (p *packageCheck) addFaults(kind string, faults, old []repository.Fault) {
	for _, fault := range faults {
		platforms := fault.Platforms
		if len(platforms) == 0 {
			platforms = []platform.Platform{{}}
		}
		lines := usertext.Lines(fault.Err.Error())
		for _, on := range platforms {
			s := sighting{identity: identity{Kind: kind, Package: p.pkg, Fault: gistOf(fault)}, platform: on, cause: gistOf(fault)}
			p.admit(finding{sighting: s, headline: lines[0], why: lines[1:], place: fault.Place}, isAmong(fault, old))
		}
	}
}

// compare holds a package against the base, or with none against its tags.
func (p *packageCheck) compare(each pair) {
	if each.now == nil || each.now.Catalog.Package(p.pkg) == nil {
		return
	}
	var before *catalogs.Package
	if each.like != nil {
		before = each.like.Catalog.Package(p.pkg)
	} else if each.now.Previous != nil {
		before = each.now.Previous.Package(p.pkg)
	}
	found := compare(each.now, each.now.Catalog.Package(p.pkg), before, p.switches)
	var old []finding
	if len(found) > 0 && each.like != nil && before != nil {
		old = compare(each.like, before, nil, nil)
	}
	for _, f := range found {
		if f.Kind == bundleChanged && !each.released(p.pkg, f.Bundle) {
			continue
		}
		f.platform, f.world, f.edition = each.now.Platform, each.now.Name, each.now.Edition
		p.admit(f, slices.ContainsFunc(old, func(other finding) bool { return other.identity == f.identity }))
	}
}

// released is false of a bundle that is still being worked on: one that no tag has, where tags mark the releases.
func (p pair) released(pkg, bundle string) bool {
	if p.now.Previous == nil || p.now.Previous.Package(pkg) == nil {
		return true
	}
	return p.now.Previous.Package(pkg).Bundle(bundle) != nil
}
