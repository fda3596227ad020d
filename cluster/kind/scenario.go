package kind

import (
	"context"
	"time"

	"github.com/olmspec/olmspec/cluster/internal/pods"
)

// cleaningLimit is when a new cluster becomes cheaper than going on with cleaning the old one.
const cleaningLimit = 3 * time.Minute

// scenario is a cluster on loan.
type scenario struct {
	*pods.Scenario
	backend *Backend
	node    *node
}

// Close hands the cluster back. One that cannot be cleaned is deleted instead, which leaves nothing either.
func (s *scenario) Close(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, cleaningLimit)
	defer cancel()
	if err := s.Scenario.Close(limited); err != nil {
		if ctx.Err() == nil {
			s.backend.config.logf("%v", err)
		}
		return s.backend.discard(s.node)
	}
	s.backend.release(s.node)
	return nil
}
