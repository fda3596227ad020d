package dryrun

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// WriteFeature writes a scenario for each outcome.
func (r *Report) WriteFeature(ctx context.Context, w io.Writer) error {
	var scenarios []*scenariotext.Scenario
	for _, o := range r.Outcomes {
		scenario, err := o.scenario(ctx)
		if err != nil {
			return err
		}
		scenarios = append(scenarios, scenario)
	}
	_, err := io.WriteString(w, scenariotext.Feature(r.Outcomes[0].Title(), scenarios...))
	return err
}

// scenario plays the run again on the catalogs as the scenario states them, so that what it asserts holds there.
func (o *Outcome) scenario(ctx context.Context) (*scenariotext.Scenario, error) {
	small := o.setup
	var needed []string
	for _, p := range o.Packages {
		needed = append(needed, p.Name)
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
		story.Comment("The true bundles end otherwise, because of manifests that this scenario leaves out:")
		story.Comment(o.Why()...)
	}
	again.assert(story)
	return story, nil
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
	if len(table) == 1 {
		s.Then(phrase.NothingInstalled)
	} else {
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
