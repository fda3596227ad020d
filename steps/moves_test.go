package steps_test

import (
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAMoveThatFallsShortFailsUnlessTheNextStepSaysSo(t *testing.T) {
	const move = `Given I install "db"
And I install "app" at "1.1.0" on channel "stable"
When I upgrade "app" to "2.0.0"
Then `
	for next, passes := range map[string]bool{
		`"app" is installed at "1.1.0"`:                             true,
		`"app" is not upgraded`:                                     true,
		`"app" is not installed at "2.0.0"`:                         true,
		`the installed bundles are unchanged`:                       true,
		`"app" is not installed at "1.0.0"`:                         false,
		`"app" is installed`:                                        false,
		`"db" is installed at "1.0.0"`:                              false,
		`the deployment of "app" is ready`:                          false,
		"I uninstall \"db\"\nAnd \"app\" is installed at \"1.1.0\"": false,
	} {
		for _, api := range []cluster.API{cluster.V0, cluster.V1} {
			results := runtest.Run(t, scenario(t, api, move+next), runner.Options{})
			failure := results.Scenarios[0].Failure
			if passes != (failure == nil) || !passes && (!strings.HasPrefix(failure.Step, "When I upgrade") || !strings.Contains(failure.Message, "did not get to 2.0.0")) {
				t.Errorf("@olm:%s %s\n%s", api, next, runtest.Text(t, results))
			}
		}
	}
}

func TestAnUpgradeApprovesNoPlanPastItsVersion(t *testing.T) {
	runtest.MustPass(t, scenario(t, cluster.V0, `Given I publish "app" at "1.2.0" with skipRange "<1.2.0"
And I install "app" at "1.0.0"
When I upgrade "app" to "1.1.0"
Then "app" is installed at "1.0.0"
And an install plan for "app" at "1.2.0" is pending`), runner.Options{})
}

func TestARollbackLeavesTheEdgesInForce(t *testing.T) {
	runtest.MustPass(t, scenario(t, cluster.V1, `Given I install "app"
When I roll back "app" to "1.0.0"
And I upgrade "app" to "2.0.0"
Then the installation of "app" fails`), runner.Options{})
}

func TestMovesWarnOfWhatTheyDoNotDo(t *testing.T) {
	for text, want := range map[string]string{
		"Given I install \"app\"\nWhen I upgrade \"app\"":                                                           "is not pinned",
		"Given I install \"app\"\nWhen I upgrade \"app\" to the head":                                               "nothing is upgraded here",
		"Given I install \"app\" at \"1.0.0\"\nWhen I install \"db\" at \"1.0.0\"":                                  `also takes "app" to 1.1.0`,
		"Given I install \"db\" at \"1.0.0\"\nAnd I install \"app\" at \"1.0.0\"\nWhen I unpin \"app\"":             "plans still wait",
		"Given I follow \"app\" starting at \"1.0.0\"\nWhen I install \"db\"\nThen \"app\" is upgraded to the head": "and not since",
	} {
		report := runtest.Text(t, runtest.Run(t, scenario(t, cluster.V0, text+"\nThen nothing has failed"), runner.Options{}))
		if !strings.Contains(report, want) || !strings.Contains(report, "1 passed") {
			t.Errorf("%s\nwant a pass with the warning %q:\n%s", text, want, report)
		}
	}
}
