package chance

import "slices"

// ChooseOnce is Choose for code that is run again and again, such as a retry: a question that was already put,
// with the same options, gets the same answer and adds no alternative.
func (c *Chooser) ChooseOnce(question string, options []string) int {
	for _, answer := range c.Answers() {
		if answer.Question == question && slices.Equal(answer.Options, options) {
			return answer.Picked
		}
	}
	return c.Choose(question, options)
}
