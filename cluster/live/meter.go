package live

import (
	"time"

	"github.com/olmspec/olmspec/cluster"
)

// meter measures how long a cluster has been quiet, one tick at a time.
type meter struct {
	quiet

	journal         *journal
	pulse           func() (Pulse, error)
	progress, churn int
	requests        int64
	// churned is the time of the last churn, as a value of still.
	churned time.Duration
	// asking is the part of still in which OLM made requests.
	asking time.Duration
	// maySpin is set for OLM v0, which looks at a failed CSV without pause, and need not change anything.
	maySpin bool
	// nextStall is the value of still before which no further stall is reported.
	nextStall time.Duration
}

func newMeter(c *Cluster) *meter {
	return &meter{journal: &c.journal, pulse: c.config.Pulse, progress: c.journal.progress, churn: c.journal.churn, maySpin: c.config.API == cluster.V0}
}

func (m *meter) sample() error {
	m.still += tick
	if m.progress != m.journal.progress {
		m.progress, m.quiet, m.churned, m.asking, m.nextStall = m.journal.progress, quiet{}, 0, 0, 0
	}
	if m.churn != m.journal.churn {
		m.churn, m.churned = m.journal.churn, m.still
	}
	if m.pulse == nil {
		return nil
	}
	pulse, err := m.pulse()
	switch {
	case pulse.Requests != m.requests:
		m.requests, m.idle, m.asking = pulse.Requests, 0, m.asking+tick
	case !pulse.Working:
		m.idle += tick
	}
	return err
}

func (m *meter) reached(wanted quiet) bool {
	// Busy programs that change nothing may only be short of CPU, so they get longer, unless they go round in circles.
	const shortestSpin = 5 * time.Second
	spins := m.maySpin && m.asking > max(shortestSpin, m.still/2)
	if m.pulse != nil && m.churned < m.still/2 && !spins {
		wanted.still = time.Minute
	}
	return m.idle >= wanted.idle || m.still >= wanted.still
}

// stalled reports a lull, at most once a second, and ever more seldom. A nudge in the middle of OLM's pass over a long
// plan makes that pass lose its write, so steady ones would keep the plan from ever failing.
func (m *meter) stalled() bool {
	if m.still < m.nextStall || !m.reached(lull()) {
		return false
	}
	m.nextStall = m.still + max(time.Second, m.still/4)
	return true
}
