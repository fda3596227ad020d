package live

import "time"

// meter measures how long a cluster has been quiet, one tick at a time.
type meter struct {
	quiet

	journal         *journal
	pulse           func() (Pulse, error)
	progress, churn int
	requests        int64
	// churned is the time of the last churn, as a value of still.
	churned time.Duration
	// nextStall is the value of still before which no further stall is reported.
	nextStall time.Duration
}

func newMeter(c *Cluster) *meter {
	return &meter{journal: &c.journal, pulse: c.config.Pulse, progress: c.journal.progress, churn: c.journal.churn}
}

func (m *meter) sample() error {
	m.still += tick
	if m.progress != m.journal.progress {
		m.progress, m.quiet, m.churned, m.nextStall = m.journal.progress, quiet{}, 0, 0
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
		m.requests, m.idle = pulse.Requests, 0
	case !pulse.Working:
		m.idle += tick
	}
	return err
}

func (m *meter) reached(wanted quiet) bool {
	// Busy programs that change nothing may only be short of CPU, so they get longer, unless objects keep churning.
	if m.pulse != nil && m.churned < m.still/2 {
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
