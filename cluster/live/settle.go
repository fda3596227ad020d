package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/poll"
	"github.com/olmspec/olmspec/internal/object"
)

const (
	// Quiet is counted in ticks, so it does not pass while this process is kept from looking.
	tick = 50 * time.Millisecond
	// patience is how long to wait for the next sign of progress, and stepLimit for the end of one step.
	patience  = 3 * time.Minute
	stepLimit = 30 * time.Minute
)

// quiet is how long nothing must happen. Either measure will do.
type quiet struct {
	// idle is time in which OLM's programs had nothing to do, by the Config's Pulse.
	idle time.Duration
	// still is time in which no object made progress.
	still time.Duration
}

// lull is the quiet before a forced reconcile, so that it does not interrupt OLM's own work. The catalog operator, which throttles itself, makes a
// request every 200 ms while it has work.
func lull() quiet { return quiet{idle: 250 * time.Millisecond, still: time.Second} }

// repose is the quiet after a forced reconcile that shows the cluster to have settled.
func (c *Cluster) repose() quiet {
	if c.config.API == cluster.V1 {
		return quiet{idle: 450 * time.Millisecond, still: 6 * time.Second}
	}
	// OLM v0 makes its last retry after 640 ms, and that must not fall into the next step.
	q := quiet{idle: 750 * time.Millisecond, still: 4 * time.Second}
	for _, e := range c.journal.entries {
		if csv, ok := e.obj.(*v1alpha1.ClusterServiceVersion); ok && csv.Status.Phase != v1alpha1.CSVPhaseSucceeded {
			q.still = 10 * time.Second
		}
	}
	// A pass over a namespace makes three throttled requests for each Subscription before it shows anything.
	q.still += time.Duration(len(c.journal.ofKind(object.Subscription))) * 600 * time.Millisecond
	return q
}

// Settle implements cluster.Cluster.
func (c *Cluster) Settle(ctx context.Context) ([]cluster.Change, error) {
	limited, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	c.journal.beginStep()
	nudged, err := c.settle(limited)
	if ctx.Err() == nil && limited.Err() != nil {
		err = c.unsettled(fmt.Sprintf("OLM had not settled within the limit of %s", stepLimit))
	}
	return c.journal.endStep(nudged), err
}

// settle returns the journal's count at the last nudge.
func (c *Cluster) settle(ctx context.Context) (int, error) {
	for {
		if _, err := c.awaitQuiet(ctx, lull(), false); err != nil {
			return c.journal.count(), err
		}
		nudged := c.journal.count()
		if err := c.olm.nudge(ctx, false); err != nil {
			return nudged, fmt.Errorf("forcing a reconcile: %w", err)
		}
		progress := c.journal.progress
		rested, err := c.awaitQuiet(ctx, c.repose(), true)
		if err != nil {
			return nudged, err
		}
		if rested && c.journal.progress == progress {
			if done, err := c.caughtUp(ctx); done || err != nil {
				return nudged, err
			}
		}
	}
}

// awaitQuiet waits until nothing is awaited and it has been quiet. If asked to, it gives up at the first progress.
func (c *Cluster) awaitQuiet(ctx context.Context, wanted quiet, untilProgress bool) (bool, error) {
	meter := newMeter(c)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for start := c.journal.progress; ; {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-ticker.C:
		}
		if loop, err := c.absorb(ctx); loop != nil && !c.closing {
			return false, loop
		} else if err != nil {
			return false, err
		}
		if untilProgress && c.journal.progress != start {
			return false, nil
		}
		if err := meter.sample(); err != nil {
			return false, err
		}
		switch {
		case meter.still >= patience:
			return false, c.unsettled(fmt.Sprintf("OLM made no progress within the limit of %s", patience))
		case len(c.awaited()) == 0:
			if meter.reached(wanted) {
				return true, nil
			}
		case meter.stalled():
			if err := c.olm.nudge(ctx, true); err != nil {
				return false, fmt.Errorf("forcing a reconcile: %w", err)
			}
		}
	}
}

// awaited lists the unfinished work that settling has to wait for, a line an object.
func (c *Cluster) awaited() []string {
	var lines []string
	for _, e := range c.journal.entries {
		var what string
		switch {
		case c.closing && c.disposable(object.RefTo(e.obj)):
		case e.obj.GetDeletionTimestamp() != nil:
			what = fmt.Sprintf("is being deleted, with finalizers %v", e.obj.GetFinalizers())
		case c.orphaned(e.obj):
			what = "has lost its owners, and is yet to be collected"
		case !e.retrying() && !c.closing:
			what = c.olm.awaited(e.obj)
		}
		if what != "" {
			lines = append(lines, fmt.Sprintf("%s %s", object.RefTo(e.obj), what))
		}
	}
	slices.Sort(lines)
	return lines
}

func (c *Cluster) orphaned(obj object.Object) bool {
	owners := obj.GetOwnerReferences()
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool {
		watched := slices.ContainsFunc(c.olm.kinds(), func(kind object.Kind) bool { return kind.Kind == owner.Kind })
		return !watched || c.journal.entries[owner.UID] != nil || c.foreign.Has(owner.UID)
	})
}

func (c *Cluster) unsettled(headline string) error {
	lines := c.awaited()
	if len(lines) == 0 {
		lines = []string{fmt.Sprintf("%s was the last to change", c.journal.latest)}
	}
	return errors.New(headline + ":\n  " + strings.Join(lines, "\n  "))
}

// await polls until check no longer says what is missing, and fails at once if one of OLM's programs has died.
func (c *Cluster) await(ctx context.Context, ref object.Ref, check func(context.Context) (missing string, err error)) error {
	return poll.Until(ctx, ref.String(), 2*tick, patience, func(ctx context.Context) (string, error) {
		if c.config.Pulse != nil {
			if _, err := c.config.Pulse(); err != nil {
				return "", err
			}
		}
		return check(ctx)
	})
}
