// Package poll waits for a real cluster to get somewhere, and says what was missing if it never does.
package poll

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/e2e-framework/klient/wait"
)

// Until calls check at each interval until it no longer says what is missing, or fails, or the limit has passed.
func Until(ctx context.Context, subject string, interval, limit time.Duration, check func(context.Context) (missing string, err error)) error {
	var missing string
	deadline := time.Now().Add(limit)
	err := wait.For(func(ctx context.Context) (bool, error) {
		now, err := check(ctx)
		if err == nil {
			missing = now
		}
		return now == "", err
	}, wait.WithContext(ctx), wait.WithImmediate(), wait.WithInterval(interval), wait.WithTimeout(limit))
	if err != nil && ctx.Err() == nil && !time.Now().Before(deadline) {
		return fmt.Errorf("gave up on %s at the limit of %s: %s", subject, limit, missing)
	}
	return err
}
