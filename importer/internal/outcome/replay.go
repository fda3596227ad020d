package outcome

import (
	"context"
	"errors"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
)

// mostAlternatives bounds the ways in which chance is played through.
const mostAlternatives = 64

// ErrTooManyAlternatives comes with the states that were found within the limit.
var ErrTooManyAlternatives = errors.New("the outcome depends on chance in more ways than the limit of 64, so not all were tried")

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
// With an upgrade loop it returns that error, and the state in which the loop was noticed.
func Replay(ctx context.Context, found explain.State) ([]explain.State, error) {
	found.Objects = Unjudged(found.Objects)
	var ends []explain.State
	scripts := []chance.Script{nil}
	for i := 0; i < min(len(scripts), mostAlternatives); i++ {
		chooser := chance.Replay(scripts[i])
		c, err := found.Load(ctx, chooser)
		if err != nil {
			return nil, err
		}
		_, unsettled := c.Settle(ctx)
		if _, loops := errors.AsType[*cluster.LoopError](unsettled); unsettled != nil && !loops {
			return nil, unsettled
		}
		end, err := found.Read(ctx, c, nil)
		if err != nil {
			return nil, err
		} else if unsettled != nil {
			return []explain.State{end}, unsettled
		}
		if !slices.ContainsFunc(ends, func(known explain.State) bool { return len(Of(known.Objects).Differences(Of(end.Objects))) == 0 }) {
			ends = append(ends, end)
		}
		scripts = append(scripts, chooser.Untried()...)
	}
	if len(scripts) > mostAlternatives {
		return ends, ErrTooManyAlternatives
	}
	return ends, nil
}
