package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/usertext"
)

// describe turns a survey's cause into a finding at a line of the repository.
func (p *packageCheck) describe(s surveyed, cause survey.Cause) finding {
	w, first := s.world(), cause[0]
	f := finding{
		sighting: s.sighting(p.pkg, first), world: w.Name, edition: w.Edition, older: first.FromPlatform,
		headline: cause.Headline(), where: slices.Concat(cause.Where(), cause.Chance()), why: cause.Why(),
		place: placeOf(w, first), graphs: first.Graphs(), excuse: p.excuse(s, cause),
	}
	for _, each := range cause {
		if each.Bundle != "" && !slices.Contains(f.bundles, each.Bundle) {
			f.bundles = append(f.bundles, each.Bundle)
		}
	}
	for _, bundle := range first.Path() {
		f.path = append(f.path, bundle.Name)
	}
	if first.Kind == survey.Invalid {
		f.headline, f.why = faultsOf(cause)
	}
	if tag := w.Tag(first.Culprit.Bundle); tag != "" && first.Kind.IsDeep() {
		f.why = append(slices.Clip(f.why), fmt.Sprintf("That release is in tag %s. The line is today's, which may be mended already.", tag))
	}
	if first.Kind == survey.Stranded || first.Kind == survey.Dropped {
		f.place = cmp.Or(w.Exclusion(first.Channel, cause[len(cause)-1].Bundle), f.place)
	}
	if f.offer(w, cause); f.fix == "" && len(f.advice) == 0 {
		f.advice = adviceFor(first)
	}
	return f
}

// faultsOf words an invalid package. The place is the finding's, so it is left out.
func faultsOf(cause survey.Cause) (headline string, why []string) {
	for _, f := range cause {
		err := f.Culprit.Err
		if placed, ok := errors.AsType[*usertext.Error](err); ok {
			err = placed.Err
		}
		why = append(why, err.Error())
	}
	return cause.Headline(), why
}

// offer writes the edits that were tried as a diff, and points at the first. Where an edge is not written down in any
// file, it says what the edge has to be.
func (f *finding) offer(w *repository.World, cause survey.Cause) {
	var diffs, clauses []string
	var failed error
	for i, wanted := range cause.Fix() {
		edit, err := w.Edit(wanted.Channel, wanted.New)
		if clauses = append(clauses, wanted.String()); err != nil {
			failed = err
			continue
		}
		if i == 0 {
			f.place = edit.Place
		}
		if !slices.Contains(diffs, edit.Diff) {
			diffs = append(diffs, edit.Diff)
		}
	}
	if failed != nil {
		f.advice = []string{fmt.Sprintf("This worked in the simulator: %s.", strings.Join(clauses, "; ")), fmt.Sprintf("There is no diff for it, since %v.", failed)}
		return
	}
	f.fix = strings.Join(diffs, "")
}

// requirementTypes are the properties by which a bundle needs another.
var requirementTypes = []string{"olm.package.required", "olm.gvk.required", "olm.constraint"}

func placeOf(w *repository.World, f *survey.Finding) repository.Place {
	at := f.Culprit
	if at.Err != nil {
		return w.Fault(at.Err)
	}
	pkg := w.Catalog.Package(f.Package)
	if pkg == nil {
		return w.DefaultChannel()
	}
	if at.Package != f.Package {
		// A dependency is at fault, so this package's line is the one that asks for it.
		at = survey.Culprit{Channel: f.Channel, Bundle: f.Bundle}
		if head := headOf(pkg, f.Channel); head != nil {
			at.Bundle = head.Name
		}
	}
	bundle := pkg.Bundle(at.Bundle)
	isOfEdges := at.Field != "" || f.Kind == survey.Dropped || f.Cause == string(explain.NoEdge) || f.Cause == string(explain.SkippedEdge)
	switch {
	case at.Kind != "":
		return w.Manifest(at.Bundle, at.Kind, at.Name, usertext.List(at.Field, ".")...)
	case bundle == nil && pkg.Channel(at.Channel) == nil:
		return w.DefaultChannel()
	case bundle == nil:
		return w.Channel(at.Channel)
	case !isOfEdges && requirementOf(bundle, "") != "" && (!f.Kind.IsDeep() || f.Culprit.Package != f.Package):
		return w.Property(at.Bundle, requirementOf(bundle, ""))
	case f.Kind.IsDeep():
		return w.Bundle(at.Bundle)
	}
	return w.Entry(at.Channel, at.Bundle, at.Field)
}

