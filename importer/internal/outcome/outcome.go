// Package outcome sums up where OLM has come to rest, in facts that can be compared between a dump and the
// simulator, and asserted in a scenario.
package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

// Outcome has a fact for each subject, such as `ClusterServiceVersion "app.v1.0.0"`.
type Outcome map[string]fact

type fact struct {
	// value and gist are what is compared, and message is OLM's own.
	value, message string
	gist           []string
	// steps assert it, and name no namespace.
	steps []string
}

// Of reads the objects of one namespace, or the extensions.
func Of(objects []object.Object) Outcome {
	o := Outcome{}
	subs := object.Those[*v1alpha1.Subscription](objects)
	csvs := object.Those[*v1alpha1.ClusterServiceVersion](objects)
	csvs = slices.DeleteFunc(csvs, (*v1alpha1.ClusterServiceVersion).IsCopied)
	for _, csv := range csvs {
		o[object.RefTo(csv).String()] = ofCSV(csv, csvs)
	}
	for _, sub := range subs {
		o[object.RefTo(sub).String()] = ofSubscription(sub, object.Those[*v1alpha1.InstallPlan](objects), csvs)
	}
	if len(subs) > 0 && resolves(objects) {
		o["resolution"] = ofResolution(subs)
	}
	for _, ext := range object.Those[*ocv1.ClusterExtension](objects) {
		o[object.RefTo(ext).String()] = ofExtension(ext)
	}
	return o
}

func ofCSV(csv *v1alpha1.ClusterServiceVersion, all []*v1alpha1.ClusterServiceVersion) fact {
	bundle, phase, reason := cluster.BundleOf(csv), string(csv.Status.Phase), string(csv.Status.Reason)
	f := fact{value: cmp.Or(phase, "new")}
	f.assert(phrase.CSVPhase.With(bundle.Package, bundle.Version, phase, ""))
	alone := !slices.ContainsFunc(all, func(other *v1alpha1.ClusterServiceVersion) bool {
		return other != csv && cluster.BundleOf(other).Package == bundle.Package
	})
	if _, works := cluster.InstalledBy(csv); !works && reason != "" {
		f.value, f.message = phase+" ("+reason+")", csv.Status.Message
		f.steps[0] = phrase.CSVPhase.With(bundle.Package, bundle.Version, phase, reason)
	} else if works && alone {
		f.steps[0] = phrase.InstalledAt.With(bundle.Package, bundle.Version, "")
	}
	return f
}

func ofSubscription(sub *v1alpha1.Subscription, plans []*v1alpha1.InstallPlan, csvs []*v1alpha1.ClusterServiceVersion) fact {
	f := fact{value: "aims at " + cmp.Or(sub.Status.CurrentCSV, "nothing")}
	if !slices.ContainsFunc(csvs, func(csv *v1alpha1.ClusterServiceVersion) bool {
		return cluster.BundleOf(csv).Package == sub.Spec.Package
	}) {
		f.assert(phrase.NotInstalled.With(sub.Spec.Package))
	}
	for _, plan := range plans {
		if ref := sub.Status.InstallPlanRef; ref != nil && ref.Name == plan.Name && plan.Status.Phase != v1alpha1.InstallPlanPhaseComplete {
			f.value, f.message = f.value+", with a plan in phase "+string(plan.Status.Phase), cluster.PlanMessage(plan)
			f.assert(phrase.PlanPhase.With(sub.Name, string(plan.Status.Phase)))
		}
	}
	if unpacking, _ := cluster.ConditionsOf(sub).Find(string(v1alpha1.SubscriptionBundleUnpackFailed)); unpacking.Status == "True" {
		f.value, f.message = f.value+", and a bundle did not unpack", unpacking.Message
		f.assert(phrase.Condition.With("subscription", sub.Name, unpacking.Type, unpacking.Status, ""))
	}
	return f
}

func ofResolution(subs []*v1alpha1.Subscription) fact {
	for _, sub := range subs {
		if failure, failed := cluster.ResolutionFailure(sub); failed {
			points := gist(failure.Message)
			f := fact{value: "fails", message: failure.Message, gist: append([]string{failure.Reason}, points...)}
			if len(points) == 0 {
				f.assert(phrase.ResolutionFails.With(""))
			} else {
				f.assert(phrase.ResolutionFails.With(points[0]))
			}
			return f
		}
	}
	f := fact{value: "reports no failure"}
	// A Subscription that aims at nothing may never have been resolved.
	if !slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool { return sub.Status.CurrentCSV == "" }) {
		f.assert(phrase.ResolutionSucceeds)
	}
	return f
}

func ofExtension(ext *ocv1.ClusterExtension) fact {
	f := fact{value: "has nothing installed"}
	if bundle, installed := cluster.InstalledBy(ext); installed {
		f.value = "has " + bundle.Name
		f.assert(phrase.InstalledAt.With(bundle.Package, bundle.Version, ""))
	}
	progress, reported := cluster.ConditionsOf(ext).Find(ocv1.TypeProgressing)
	if !reported || progress.Reason == ocv1.ReasonSucceeded {
		return f
	}
	f.value, f.message = f.value+", and is "+progress.Reason, progress.Message
	f.assert(phrase.Condition.With("extension", ext.Name, progress.Type, progress.Status, progress.Reason))
	if _, unresolved := cluster.ResolutionFailure(ext); unresolved {
		f.gist = gist(progress.Message)
		for _, point := range f.gist {
			f.assert(phrase.MessageContains.With(point))
		}
	}
	return f
}

func (f *fact) assert(step string) { f.steps = append(f.steps, step) }

// Difference is a subject on which two outcomes disagree.
type Difference struct{ Subject, Here, There string }

// Differences compares the outcome, here, with another.
func (o Outcome) Differences(there Outcome) []Difference {
	subjects := slices.Concat(slices.Collect(maps.Keys(o)), slices.Collect(maps.Keys(there)))
	slices.Sort(subjects)
	var differences []Difference
	for _, subject := range slices.Compact(subjects) {
		if o[subject].value != there[subject].value || !slices.Equal(o[subject].gist, there[subject].gist) {
			differences = append(differences, Difference{subject, o[subject].String(), there[subject].String()})
		}
	}
	return differences
}

func (f fact) String() string {
	if f.message != "" {
		return fmt.Sprintf("%s: %s", f.value, f.message)
	}
	return cmp.Or(f.value, "does not exist")
}

// Assertions are the steps that hold in every one of the outcomes.
func Assertions(outcomes []Outcome) []string {
	var steps []string
	for _, subject := range slices.Sorted(maps.Keys(outcomes[0])) {
		f := outcomes[0][subject]
		if !slices.ContainsFunc(outcomes, func(other Outcome) bool { return !slices.Equal(other[subject].steps, f.steps) }) {
			steps = append(steps, f.steps...)
		}
	}
	return steps
}
