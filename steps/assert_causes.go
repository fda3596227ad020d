package steps

import (
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func causeAssertions() []Step {
	explained := []cluster.API{cluster.V0, cluster.V1}
	return []Step{{
		Phrase: `"P" is held back by "Q"`,
		Help:   "P is installed below the head of its channel, and resolution succeeds, but a requirement or an API of P's upgrade clashes with package Q.",
		Example: `Given a catalog "extra" with bundles:
  | package | version | requires   |
  | wiki    | 1.0.0   | app <1.1.0 |
When I subscribe to "wiki"
Then "app" is held back by "wiki"`,
		APIs: onlyV0, role: assertion, run: on((*call).explanation, expectHeldBack),
	}, {
		Phrase: string(phrase.StuckBecause),
		Help:   `P fails, or stops short of the newest version that it follows. CAUSE is a name from the manual's page on explanations. "its message contains" then reads the explanation.`,
		Example: `When I subscribe to "app" with manual approval
Then "app" is stuck because of "awaiting-approval"
And its message contains "app 1.1.0 waits for the approval"`,
		APIs: explained, role: assertion, run: on((*call).explanation, expectCause),
	}, {
		Phrase: `"P" is not installed at "V" [from catalog "C"] because of "CAUSE"`,
		Help:   "The same, for why one named bundle is not the installed one.",
		Example: `When I subscribe to "app" on channel "stable"
Then "app" is not installed at "2.0.0" because of "outside-channel"`,
		APIs: explained, role: assertion, run: on((*call).explanation, expectCause),
	}}
}

// explanation answers the step's question, and keeps the answer for "its message contains".
func (c *call) explanation() (explain.Explanation, error) {
	state, err := c.state(c.ctx)
	if err != nil {
		return explain.Explanation{}, err
	}
	e := state.Explain(explain.Question{Namespace: c.namespace, Package: c.arg("P"), Version: c.arg("V"), Catalog: c.arg("C")})
	c.messages, c.explained = e.Lines(), e.Package
	return e, nil
}

func expectHeldBack(c *call, e explain.Explanation) error {
	installed, err := c.installed()
	if err != nil {
		return err
	}
	pkg, other := c.arg("P"), c.arg("Q")
	clashes := func(cause explain.Cause) bool {
		return slices.Contains([]explain.Kind{explain.HeldBack, explain.PackageConflict, explain.APIConflict, explain.OrphanedCSV}, cause.Kind) &&
			other != pkg && (cause.By.Package == other || cause.Bundle.Package == other)
	}
	if !e.Stuck || e.Goal == "" || len(ofPackage(installed, pkg)) == 0 || !slices.ContainsFunc(e.Causes, clashes) {
		return mismatchf("%q is not held back by %q", pkg, other).about(cluster.Bundle{Package: pkg})
	}
	return nil
}

func expectCause(c *call, e explain.Explanation) error {
	var found []string
	for _, cause := range e.Causes {
		if e.Stuck && slices.Contains(explain.Faults(), cause.Kind) {
			found = append(found, string(cause.Kind))
		}
	}
	if slices.Contains(found, c.arg("CAUSE")) {
		return nil
	}
	return mismatchf("that is not a cause of where %q stands", e.Package).sides(c.arg("CAUSE"), found...).
		about(cluster.Bundle{Package: e.Package, Version: e.Version, Catalog: e.Catalog})
}