// requirementOf is the type of a bundle's first requirement that has a text in it.
func requirementOf(bundle *catalogs.Bundle, text string) string {
	for _, property := range bundle.Properties {
		if slices.Contains(requirementTypes, property.Type) && strings.Contains(string(property.Value), text) {
			return property.Type
		}
	}
	return ""
}

// excuse says why a cause is not to fail the check, if there is a reason.
func (p *packageCheck) excuse(s surveyed, cause survey.Cause) string {
	if s.now == nil && p.retires(s.base.Platform) {
		return "the change takes " + s.base.Platform.Title() + " out of the whole repository"
	}
	isBehind := func(f *survey.Finding) bool {
		if !f.FromPlatform.Named() {
			return false
		}
		head := headOf(s.now.Before.Catalog.Package(p.pkg), f.Channel)
		return head != nil && head.Name != f.Bundle && (f.Kind == survey.Stranded || f.Kind == survey.Dropped || f.Kind == survey.Uninstallable)
	}
	if all(cause, isBehind) {
		return "a cluster that takes the operator's upgrades before its own is not affected"
	}
	if s.like != nil && all(cause, s.inherits) {
		return "the release before it has the same fault"
	}
	return ""
}

// inherits is true of a new release that fails just as the old head of its channel did. A new channel is
// held against the old default one.
func (s surveyed) inherits(f *survey.Finding) bool {
	origin := s.like
	if f.FromPlatform.Named() && origin.Before != nil {
		origin = origin.Before
	}
	before := origin.Catalog.Package(f.Package)
	if before == nil || !slices.Contains([]survey.Kind{survey.InstallFails, survey.Uninstallable, survey.AmbiguousProvider, survey.Dropped}, f.Kind) {
		return false
	}
	channel := f.Channel
	if before.Channel(channel) == nil {
		channel = before.DefaultChannel
	} else if f.Bundle == "" || before.Bundle(f.Bundle) != nil {
		return false
	}
	head := headOf(before, channel)
	return head != nil && slices.ContainsFunc(s.old.Findings, func(old *survey.Finding) bool {
		return old.Kind == f.Kind && old.OLM == f.OLM && old.Cause == f.Cause && old.Channel == channel && (old.Bundle == head.Name || old.Bundle == "")
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// adviceFor says how such a finding is usually mended. Unlike a diff, this was not tried.
func adviceFor(f *survey.Finding) []string {
	at := f.Culprit
	switch {
	case f.Kind == survey.Dropped && f.FromPlatform.Named():
		return []string{"Offer it on the later platform too, or have the bundle hold the cluster back with olm.maxOpenShiftVersion."}
	case f.Kind == survey.Dropped:
		return []string{"Keep it in the catalog, and mark it as deprecated. If its users have left, add an exception to olmspec.yaml."}
	case f.Kind == survey.AmbiguousProvider:
		return []string{"Require the package that is meant too."}
	case f.Kind != survey.UpgradeFails:
		return nil
	case at.Field == "spec.installModes":
		return []string{"Go on supporting the install modes of the earlier releases."}
	case strings.Contains(strings.Join(f.Why, ""), "storedVersions") || strings.Contains(strings.Join(f.Why, ""), "stored version"):
		return []string{`Keep the stored version in the CRD, if need be with "served: false", until a release has migrated its objects and the CRD's status.`}
	case strings.HasSuffix(at.Field, ".selector"):
		return []string{"Keep the selector, or give the Deployment a new name."}
	}
	return nil
}
