package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/outcome"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/importer/internal/shown"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
)

func diagnose(ctx context.Context, s *scene.Scene) (Diagnosis, error) {
	d := Diagnosis{API: s.API, Namespace: s.Namespace, Warnings: s.Warnings, model: s.Model(), catalogNamespace: s.CatalogNamespace}
	if s.Unplayable {
		d.Verdict, d.Grounds = CannotTell, s.Gaps
		d.addShown(s)
		return d, nil
	}
	for _, bundle := range s.NeverReady() {
		d.Warnings = append(d.Warnings, fmt.Sprintf("the simulator runs no pods: that %s does not become ready is taken from the dump", bundle.Name))
	}
	ends, doubts, err := outcome.Replay(ctx, s.State)
	d.Warnings = append(d.Warnings, doubts...)
	untried := errors.Is(err, chance.ErrPastLimit)
	if untried {
		d.Warnings = append(d.Warnings, err.Error())
	} else if err != nil {
		// One namespace that the simulator cannot settle must not cost the others their diagnosis.
		d.Verdict, d.Grounds = CannotTell, append(s.Gaps, "the simulator does not come to rest: "+err.Error())
		d.addProblems(s.Diagnose(s.Namespace))
		d.addShown(s)
		d.allowFor(s.Unknown)
		return d, ctx.Err()
	}
	if len(ends) > 1 {
		d.Warnings = append(d.Warnings, alternatives(ends))
	}
	state := s.State
	if hasStatus(s) {
		d.Verdict, d.Grounds = judge(s, ends)
		if untried && d.Verdict == Different {
			d.Verdict = CannotTell
		}
	} else {
		d.Verdict, state = CannotTell, ends[0]
		d.Grounds = append(s.Gaps, "the objects have no status to compare with; what follows is what the simulator makes of them")
	}
	d.addProblems(state.Diagnose(s.Namespace))
	d.addShown(s)
	d.allowFor(s.Unknown)
	return d, d.addRepairs(ctx, s, state)
}

// allowFor says what the diagnosis cannot know for want of some catalogs' content.
func (d *Diagnosis) allowFor(unknown []scene.Catalog) {
	var names []string
	for _, c := range unknown {
		names = append(names, c.Name)
		const format = "catalog %q %s and was not supplied, so its content is not known. No repair here reads it. To try %s, supply it:\n%s"
		if !c.InService() {
			d.Warnings = append(d.Warnings, fmt.Sprintf(format, c.Name, "is out of service", "bringing it back", c.HowToGet()))
		} else if len(d.Problems) > 0 {
			d.Warnings = append(d.Warnings, fmt.Sprintf(format, c.Name, "is selected by no extension", "selecting it", c.HowToGet()))
		}
	}
	for _, problem := range d.Problems {
		for i, cause := range problem.Causes {
			if cause.Kind == explain.NoPackage && cause.Bundle.Catalog == "" {
				problem.Causes[i].Others = names
			}
		}
	}
}

// addProblems leaves out a bystander whose culprit follows from another package's problem.
func (d *Diagnosis) addProblems(explanations []explain.Explanation) {
	for _, e := range explanations {
		follows := func(other explain.Explanation) bool {
			return !isBystander(other) && slices.ContainsFunc(other.Causes, func(c explain.Cause) bool { return c.String() == e.Culprit().String() })
		}
		if !isBystander(e) || !slices.ContainsFunc(explanations, follows) {
			d.Problems = append(d.Problems, Problem{Explanation: e})
		}
	}
}

func isBystander(e explain.Explanation) bool {
	return slices.ContainsFunc(e.Causes, func(c explain.Cause) bool { return c.Kind == explain.Bystander })
}

// hasStatus is false for manifests, such as those in a GitOps repository.
func hasStatus(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Objects, func(obj object.Object) bool {
		sub, isSubscription := obj.(*v1alpha1.Subscription)
		return object.KindOf(obj) == s.API.RequestKind() && (len(cluster.ConditionsOf(obj)) > 0 || isSubscription && sub.Status.State != "")
	})
}

// judge compares the dump with the nearest of the states in which the simulator can come to rest.
func judge(s *scene.Scene, ends []explain.State) (Verdict, []string) {
	if len(s.Gaps) > 0 {
		return CannotTell, s.Gaps
	}
	var nearest []outcome.Difference
	for i, end := range ends {
		if differences := outcome.Of(s.Objects).Differences(outcome.Of(end.Objects)); i == 0 || len(differences) < len(nearest) {
			nearest = differences
		}
	}
	if len(nearest) == 0 {
		return Reproduced, nil
	}
	var grounds []string
	for _, difference := range nearest {
		grounds = append(grounds, fmt.Sprintf("%s\n  in the dump:      %s\n  in the simulator: %s", difference.Subject, difference.Here, difference.There))
	}
	if at := slices.IndexFunc(s.Objects, isUnderWay); at >= 0 {
		return CannotTell, append(grounds, fmt.Sprintf("OLM was still at work on %s; take another dump in a few minutes", object.RefTo(s.Objects[at])))
	}
	if slices.ContainsFunc(shown.Problems(s.Objects), func(e explain.Explanation) bool { return beyondTheDump(s, e.Culprit()) != nil }) {
		return CannotTell, []string{"the simulator lacks what made the install fail"}
	}
	return Different, append(grounds, "check that the catalogs are those that the cluster was serving, and which release of OLM it runs")
}

func isUnderWay(obj object.Object) bool {
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		return slices.Contains([]v1alpha1.ClusterServiceVersionPhase{
			v1alpha1.CSVPhaseNone, v1alpha1.CSVPhaseInstallReady, v1alpha1.CSVPhaseInstalling, v1alpha1.CSVPhaseDeleting,
		}, obj.Status.Phase)
	case *v1alpha1.InstallPlan:
		return obj.Status.Phase == v1alpha1.InstallPlanPhaseInstalling || obj.Status.Phase == v1alpha1.InstallPlanPhaseNone
	}
	unpacking, _ := cluster.ConditionsOf(obj).Find(string(v1alpha1.SubscriptionBundleUnpacking))
	return unpacking.Status == "True"
}

func alternatives(ends []explain.State) string {
	first := outcome.Of(ends[0].Objects).Differences(outcome.Of(ends[1].Objects))[0]
	return fmt.Sprintf("%d outcomes are legal, and chance picks among them; for example, %s\n  in one:     %s\n  in another: %s", len(ends), first.Subject, first.Here, first.There)
}
