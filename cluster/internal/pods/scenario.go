package pods

import (
	"context"
	"errors"
	"time"

	"sigs.k8s.io/e2e-framework/klient/wait"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/live"
)

const (
	// silence is longer than any pause in the log of a catalog operator that has work queued.
	silence = 2 * time.Second
	// drainLimit ends the wait on a catalog operator that goes in circles, or works for others.
	drainLimit = time.Minute
)

// Scenario is one scenario's view of a cluster whose OLM runs as pods.
type Scenario struct {
	*live.Cluster
	olm *Installation
}

// Settle also waits for OLM v0's queues to drain. The catalog operator checks every catalog's pod for every
// Subscription, at five requests a second, so with a few of each it can be at work for longer than objects have to
// stay unchanged.
func (s *Scenario) Settle(ctx context.Context) ([]cluster.Change, error) {
	if s.olm.api != cluster.V0 {
		return s.Cluster.Settle(ctx)
	}
	return settleDrained(ctx, s.Cluster.Settle, func(ctx context.Context) (bool, error) { return s.olm.silentFor(ctx, silence) })
}

// settleDrained settles until OLM is silent at the end, or has worked off its queues without changing anything.
func settleDrained(ctx context.Context, settle func(context.Context) ([]cluster.Change, error), silent func(context.Context) (bool, error)) ([]cluster.Change, error) {
	all, err := settle(ctx)
	for err == nil {
		if done, err := silent(ctx); done || err != nil {
			return all, err
		}
		drainErr := wait.For(silent, wait.WithContext(ctx), wait.WithInterval(silence/4), wait.WithTimeout(drainLimit))
		if drainErr != nil && !errors.Is(drainErr, context.DeadlineExceeded) {
			return all, drainErr
		}
		var late []cluster.Change
		late, err = settle(ctx)
		if all = append(all, late...); len(late) == 0 || drainErr != nil {
			break
		}
	}
	return all, err
}
