package explain

import (
	"cmp"
	"slices"
	"sync"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// namespace is the objects of OLM v0 in one namespace.
type namespace struct {
	olmv0.Problem
	groups     []*operatorsv1.OperatorGroup
	plans      []*v1alpha1.InstallPlan
	sources    []cluster.Source
	resolution func() resolutionV0
}

func (s State) namespace(name string) *namespace {
	n := &namespace{sources: s.Sources, groups: objectsOf[*operatorsv1.OperatorGroup](s, name), plans: objectsOf[*v1alpha1.InstallPlan](s, name)}
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Namespace: name}}
	if len(n.groups) == 1 {
		group = n.groups[0]
	}
	subs := slices.DeleteFunc(objectsOf[*v1alpha1.Subscription](s, name), func(sub *v1alpha1.Subscription) bool { return sub.Spec == nil })
	csvs := slices.DeleteFunc(objectsOf[*v1alpha1.ClusterServiceVersion](s, name), (*v1alpha1.ClusterServiceVersion).IsCopied)
	global := cmp.Or(s.CatalogNamespace, s.Platform.CatalogNamespace())
	n.Problem = problem.V0(group, subs, csvs, problem.CatalogsV0(s.Sources, global), global)
	n.Variants = s.Variants
	n.resolution = sync.OnceValue(func() resolutionV0 { return resolveV0(n.Problem) })
	return n
}

// explain looks first at what keeps OLM from acting on a resolution. Its message is the one on the objects.
func (n *namespace) explain(q Question) Explanation {
	if len(n.groups) != 1 {
		cause := Cause{Kind: OperatorGroups}
		for _, group := range n.groups {
			cause.Others = append(cause.Others, group.Name)
		}
		_, message := n.failedCSV(q.Package)
		return Explanation{Question: q, Stuck: true, Goal: q.Version, Causes: []Cause{cause}, Message: message}
	}
	e := n.resolution().explain(q)
	e.Message = ""
	for _, sub := range n.Subscriptions {
		if condition, failed := cluster.ResolutionFailure(sub); failed && (e.Message == "" || sub.Spec.Package == q.Package) {
			e.Message = condition.Message
		}
	}
	n.traceBack(&e)
	if obstacle, message := n.obstacle(q.Package); obstacle.Kind != "" {
		rest := slices.DeleteFunc(e.Causes, func(c Cause) bool {
			return c.Kind == Next || c.Kind == Head || c.Kind == Behind || !e.Stuck && c.Kind != Required || c.sameAs(obstacle)
		})
		e.Stuck, e.Causes, e.Message = true, append([]Cause{obstacle}, rest...), cmp.Or(message, e.Message)
	}
	return e
}

// traceBack replaces the consequence of a stuck upgrade by its cause. Until the new CSV works the old one stays, no
// Subscription names it, and resolution fails for the whole namespace. Yet it is the operator that runs, and no orphan.
func (n *namespace) traceBack(e *Explanation) {
	var causes []Cause
	for _, c := range e.Causes {
		successor, replaced := find(n.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Spec.Replaces == c.By.Name })
		if old := n.csv(c.By.Name); c.Kind == OrphanedCSV && replaced && old != nil {
			if obstacle, message := n.obstacle(c.By.Package); obstacle.Kind != "" {
				c, e.Message = obstacle, message
			} else if old.Spec.Replaces == successor.Name {
				// Each waits for the other to go.
				loop := &cluster.LoopError{Bundles: []cluster.Bundle{cluster.BundleOf(old), cluster.BundleOf(successor)}}
				c = Loop(n.sources, loop).Culprit()
			}
		}
		if !slices.ContainsFunc(causes, c.sameAs) {
			causes = append(causes, c)
		}
	}
	e.Causes = causes
}
