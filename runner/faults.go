package runner

import (
	"errors"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/reports"
)

// faultsOf finds what is wrong with a case before it runs: steps that are undefined or badly written, and the lack
// of an assertion.
func (p *plan) faultsOf(c *testCase) []*reports.Failure {
	var faults []*reports.Failure
	asserts := false
	for i := range c.Steps {
		written := &c.Steps[i]
		step := p.vocabulary.Match(written.Text)
		switch {
		case step != nil && step.Needs(written.Input) != "":
			// The scenario will be skipped.
			asserts = true
		case step != nil:
			asserts = asserts || (p.claims(c, i) && !written.Background)
			if err := step.Check(c.api, written.Input); err != nil {
				faults = append(faults, stepFailure(written, err))
			}
		case p.Steps != nil:
			// It may be one of the user's own, which only godog knows.
			asserts = asserts || (written.Outcome() && !written.Background)
		default:
			asserts = asserts || written.Outcome()
			faults = append(faults, stepFailure(written, p.vocabulary.UndefinedIn(p.settingOf(c), written.Input)))
		}
	}
	if first := slices.IndexFunc(c.Steps, p.repeats); first >= 0 {
		if second := slices.IndexFunc(c.Steps[first+1:], p.repeats); second >= 0 {
			faults = append(faults, stepFailure(&c.Steps[first+1+second], errors.New("only one step of a scenario can start at every version")))
		}
	}
	if !asserts {
		faults = append(faults, &reports.Failure{Cause: reports.StepError, Line: c.Line, Message: "the scenario has no assertion, so it could never fail"})
	}
	return faults
}

// unmetNeed says why a case cannot run on any back end, if it calls for what none has.
func (p *plan) unmetNeed(c *testCase) string {
	if c.api == cluster.V1 && !c.platform.HasOLMv1() {
		return c.platform.Title() + " has no OLM v1"
	}
	for _, tag := range c.Tags {
		if need := p.vocabulary.TagNeeds(tag.Name); need != "" {
			return "needs " + need
		}
	}
	for _, written := range c.Steps {
		if step := p.vocabulary.Match(written.Text); step != nil && step.Needs(written.Input) != "" {
			return "needs what is not simulated: " + step.Needs(written.Input)
		}
	}
	return ""
}
