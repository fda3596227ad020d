package pods

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/olmspec/olmspec/cluster"
)

func TestSettlingOutlastsABacklog(t *testing.T) {
	const quietWindow, forEver = 4 * time.Second, 24 * time.Hour
	for _, c := range []struct {
		name string
		// OLM logs until busy, and makes its one change at changeAt.
		busy, changeAt       time.Duration
		wantChanges, settles int
	}{
		{name: "idle", changeAt: time.Second, wantChanges: 1, settles: 1},
		{name: "a change at the end of a backlog", busy: 20 * time.Second, changeAt: 19 * time.Second, wantChanges: 1, settles: 2},
		{name: "a backlog that changes nothing", busy: 20 * time.Second, changeAt: forEver, settles: 2},
		{name: "never silent", busy: forEver, changeAt: 30 * time.Second, wantChanges: 1, settles: 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start, settles, reported := time.Now(), 0, false
				changes, err := settleDrained(t.Context(), func(context.Context) ([]cluster.Change, error) {
					settles++
					time.Sleep(quietWindow)
					if reported || time.Since(start) < c.changeAt {
						return nil, nil
					}
					reported = true
					return make([]cluster.Change, 1), nil
				}, func(context.Context) (bool, error) { return time.Since(start) > c.busy, nil })
				if err != nil || len(changes) != c.wantChanges || settles != c.settles {
					t.Errorf("%d changes in %d rounds, %v; want %d in %d", len(changes), settles, err, c.wantChanges, c.settles)
				}
			})
		})
	}
}
