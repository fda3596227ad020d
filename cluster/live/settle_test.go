package live

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// deaf is an OLM that no nudge reaches.
type deaf struct{ generation }

func (deaf) nudge(context.Context, bool) error { return nil }

func (deaf) awaited(object.Object) string { return "is yet to be installed" }

// stuck is a cluster on which a CSV is awaited for ever.
func stuck(t *testing.T) *Cluster {
	c := &Cluster{journal: newJournal(), feed: &feed{}, olm: deaf{}}
	passThrough(t, &c.journal, "Pending")
	return c
}

// expectLimit runs on a fake clock.
func expectLimit(t *testing.T, limit time.Duration, want string, wait func(context.Context) error) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		err := wait(t.Context())
		if waited := time.Since(start); waited != limit || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("after %s: %v; want %q after %s", waited, err, want, limit)
		}
	})
}

func settling(c *Cluster) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := c.Settle(ctx)
		return err
	}
}

func TestAStepWithoutProgressEndsAtItsLimit(t *testing.T) {
	expectLimit(t, 3*time.Minute, "no progress within the limit of 3m0s:\n  ClusterServiceVersion", settling(stuck(t)))
}

// slow is an OLM that finishes only if it is left alone for the length of a pass.
type slow struct {
	generation
	pass   time.Duration
	nudged time.Time
	done   bool
}

func (s *slow) nudge(context.Context, bool) error {
	s.nudged = time.Now()
	return nil
}

func (s *slow) awaited(object.Object) string {
	if s.done = s.done || !s.nudged.IsZero() && time.Since(s.nudged) > s.pass; s.done {
		return ""
	}
	return "is yet to fail"
}

func TestNudgesLeaveRoomForALongPass(t *testing.T) {
	c := stuck(t)
	c.olm = &slow{pass: 20 * time.Second}
	synctest.Test(t, func(t *testing.T) {
		if _, err := c.awaitQuiet(t.Context(), lull(), false); err != nil {
			t.Error(err)
		}
	})
}

func TestOnlyAnOLMThatSpinsIsLeftBeforeItIsIdle(t *testing.T) {
	for _, c := range []struct {
		api cluster.API
		// pace is the time from one request to the next.
		pace, want time.Duration
	}{{cluster.V0, tick, 5*time.Second + tick}, {cluster.V0, 200 * time.Millisecond, time.Minute}, {cluster.V1, tick, time.Minute}} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			pulse := func() (Pulse, error) { return Pulse{Requests: int64(time.Since(start) / c.pace), Working: true}, nil }
			busy := &Cluster{config: Config{Pulse: pulse}, journal: newJournal(), feed: &feed{}}
			busy.config.API = c.api
			if _, err := busy.awaitQuiet(t.Context(), lull(), false); err != nil || time.Since(start) != c.want {
				t.Errorf("%+v: waited %s; error %v", c, time.Since(start), err)
			}
		})
	}
}

func TestAStepWithEndlessProgressEndsAtItsLimit(t *testing.T) {
	c := stuck(t)
	c.config.Pulse = func() (Pulse, error) {
		c.journal.progress++
		return Pulse{}, nil
	}
	expectLimit(t, 30*time.Minute, "not settled within the limit of 30m0s", settling(c))
}

func TestAWaitForOneObjectEndsAtItsLimit(t *testing.T) {
	c := stuck(t)
	expectLimit(t, 3*time.Minute, "at the limit of 3m0s: not ready", func(ctx context.Context) error {
		return c.await(ctx, object.CatalogSource.Ref("olm", "main"), func(context.Context) (string, error) { return "not ready", nil })
	})
}
