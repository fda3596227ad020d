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
	verdicts             []*verdict
	done, failed         int
}

var errFailedFast = errors.New("an earlier scenario failed")

func newSchedule(p *plan) *schedule { return &schedule{plan: p} }

func (s *schedule) run(parent context.Context) ([]reports.Scenario, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	s.stop = stop
	for _, c := range s.cases {
		v := &verdict{testCase: c, plan: s.plan}
		s.verdicts = append(s.verdicts, v)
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
	results := make([]reports.Scenario, len(s.verdicts))
	for i, v := range s.verdicts {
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
func (s *schedule) finish(t *trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.verdict.unfinished--
	s.enqueue(t.verdict, t.verdict.record(t))
}

// enqueue adds a case's next trials. With none left to wait for, it has the case judged.
func (s *schedule) enqueue(v *verdict, trials []*trial) {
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
