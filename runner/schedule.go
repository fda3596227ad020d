package runner

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/olmspec/olmspec/reports"
)

// roundSize bounds the trials that godog gets at once, since it keeps every step of a round in memory.
const roundSize = 256

// schedule feeds trials to godog, and adds those that finished ones call for.
type schedule struct {
	*plan
	// stop ends the run early, with a cause.
	stop context.CancelCauseFunc

	mu sync.Mutex
	// The simulator's trials go first, so that a real one can be judged as soon as it ends.
	simulated, onCluster []*trial
	tallies              []*tally
	done, failed         int
}

var errFailedFast = errors.New("an earlier scenario failed")

func newSchedule(p *plan) *schedule { return &schedule{plan: p} }

func (s *schedule) run(parent context.Context) ([]reports.Scenario, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	s.stop = stop
	for _, c := range s.cases {
		v := &tally{testCase: c, plan: s.plan}
		s.tallies = append(s.tallies, v)
		if ctx.Err() != nil {
			continue
		}
		trials, err := v.firstTrials(ctx)
		if err != nil {
			return nil, err
		}
		s.enqueue(v, trials)
	}
	for ctx.Err() == nil && len(s.simulated)+len(s.onCluster) > 0 {
		if len(s.simulated) > 0 {
			s.runRound(ctx, take(&s.simulated), cmp.Or(s.Jobs, runtime.GOMAXPROCS(0)))
		} else {
			s.runRound(ctx, take(&s.onCluster), cmp.Or(s.Jobs, 1))
		}
	}
	cause := context.Cause(ctx)
	results := make([]reports.Scenario, len(s.tallies))
	for i, v := range s.tallies {
		if v.result == nil {
			v.result = v.skipped("not run: " + cause.Error())
		}
		results[i] = *v.result
	}
	if errors.Is(cause, errFailedFast) {
		cause = nil
	}
	return results, cause
}

func take(queue *[]*trial) []*trial {
	size := min(len(*queue), roundSize)
	round := slices.Clone((*queue)[:size])
	clear((*queue)[:size])
	*queue = (*queue)[size:]
	return round
}

// finish takes in a trial that ran to its end or its first failure.
func (s *schedule) finish(ctx context.Context, t *trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.tally.unfinished--
	next := t.tally.record(t)
	if failed := t.tally.firstFailed; len(next)+t.tally.unfinished == 0 && failed != nil && failed.explain != nil {
		// No other trial of this case is left, and those of others need not wait.
		s.mu.Unlock()
		failed.explain(ctx)
		s.mu.Lock()
	}
	s.enqueue(t.tally, next)
}

// enqueue adds a case's next trials. Once all of a case's trials have ended, it makes the result.
func (s *schedule) enqueue(v *tally, trials []*trial) {
	v.unfinished += len(trials)
	for _, t := range trials {
		if t.backend == s.sim {
			s.simulated = append(s.simulated, t)
		} else {
			s.onCluster = append(s.onCluster, t)
		}
	}
	if v.unfinished > 0 {
		return
	}
	v.judge()
	s.done++
	if v.result.Status == reports.Failed {
		s.failed++
		if s.FailFast {
			s.stop(errFailedFast)
		}
	}
	if s.Progress != nil {
		s.Progress(s.done, len(s.cases), s.failed)
	}
}
