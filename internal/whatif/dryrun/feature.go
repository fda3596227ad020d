package dryrun

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/whatif"
)

// WriteFeature writes a scenario for each outcome.
func WriteFeature(ctx context.Context, w io.Writer, outcomes []*Outcome) error {
	var packages []string
	var scenarios []*scenariotext.Scenario
	for _, o := range outcomes {
		scenario, err := o.scenario(ctx)
		if err != nil {
			return err
		}
		if len(outcomes) > 1 && o.setup.Namespace != "" {
			scenario.Name += ", as in namespace " + o.setup.Namespace
		}
		scenarios = append(scenarios, scenario)
		packages = append(packages, slices.DeleteFunc(o.setup.Packages(), func(name string) bool { return slices.Contains(packages, name) })...)
	}
	_, err := io.WriteString(w, scenariotext.Feature("What becomes of "+strings.Join(packages, ", "), scenarios...))
	return err
}

// scenario plays the run again on the catalogs as the scenario states them, so that what it asserts holds there.
func (o *Outcome) scenario(ctx context.Context) (*scenariotext.Scenario, error) {
	small := o.inScenarioNamespaces()
	var needed []string
	for _, alternative := range append([]*Outcome{o}, o.others...) {
		for _, p := range alternative.Packages {
			needed = append(needed, p.Name)
		}
	}
	var err error
	if small.Sources, err = scenariotext.Restate(scenariotext.Cut(small.Sources, needed...)); err != nil {
		return nil, err
	}
	patches := o.installModePatches()
	for _, patch := range patches {
		source := &small.Sources[slices.IndexFunc(small.Sources, func(s cluster.Source) bool { return s.Name == patch.catalog })]
		if source.Content, err = source.Content.WithCSVPatch(patch.pkg, patch.version, []byte(patch.text)); err != nil {
			return nil, err
		}
	}
	again, err := worstOutcome(ctx, small)
	if err != nil {
		return nil, err
	}
	story, err := again.story(patches)
	if err != nil {
		return nil, err
	}
	story.Name, story.Tags = fmt.Sprintf("It %s on OLM %s", strings.Replace(string(again.Ending), string(HeldBack), "is held back", 1), o.OLM), []string{"@olm:" + string(o.OLM)}
	if !slices.Equal(again.PackageLines(), o.PackageLines()) {
		story.Comment("The true bundles end otherwise, because of manifests or namespaces that this scenario leaves out:")
		story.Comment(o.Why()...)
	}
	if len(again.others) > 0 {
		return story, again.assertWhatIsCertain(story)
	}
	again.assert(story)
	return story, nil
}

// inScenarioNamespaces moves the setup into the namespaces that a scenario has, with every catalog global.
func (o *Outcome) inScenarioNamespaces() whatif.Setup {
	moved := whatif.Setup{API: o.OLM}
	for _, source := range o.setup.Sources {
		if source.Namespace = ""; !slices.ContainsFunc(moved.Sources, func(s cluster.Source) bool { return s.Name == source.Name }) {
			moved.Sources = append(moved.Sources, source)
		}
	}
	for _, r := range o.setup.Requests {
		r = new(*r)
		if r.CatalogNamespace == o.played.Namespace || r.CatalogNamespace == o.played.End.CatalogNamespace {
			r.CatalogNamespace = ""
		} else if r.CatalogNamespace != "" {
			r.CatalogNamespace = "out-of-sight"
		}
		r.Extension.Namespace, moved.Requests = "", append(moved.Requests, r)
	}
	for i, found := range object.Those[*operatorsv1.OperatorGroup](o.played.End.Objects) {
		group := whatif.Group()
		for _, target := range found.Status.Namespaces {
			if target == o.played.Namespace {
				target = whatif.DefaultNamespace
			}
			if target != metav1.NamespaceAll {
				group.Spec.TargetNamespaces = append(group.Spec.TargetNamespaces, target)
			}
		}
		if len(found.Status.Namespaces) == 0 {
			group.Spec.Selector = found.Spec.Selector
		}
		if problem.FailsForward(found) {
			group.Spec.UpgradeStrategy = found.Spec.UpgradeStrategy
		}
		if i > 0 {
			group.Name += fmt.Sprint("-", i)
		}
		moved.Groups = append(moved.Groups, group)
	}
	return moved
}

