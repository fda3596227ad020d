// Package compare reads a settled cluster as a list of facts, in a form that is the same on every back end where
// OLM did the same. docs/fidelity.md lists what is left out.
package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// Fact is one thing that is true of a cluster.
type Fact struct {
	Claim string
	// Message is OLM's wording that goes with the claim.
	Message string
	// condition is the status condition that the fact is about, if any.
	condition cluster.Condition
}

// Observe lists the facts about OLM's objects in the scenario's namespaces, or on v1 about ClusterCatalogs,
// extensions and what they installed.
func Observe(ctx context.Context, c cluster.Cluster, api cluster.API, namespaces []string) ([]Fact, error) {
	kinds, places := slices.DeleteFunc(slices.Clone(object.KnownKinds()), func(kind object.Kind) bool { return !api.Serves(kind) }), []string{""}
	if api == cluster.V0 {
		kinds, places = []object.Kind{object.Subscription, object.InstallPlan, object.ClusterServiceVersion}, namespaces
	}
	var objects []object.Object
	for _, kind := range kinds {
		for _, namespace := range places {
			listed, err := c.List(ctx, kind, namespace)
			if err != nil {
				return nil, err
			}
			objects = append(objects, listed...)
		}
	}
	facts := []Fact{}
	mask := newMask(c.Site(), namespaces)
	for _, obj := range objects {
		place := ""
		if len(places) > 1 {
			place = "in " + obj.GetNamespace() + ": "
		}
		for _, fact := range factsOf(obj, objects) {
			fact.Claim, fact.Message = mask(place+fact.Claim), mask(fact.Message)
			facts = append(facts, fact)
		}
	}
	return facts, nil
}

func factsOf(obj object.Object, all []object.Object) []Fact {
	var facts []Fact
	if bundle, installed := cluster.InstalledBy(obj); installed {
		facts = append(facts, Fact{Claim: fmt.Sprintf("installed: %s (%s %s) from catalog %q", bundle.Name, bundle.Package, bundle.Version, bundle.Catalog)})
	}
	subject := object.KindOf(obj).Kind + " " + obj.GetName()
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		if obj.IsCopied() {
			return nil
		}
		status := obj.Status
		facts = append(facts, Fact{Claim: fmt.Sprintf("%s: %s/%s, replaces %q", subject, status.Phase, status.Reason, obj.Spec.Replaces), Message: status.Message})
	case *v1alpha1.InstallPlan:
		subject = "InstallPlan " + planContent(obj)
		facts = append(facts, Fact{Claim: fmt.Sprintf("%s: %s, %s, approved=%t", subject, obj.Status.Phase, obj.Spec.Approval, obj.Spec.Approved)})
	case *v1alpha1.Subscription:
		spec, status := obj.Spec, obj.Status
		facts = append(facts,
			Fact{Claim: fmt.Sprintf("%s: package %q, channel %q, catalog %q, startingCSV %q", subject, spec.Package, spec.Channel, spec.CatalogSource, spec.StartingCSV)},
			Fact{Claim: fmt.Sprintf("%s: state %q, currentCSV %q, installedCSV %q, plan %s", subject, status.State, status.CurrentCSV, status.InstalledCSV, planOf(obj, all))})
	case *ocv1.ClusterCatalog:
		facts = append(facts, Fact{Claim: fmt.Sprintf("%s: priority %d, %s, labels %v, has content %t",
			subject, obj.Spec.Priority, obj.Spec.AvailabilityMode, obj.Labels, obj.Status.ResolvedSource != nil)})
	case *ocv1.ClusterExtension:
	default:
		return renderedFacts(obj)
	}
	for _, condition := range cluster.ConditionsOf(obj) {
		if !lingers(condition) && !saysCatalogsAreHealthy(condition) {
			facts = append(facts, Fact{Claim: subject + ": " + condition.String(), Message: condition.Message, condition: condition})
		}
	}
	return facts
}

// lingers reports the conditions that real OLM removes late, or not at all, when their cause has passed.
func lingers(condition cluster.Condition) bool {
	return condition.Type == string(v1alpha1.SubscriptionInstallPlanPending) || condition.Type == string(v1alpha1.SubscriptionBundleUnpacking)
}

// saysCatalogsAreHealthy reports the condition that real OLM can fail to write, for minutes, when it loses a race
// with its own other writes to the Subscription. An unhealthy catalog is still compared.
func saysCatalogsAreHealthy(condition cluster.Condition) bool {
	return condition.Type == string(v1alpha1.SubscriptionCatalogSourcesUnhealthy) && condition.Status == "False"
}

// planContent stands in for a plan's random name.
func planContent(plan *v1alpha1.InstallPlan) string {
	return fmt.Sprint(slices.Sorted(slices.Values(plan.Spec.ClusterServiceVersionNames)))
}

func planOf(sub *v1alpha1.Subscription, all []object.Object) string {
	ref := sub.Status.InstallPlanRef
	if ref == nil {
		return "none"
	}
	for _, obj := range all {
		if plan, ok := obj.(*v1alpha1.InstallPlan); ok && plan.Name == ref.Name && plan.Namespace == sub.Namespace {
			return planContent(plan)
		}
	}
	return "gone"
}
