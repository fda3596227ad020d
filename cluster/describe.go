package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
)

// Transitions words a change for the trace, a line for each thing that became true. Changes that tell nothing
// about OLM's decisions give no lines.
func (c Change) Transitions() []string {
	obj := cmp.Or(c.After, c.Before)
	subject := object.RefTo(obj).Kind.Kind + " " + obj.GetName() + ": "
	before, traced := stateOf(obj)
	if !traced {
		return nil
	}
	if c.After == nil {
		return []string{subject + "deleted"}
	}
	after := before
	before, _ = stateOf(c.Before)
	var lines []string
	for _, fact := range after {
		if !slices.Contains(before, fact) {
			lines = append(lines, subject+fact)
		}
	}
	now := notableConditions(c.After)
	for _, condition := range notableConditions(c.Before) {
		if _, stays := now.Find(condition.Type); !stays {
			lines = append(lines, subject+condition.Type+" cleared")
		}
	}
	return lines
}

// stateOf lists the facts about obj that the trace follows, and says whether it follows obj at all.
func stateOf(obj object.Object) ([]string, bool) {
	var facts []string
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		facts = subscriptionState(obj)
	case *v1alpha1.InstallPlan:
		if obj.Status.Phase != "" {
			phase := fmt.Sprintf("%s [%s]", obj.Status.Phase, strings.Join(obj.Spec.ClusterServiceVersionNames, ", "))
			facts = append(facts, withMessage(phase, PlanMessage(obj)))
		}
	case *v1alpha1.ClusterServiceVersion:
		return csvState(obj), !obj.IsCopied()
	case *ocv1.ClusterExtension:
		if source := obj.Spec.Source.Catalog; source != nil {
			facts = append(facts, wants(source.PackageName, source.Version, strings.Join(source.Channels, ", ")))
		}
	case *operator2023.Operator:
		facts = append(facts, wants(obj.Spec.PackageName, obj.Spec.Version, obj.Spec.Channel))
	case *operator2023.BundleDeployment:
		facts = append(facts, "deploys "+obj.Spec.Template.Spec.Source.Image.Ref)
	case *ocv1.ClusterCatalog:
	default:
		return nil, false
	}
	if bundle, installed := InstalledBy(obj); installed {
		facts = append(facts, "installed "+bundle.Name)
	}
	for _, condition := range notableConditions(obj) {
		facts = append(facts, withMessage(condition.String(), condition.Message))
	}
	return facts, true
}

func subscriptionState(sub *v1alpha1.Subscription) []string {
	var facts []string
	if sub.Spec != nil {
		facts = append(facts, wants(sub.Spec.Package, "", sub.Spec.Channel)+" from catalog "+sub.Spec.CatalogSource)
	}
	if sub.Status.State != "" {
		facts = append(facts, fmt.Sprintf("%s (%s)", sub.Status.State, sub.Status.CurrentCSV))
	}
	return facts
}

func csvState(csv *v1alpha1.ClusterServiceVersion) []string {
	status := csv.Status
	switch {
	case status.Phase == v1alpha1.CSVPhaseSucceeded || status.Phase == v1alpha1.CSVPhaseInstalling:
		return []string{string(status.Phase)}
	case status.Phase == v1alpha1.CSVPhaseNone || status.Phase == v1alpha1.CSVPhaseInstallReady || status.Phase == v1alpha1.CSVPhaseDeleting,
		status.Reason == v1alpha1.CSVReasonRequirementsUnknown:
		return nil
	default:
		return []string{withMessage(fmt.Sprintf("%s/%s", status.Phase, status.Reason), status.Message)}
	}
}

// notableConditions leaves out those that every healthy object has, and those that repeat a plan's phase.
func notableConditions(obj object.Object) Conditions {
	if _, isPlan := obj.(*v1alpha1.InstallPlan); isPlan {
		return nil
	}
	return slices.DeleteFunc(ConditionsOf(obj), func(c Condition) bool {
		onlyWhenTrue := strings.HasSuffix(c.Type, "Deprecated") || c.Type == string(v1alpha1.SubscriptionCatalogSourcesUnhealthy)
		return (onlyWhenTrue && c.Status != "True") ||
			c.Type == string(v1alpha1.SubscriptionInstallPlanPending) || c.Type == string(v1alpha1.SubscriptionBundleUnpacking)
	})
}

func wants(pkg, version, channel string) string {
	text := "wants " + pkg
	if version != "" {
		text += " " + version
	}
	if channel != "" {
		text += " on channel " + channel
	}
	return text
}

func withMessage(fact, message string) string {
	if message == "" {
		return fact
	}
	return fact + ": " + message
}
