package outcome

import (
	"cmp"
	"context"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
)

// resolves is false without exactly one OperatorGroup. What OLM last said of resolution then means nothing.
func resolves(objects []object.Object) bool {
	return len(object.Those[*operatorsv1.OperatorGroup](objects)) == 1
}

// Unjudged returns the objects without OLM's judgement of resolution, so that the simulator has to come to its own.
func Unjudged(objects []object.Object) []object.Object {
	objects = slices.Clone(objects)
	for i, obj := range objects {
		switch obj := object.ShallowCopy(obj).(type) {
		case *v1alpha1.Subscription:
			obj.Status.Conditions = slices.DeleteFunc(slices.Clone(obj.Status.Conditions), func(c v1alpha1.SubscriptionCondition) bool {
				return c.Type == v1alpha1.SubscriptionResolutionFailed || c.Type == v1alpha1.SubscriptionCatalogSourcesUnhealthy
			})
			objects[i] = obj
		case *ocv1.ClusterExtension:
			obj.Status.Conditions = nil
			objects[i] = obj
		}
	}
	return objects
}

// Replay lets the simulator carry on from a state, and returns each distinct state in which it can come to rest.
// With an upgrade loop it returns that error, and the state in which the loop was noticed. With chance.ErrPastLimit it
// returns the states that it found. The warnings are the simulator's.
func Replay(ctx context.Context, found explain.State) (ends []explain.State, warnings []string, err error) {
	found.Objects = Unjudged(found.Objects)
	err = whatif.State(found).Explore(ctx, func(session *whatif.Session) error {
		_, unsettled := session.Settle(ctx)
		end, err := session.State(ctx)
		warnings = append(warnings, session.Warnings...)
		if unsettled != nil {
			ends = nil
		}
		if !slices.ContainsFunc(ends, func(known explain.State) bool { return len(Of(known.Objects).Differences(Of(end.Objects))) == 0 }) {
			ends = append(ends, explain.State(end))
		}
		return cmp.Or(err, unsettled)
	})
	return ends, slices.Compact(slices.Sorted(slices.Values(warnings))), err
}
