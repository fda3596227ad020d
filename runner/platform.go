package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/runner/internal/feature"
)

// fitPlatform gives a case the platform that it has on the real back end, so that the simulator has the same. It
// says why the back end cannot run the case instead, if the platform or a gate is the reason.
func (p *plan) fitPlatform(ctx context.Context, c *testCase) (reason string, err error) {
	surveyable, ok := p.real.Backend.(ability.Surveyable)
	if !ok {
		if c.platform.Named() || len(c.gates) > 0 {
			reason = p.real.Name + " cannot be asked for a platform or a gate"
		}
		return reason, nil
	}
	survey, known := p.surveys[c.api]
	if !known {
		if survey, err = surveyable.Survey(ctx, c.api); err != nil {
			return "", err
		}
		p.surveys[c.api] = survey
	}
	fitted, lacking := survey.Fit(c.platform, c.gates)
	if lacking != "" {
		return p.real.Name + " " + lacking, nil
	}
	c.platform = fitted
	return "", nil
}

// claims reports whether a case's i-th step, which is one of our own, asserts something there.
func (p *plan) claims(c *testCase, i int) bool {
	step := p.vocabulary.Match(c.Steps[i].Text)
	return step.Asserts() || step.NamesPlatform() && slices.ContainsFunc(c.Steps[:i], func(earlier feature.Step) bool {
		other := p.vocabulary.Match(earlier.Text)
		return other != nil && other.UpgradesCluster()
	})
}

// lackingRelease says what a case needs that came after the running release of OLM, if anything did.
func (c *testCase) lackingRelease(running semver.Version) string {
	if c.since != nil && running.LT(*c.since) {
		return "@since:" + c.since.String()
	}
	for _, g := range c.gates {
		if running.LT(g.Since()) {
			return fmt.Sprintf("@gate:%s needs %s", g, g.Since())
		}
	}
	return ""
}
