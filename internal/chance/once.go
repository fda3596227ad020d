package chance

import "slices"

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
