package check

import (
	"context"
	"fmt"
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
