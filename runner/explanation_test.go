package runner_test

import (
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAFalseClaimIsExplained(t *testing.T) {
	const heldBack = "app 2.0.0 needs db <2.0.0, but db 2.0.0 is installed"
	for _, test := range []struct{ tags, claim, want string }{
		{"", `"app" is installed at "2.0.0"`, heldBack},
		{"", `"app" is at the head of channel "lts"`, "This worked in the simulator: "},
		{"", "the installed bundles are:\n| package | version |\n| app | 2.0.0 |\n| db | 2.0.0 |", heldBack},
		{"", `"app" went through "1.0.0, 2.0.0"`, heldBack},
		{"", `resolution fails`, heldBack},
		{"", `"db" is not installed`, "db is there because app 1.0.0 needs db."},
		{"", `"app" is installed at "9.0.0"`, "there is no app 9.0.0 in any catalog"},
		{"@variant:hidden-subscribed-csvs", `"app" is installed at "1.0.0"`, `app 2.0.0 is the head of channel "lts"`},
		{"@olm:v1", `"app" is installed at "2.0.0"`, `OLM says: validating bundle "app.v2.0.0"`},
	} {
		failure := runtest.Run(t, "Feature: F\n"+test.tags+`
Scenario: S
Given a catalog "main" with bundles:
| package | version | channel | skipRange | requires  |
| db      | 2.0.0   | stable  |           |           |
| db      | 1.0.0   | lts     |           |           |
| app     | 1.0.0   | stable  |           | db        |
| app     | 2.0.0   | lts     | <2.0.0    | db <2.0.0 |
And I follow "app" on channel "stable"
When I switch "app" to channel "lts"
Then `+test.claim, runner.Options{}).Scenarios[0].Failure
		if failure == nil || !strings.Contains(strings.Join(failure.Explanation, "\n"), test.want) {
			t.Errorf("%s %s\nfailure = %+v\nwant an explanation with %q", test.tags, test.claim, failure, test.want)
		}
	}
}
