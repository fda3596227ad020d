package simulator

import (
	"context"
	"fmt"

	"github.com/olmspec/olmspec/cluster"
)

// maxRounds bounds the rounds of all controllers in one step. An upgrade takes about ten, and the longest path
// in the community catalog has 198 upgrades.
const maxRounds = 50_000

func (s *simulation) Settle(ctx context.Context) ([]cluster.Change, error) {
	var changes []cluster.Change
	s.history.BeginStep()
	for range maxRounds {
		moved, err := s.round()
		var loop *cluster.LoopError
		for _, change := range s.world.Store.Drain() {
			changes = append(changes, change)
			if closed := s.history.Record(change); loop == nil {
				loop = closed
			}
		}
		switch {
		case err != nil || !moved:
			return changes, err
		case loop != nil:
			return changes, loop
		case ctx.Err() != nil:
			return changes, ctx.Err()
		}
	}
	return changes, fmt.Errorf("the cluster was still changing at the limit of %d rounds in one step", maxRounds)
}

// round runs every controller once, and reports whether any wrote.
func (s *simulation) round() (bool, error) {
	before := s.world.Store.Revision()
	err := s.olm.Reconcile()
	s.world.Server.RollOut()
	if err == nil && s.world.Store.Revision() == before {
		err = s.olm.Nudge()
	}
	return s.world.Store.Revision() != before, err
}
