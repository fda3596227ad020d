// Package chance stands in for the map orders and races on which upstream's results can depend. Code asks a
// Chooser, and the caller replays the run with each of the other answers.
package chance

import "slices"

// Script is the answers to give to a run's first questions, by index. Later questions get the first option.
type Script []int

// Answer is a question that was asked, and what was picked.
type Answer struct {
	Question string
	Options  []string
	Picked   int
}

func (a Answer) String() string { return a.Question + ": " + a.Options[a.Picked] }

// Chooser answers one run's questions. A nil Chooser always picks the first option.
type Chooser struct {
	script  Script
	answers []Answer
	// stepStart is how many answers there were when the current step began.
	stepStart int
}

// Replay returns a Chooser that follows the script.
func Replay(script Script) *Chooser { return &Chooser{script: script} }

// Choose returns the index of one of the options, which are worded for users. Every call multiplies the number
// of runs, so ask only where the options lead to different outcomes, and list them in a repeatable order.
func (c *Chooser) Choose(question string, options []string) int {
	if c == nil || len(options) < 2 {
		return 0
	}
	picked := 0
	if asked := len(c.answers); asked < len(c.script) {
		picked = c.script[asked]
	}
	c.answers = append(c.answers, Answer{Question: question, Options: options, Picked: picked})
	return picked
}

// Answers lists what was asked so far.
func (c *Chooser) Answers() []Answer {
	if c == nil {
		return nil
	}
	return c.answers
}

// Untried returns a script for each other answer to the questions beyond this run's own script. Running those,
// and theirs in turn, visits every alternative once.
func (c *Chooser) Untried() []Script {
	if c == nil {
		return nil
	}
	var scripts []Script
	var given Script
	for i, answer := range c.answers {
		for other := 1; i >= len(c.script) && other < len(answer.Options); other++ {
			scripts = append(scripts, append(slices.Clone(given), other))
		}
		given = append(given, answer.Picked)
	}
	return scripts
}

// ChooseOnce is Choose for code that is run again and again, such as a retry: a question that was already put,
// with the same options, gets the same answer and adds no alternative.
func (c *Chooser) ChooseOnce(question string, options []string) int {
	return c.chooseUnlessAmong(c.Answers(), question, options)
}

// ChooseOnceAStep is ChooseOnce for a question whose answer could change the cluster each time that it is put.
func (c *Chooser) ChooseOnceAStep(question string, options []string) int {
	if c == nil {
		return 0
	}
	return c.chooseUnlessAmong(c.answers[c.stepStart:], question, options)
}

// BeginStep makes ChooseOnceAStep ask afresh.
func (c *Chooser) BeginStep() {
	if c != nil {
		c.stepStart = len(c.answers)
	}
}

func (c *Chooser) chooseUnlessAmong(earlier []Answer, question string, options []string) int {
	for _, answer := range earlier {
		if answer.Question == question && slices.Equal(answer.Options, options) {
			return answer.Picked
		}
	}
	return c.Choose(question, options)
}