// assertWhatIsCertain is for an outcome of chance, since a scenario has to hold in every alternative.
func (o *Outcome) assertWhatIsCertain(s *scenariotext.Scenario) error {
	s.Name = "It depends on chance on OLM " + string(o.OLM)
	s.Comment(o.Notes...)
	certain := slices.DeleteFunc(slices.Clone(o.Packages), func(p Package) bool {
		return p.Version == "" || slices.ContainsFunc(o.others, func(other *Outcome) bool {
			return !slices.ContainsFunc(other.Packages, func(q Package) bool { return q.Name == p.Name && q.Version == p.Version })
		})
	})
	sameApprovals := !slices.ContainsFunc(o.others, func(other *Outcome) bool { return other.Approvals != o.Approvals })
	if o.Ending == Loops || !sameApprovals || len(certain) == 0 && o.Ending == Fails {
		return errors.New("the outcome depends on chance, and no scenario could be written that passes whichever way that goes")
	}
	if o.Ending != Fails {
		s.Then(phrase.ResolutionSucceeds)
	}
	for _, p := range certain {
		s.Then(phrase.InstalledAt.With(p.Name, p.Version, ""))
	}
	return nil
}

// csvPatch keeps the install modes of a bundle that failed, which a table cannot state.
type csvPatch struct{ catalog, pkg, version, text string }

func (o *Outcome) installModePatches() []csvPatch {
	var patches []csvPatch
	for _, answer := range o.Explanations {
		failed := answer.Culprit().Bundle
		for _, source := range o.setup.Having(failed.Package) {
			bundle, err := source.Content.Find(failed.Package, failed.Version)
			if err != nil || answer.Culprit().Kind != explain.InstallFailed {
				continue
			}
			if manifests, err := bundle.Manifests(); err == nil {
				modes, _ := json.Marshal(manifests.CSV.Spec.InstallModes) // They were read as JSON.
				patches = append(patches, csvPatch{source.Name, failed.Package, failed.Version, fmt.Sprintf("spec:\n  installModes: %s", modes)})
			}
		}
	}
	return slices.Compact(patches)
}

func (o *Outcome) assert(s *scenariotext.Scenario) {
	// A loop that needs approvals spans steps, and the step that asserts on a loop looks at one.
	if loop, actions := o.played.Loop, o.played.Actions; loop != nil && !actions[len(actions)-1].Approve {
		versions := make([]string, len(loop.Bundles))
		for i, bundle := range loop.Bundles {
			versions[i] = bundle.Version
		}
		s.Then(phrase.LoopsThrough.With(loop.Bundles[0].Package, strings.Join(versions, ", ")))
		return
	}
	table := [][]string{{"package", "version", "catalog"}}
	for _, p := range o.Packages {
		if p.Version != "" {
			table = append(table, []string{p.Name, p.Version, p.Catalog})
		}
	}
	switch {
	case o.Ending == Loops: // Two bundles of one package may be installed.
	case len(table) == 1:
		s.Then(phrase.NothingInstalled)
	default:
		s.Then(phrase.InstalledBundles)
		s.Table(table)
	}
	for _, p := range o.Packages {
		if len(p.Path) > 1 {
			s.Then(phrase.WentThrough.With(p.Name, strings.Join(p.Path, ", ")))
		}
	}
	for _, answer := range o.Explanations {
		if culprit := answer.Culprit(); answer.Stuck && o.Ending != Loops && slices.Contains(explain.Faults(), culprit.Kind) {
			s.Comment(culprit.String())
			s.Then(phrase.StuckBecause.With(answer.Package, string(culprit.Kind)))
		}
	}
}
