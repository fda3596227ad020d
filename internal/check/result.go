package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
)

// total adds up the parts.
type total struct {
	part
	packages []string
}

func totalOf(parts []*part) *total {
	t := new(total)
	for _, p := range parts {
		if len(p.ranOn) > 0 || p.pkg != "" && len(p.causes) > 0 {
			t.packages = append(t.packages, p.pkg)
		}
		t.add(p.ledger)
		t.causes, t.unchecked, t.ranOn = append(t.causes, p.causes...), append(t.unchecked, p.unchecked...), append(t.ranOn, p.ranOn...)
		t.switched, t.surveyed = append(t.switched, p.switched...), append(t.surveyed, p.surveyed...)
		addTally(&t.installs, p.installs)
		addTally(&t.upgrades, p.upgrades)
		t.scenarios += p.scenarios
	}
	t.ranOn = slices.Compact(slices.SortedFunc(slices.Values(t.ranOn), platform.Compare))
	return t
}

func addTally(sum *survey.Tally, more survey.Tally) {
	sum.Total, sum.NoManifests, sum.NotReached = sum.Total+more.Total, sum.NoManifests+more.NoManifests, sum.NotReached+more.NotReached
}

func (c *checker) result(parts []*part) *Result {
	t := totalOf(parts)
	slices.SortStableFunc(t.causes, func(a, b report.Cause) int { return cmp.Compare(a.Severity(), b.Severity()) })
	r := &Result{APIs: c.apis, Notes: c.unused(t)}
	r.Causes, r.Summary, r.Unchecked = t.causes, c.summary(t), append(c.unchecked(t), t.unchecked...)
	if base := c.repo.Base(); base != nil {
		r.BaseCommit = base.Commit()
	}
	for _, on := range t.ranOn {
		r.Platforms = append(r.Platforms, on.String())
	}
	r.Clean = slices.DeleteFunc(slices.Clone(t.packages), func(pkg string) bool {
		return slices.ContainsFunc(t.causes, func(cause report.Cause) bool { return cause.Package == pkg && cause.Severity() == report.SeverityError })
	})
	return r
}

// unchecked has the lines that are about no one package.
func (c *checker) unchecked(t *total) []string {
	var lines []string
	if len(c.knownPackages()) == 0 {
		lines = append(lines, c.emptiness()+"; --list says what was passed over")
	}
	remedy := "; --pull fetches them"
	if c.Pull {
		remedy = ""
	}
	for i, tally := range []survey.Tally{t.upgrades, t.installs} {
		noun := []string{"upgrades", "installs"}[i]
		if tally.NoManifests > 0 {
			lines = append(lines, fmt.Sprintf("%d of %d %s had no manifests%s", tally.NoManifests, tally.Total, noun, remedy))
		}
		if tally.NotReached > 0 {
			lines = append(lines, fmt.Sprintf("%d of %d %s could not be tried, since an earlier step fails", tally.NotReached, tally.Total, noun))
		}
	}
	if lacking := slices.DeleteFunc(slices.Clone(t.ranOn), platform.Platform.HasOLMv1); len(lacking) > 0 && !slices.Contains(c.apis, cluster.V0) {
		lines = append(lines, spanOf(lacking)+", where there is no OLM v1; check v0 too")
	}
	for _, same := range grouping.By(c.repo.ChangesPassedOver(), func(p repository.PassedOver) string { return p.Reason }) {
		var paths []string
		for _, p := range same {
			paths = append(paths, p.Path)
		}
		lines = append(lines, "the change to "+english.And(paths)+": "+same[0].Reason)
	}
	if c.repo.Base() != nil && slices.ContainsFunc(c.repo.ChangedFiles(), c.isConfig) {
		lines = append(lines, "what the change to "+filepath.Base(c.config.File)+" brings to light, since the base is judged by it too; a check with no --base does that")
	}
	return lines
}

func (c *checker) isConfig(file string) bool {
	return c.config.File != "" && filepath.Base(file) == filepath.Base(c.config.File)
}

