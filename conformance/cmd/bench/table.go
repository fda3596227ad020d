package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"
)

// measured is a row with what its sides cost.
type measured struct {
	row
	our, their       cost
	ourErr, theirErr error
}

// printTable prints the rows that could be measured, and fails if any could not.
func printTable() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *scratch, err = os.MkdirTemp("", "olmspec-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(*scratch)
	results := measureRows(wanted)
	if len(results) == 0 {
		return fmt.Errorf("no row matches %q", *only)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "work\tpeer\tour CPU\tpeer's CPU\tratio\tgoal\tour peak\tpeer's peak\tratio\tgoal\tresult")
	var faults []error
	for _, m := range results {
		if err := m.fault(); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", m.work, err))
			continue
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", m.work, m.peer, m.timeColumns(), m.memoryColumns(), m.our.Summary)
	}
	return errors.Join(faults...)
}

func measureRows(wanted *regexp.Regexp) []*measured {
	var results []*measured
	var group errgroup.Group
	group.SetLimit(max(*jobs, 1))
	for i, r := range rows() {
		if !wanted.MatchString(r.work) {
			continue
		}
		m := &measured{row: r}
		results = append(results, m)
		measure := func(peer bool, into *cost, failure *error) {
			group.Go(func() error {
				*into, *failure = measureInChild(i, peer)
				fmt.Fprintf(os.Stderr, "%s (peer: %t): %v, %d MiB\n", r.work, peer, rounded(into.CPU), into.PeakBytes>>20)
				return nil
			})
		}
		measure(false, &m.our, &m.ourErr)
		if r.theirs != nil {
			measure(true, &m.their, &m.theirErr)
		}
	}
	_ = group.Wait() // Each row keeps its own errors.
	return results
}

func (m *measured) fault() error {
	if err := errors.Join(m.ourErr, m.theirErr); err != nil || m.theirs == nil || m.mayDisagree || m.our.Summary == m.their.Summary {
		return err
	}
	return fmt.Errorf("our result is %q, but the peer's is %q", m.our.Summary, m.their.Summary)
}

func (m *measured) timeColumns() string {
	if m.theirs == nil {
		return fmt.Sprintf("%v\t\t\t%v %s", rounded(m.our.CPU), m.within, metOrMissed(m.our.CPU <= m.within))
	}
	return fmt.Sprintf("%v\t%v\t%s", rounded(m.our.CPU), rounded(m.their.CPU), compared(float64(m.their.CPU)/float64(m.our.CPU), m.goal))
}

func (m *measured) memoryColumns() string {
	var goal string
	if m.withinBytes > 0 {
		goal = fmt.Sprintf("%d MiB %s", m.withinBytes>>20, metOrMissed(m.our.PeakBytes <= m.withinBytes))
	}
	if m.theirs == nil {
		return fmt.Sprintf("%d MiB\t\t\t%s", m.our.PeakBytes>>20, goal)
	}
	ratio := float64(m.their.PeakBytes) / float64(m.our.PeakBytes)
	return fmt.Sprintf("%d MiB\t%d MiB\t%s%s", m.our.PeakBytes>>20, m.their.PeakBytes>>20, compared(ratio, m.memoryGoal), goal)
}

// compared gives the columns "ratio" and "goal". Both are the peer's cost divided by ours.
func compared(ratio, goal float64) string {
	if goal == 0 {
		return factor(ratio) + "\t"
	}
	return factor(ratio) + "\t" + factor(goal) + " " + metOrMissed(ratio >= goal)
}

// factor says what we cost beside the peer.
func factor(ratio float64) string {
	if ratio < 1 {
		return fmt.Sprintf("%.1fx", 1/ratio)
	}
	return fmt.Sprintf("1/%.1f", ratio)
}

func metOrMissed(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

func rounded(d time.Duration) time.Duration {
	if d < time.Second {
		return d.Round(100 * time.Microsecond)
	}
	return d.Round(10 * time.Millisecond)
}
