package simulator

import (
	"cmp"
	"context"
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

// maxIdleRounds bounds the rounds of all controllers in a row that bring no bundle further than it has been in this
// step. An upgrade takes about ten, and a step may have any number of upgrades.
const maxIdleRounds = 500

// milestone is a phase of a CSV.
type milestone struct {
	namespace, name string
	phase           v1alpha1.ClusterServiceVersionPhase
}

func (s *simulation) Settle(ctx context.Context) ([]cluster.Change, error) {
	var changes []cluster.Change
	s.history.BeginStep()
	s.world.Chooser.BeginStep()
	reached := sets.Set[milestone]{}
	progress := func() int { return len(s.history.Installs) + len(reached) }
	for idle := 0; idle < maxIdleRounds; idle++ {
		before := progress()
		moved, err := s.round()
		var loop *cluster.LoopError
		for _, change := range s.world.Store.Drain() {
			if platform.IsStandIn(cmp.Or(change.After, change.Before)) {
				continue
			}
			changes = append(changes, change)
			if closed := s.history.Record(change); loop == nil {
				loop = closed
			}
			if csv, ok := change.After.(*v1alpha1.ClusterServiceVersion); ok {
				reached.Insert(milestone{csv.Namespace, csv.Name, csv.Status.Phase})
			}
		}
		switch {
		case err != nil:
			return changes, err
		case !moved:
			s.world.Server.DoubtPods()
			return changes, nil
		case loop != nil:
			return changes, loop
		case ctx.Err() != nil:
			return changes, ctx.Err()
		case progress() > before:
			idle = -1
		}
	}
	return changes, fmt.Errorf("the cluster never settles: it was still changing at the limit of %d rounds without progress", maxIdleRounds)
}

// round runs every controller once, and reports whether any wrote.
func (s *simulation) round() (bool, error) {
	before := s.world.Store.Revision()
	err := s.olm.Reconcile()
	s.world.Server.RollOut()
	s.world.Server.RetryNames()
	if err == nil && s.world.Store.Revision() == before {
		err = s.olm.Nudge()
	}
	return s.world.Store.Revision() != before, err
}
