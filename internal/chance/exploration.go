package chance

import (
	"cmp"
	"fmt"
	"slices"
)

// Limit is how many alternatives of one run are explored.
const Limit = 1000

// ErrPastLimit says that some alternatives were not run.
var ErrPastLimit = fmt.Errorf("the outcome depends on chance in more ways than the limit of %d, so not all were tried", Limit)

// Each calls run once for every alternative, one after the other, and stops at the first error.
func Each(run func(*Chooser) error) error {
	e := Explore()
	for scripts := []Script{nil}; len(scripts) > 0; scripts = scripts[1:] {
		chooser := Replay(scripts[0])
		if err := run(chooser); err != nil {
			return err
		}
		if scripts = append(scripts, e.Next(chooser.Untried())...); e.PastLimit() {
			return ErrPastLimit
		}
	}
	return nil
}

// batchSize is how many runs an Exploration has under way at once, and so how many it can waste past its limit.
const batchSize = 32

// Exploration hands out the scripts that visit every alternative of a run, as long as those are within a limit. What
// it hands out does not depend on the order in which runs end.
type Exploration struct {
	limit, known, running int
	waiting               []Script
}

// Explore starts with one run under way, which has no script.
func Explore() *Exploration { return &Exploration{limit: Limit, known: 1, running: 1} }

// Next takes in the untried scripts of a run that has ended, and returns those to start now.
func (e *Exploration) Next(untried []Script) []Script {
	e.known += len(untried)
	e.waiting = append(e.waiting, untried...)
	if e.running--; e.running > 0 || e.PastLimit() {
		return nil
	}
	// A short script has the most questions ahead of it, so the count passes the limit after the fewest runs.
	slices.SortFunc(e.waiting, func(a, b Script) int { return cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b)) })
	e.running = min(len(e.waiting), batchSize)
	batch := slices.Clip(e.waiting[:e.running])
	e.waiting = e.waiting[e.running:]
	return batch
}

// Known counts the alternatives found so far, those not yet run included.
func (e *Exploration) Known() int { return e.known }

// PastLimit reports whether some alternatives will never be handed out.
func (e *Exploration) PastLimit() bool { return e.known > e.limit }