// summary is such as "1 error and 2 warnings since 3f9c2ab, besides 4 in the baseline; 31 installs and ...".
func (c *checker) summary(t *total) string {
	counts := map[report.Severity]int{}
	for _, cause := range t.causes {
		counts[cause.Severity()]++
	}
	var found []string
	for _, severity := range slices.Sorted(maps.Keys(counts)) {
		found = append(found, english.Count(counts[severity], string(severity)))
	}
	summary := cmp.Or(english.And(found), "no findings")
	if c.Base != "" {
		summary += " since " + c.Base
	}
	var besides []string
	for i, sightings := range [][]sighting{t.inBase, t.excepted, t.inBaseline} {
		if count := countCauses(sightings); count > 0 {
			besides = append(besides, fmt.Sprintf("%d %s", count, []string{"that the base has too", "under an exception", "in the baseline"}[i]))
		}
	}
	if len(besides) > 0 {
		summary += ", besides " + english.And(besides)
	}
	switch {
	case len(t.ranOn) > 0:
		summary += fmt.Sprintf("; %s and %s of %s, on %s", english.Count(t.installs.Total, "install"), english.Count(t.upgrades.Total, "upgrade"), packagesOf(t), spanOf(t.ranOn))
		if c.Base != "" {
			summary += "; paths that the change does not alter were only resolved"
		}
	case c.repo.Base() != nil && len(t.causes) == 0:
		summary += "; the change reaches no catalog"
		if len(t.unchecked)+len(c.repo.ChangesPassedOver()) > 0 {
			summary += " that was checked"
		}
	}
	if t.scenarios > 0 {
		summary += "; " + english.Count(t.scenarios, "scenario")
	}
	return summary
}

func packagesOf(t *total) string {
	if len(t.packages) <= 3 {
		return english.And(t.packages)
	}
	return english.Count(len(t.packages), "package")
}

func countCauses(sightings []sighting) int {
	causes := map[[3]string]bool{}
	for _, s := range sightings {
		causes[[3]string{s.Package, s.Kind, s.cause}] = true
	}
	return len(causes)
}

// sawAll says that a finding which this check did not make is gone.
func (c *checker) sawAll() bool {
	return c.repo.Base() == nil && len(c.Packages)+len(c.Platforms)+len(c.OLM) == 0
}

// unused has a note for each switch, exception and entry of a baseline that did nothing.
func (c *checker) unused(t *total) []string {
	if !c.sawAll() {
		return nil
	}
	var notes []string
	for _, declared := range c.config.Switches {
		if !slices.Contains(t.switched, declared.Switch) {
			notes = append(notes, render.Place(c.config.File, declared.Line)+": no package has both channels of this switch")
		}
	}
	for _, exception := range c.config.Exceptions {
		if !slices.Contains(t.exceptions, exception.Line) {
			notes = append(notes, render.Place(c.config.File, exception.Line)+": this exception accepted nothing; one for a comparison does so only with --base")
		}
	}
	stale := maps.Clone(c.baseline)
	for _, s := range slices.Concat(t.excepted, t.inBaseline) {
		delete(stale, s.identity)
		s.Fault = ""
		delete(stale, s.identity)
	}
	var ids []string
	for id, entries := range stale {
		if !entries[0].Previous {
			ids = append(ids, "no longer found, so it can be removed from the baseline: "+id.String())
		}
	}
	slices.Sort(ids)
	return append(notes, ids...)
}

// store writes the scenarios and the baseline that were asked for.
func (c *checker) store(ctx context.Context, parts []*part, r *Result) error {
	t := totalOf(parts)
	if len(t.surveyed) > 0 {
		notes, err := survey.WriteFeatures(ctx, c.Features, t.surveyed, func(int, int) {})
		if r.Notes = append(r.Notes, notes...); err != nil {
			return err
		}
	}
	if c.WriteBaseline == "" {
		return nil
	}
	covered := func(id identity) bool {
		return c.repo.Base() == nil && len(c.Platforms) == 0 && slices.Contains(t.packages, id.Package) && (id.OLM == "" || slices.Contains(c.apis, id.OLM))
	}
	if err := writeBaseline(c.WriteBaseline, slices.Concat(t.reported, t.inBase, t.inBaseline), c.Base != "", covered); err != nil {
		return err
	}
	t.inBaseline, t.causes = append(t.inBaseline, t.reported...), nil
	r.Causes, r.Clean, r.Summary = nil, t.packages, c.summary(t)
	return nil
}
