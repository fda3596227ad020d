package steps_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/steps"
)

func TestWhatIsNotAmbiguousIsReworded(t *testing.T) {
	for typed, want := range map[string]string{
		`the "app" operator should be installed at version 1.0.0`:         `"app" is installed at "1.0.0"`,
		`version "1.0.0" of 'app' is installed.`:                          `"app" is installed at "1.0.0"`,
		`"app" shouldn't be installed`:                                    `"app" is not installed`,
		`the user subscribes to "app" with manual approval on channel ""`: `I subscribe to "app" on channel "" with manual approval`,
		`I have subscribed to "the app" in the "should be" channel`:       `I subscribe to "the app" on channel "should be"`,
		`I follow "app" starting from the latest version`:                 `I follow "app" starting at the head`,
		`resolution should fail with the error "no package "app" here"`:   `resolution fails with "no package "app" here"`,
		`the CRD "a.example.com" should not exist`:                        `CustomResourceDefinition "a.example.com" does not exist`,
		`the Widget "w" should exist`:                                     `Widget "w" exists`,
		`I delete the subscription for "app"`:                             `I delete subscription "app"`,
		`I delete the Subscription "app"`:                                 `I delete Subscription "app"`,
		`the install plan for "app" is complete`:                          `the install plan of "app" has phase "Complete"`,
		`"app" version 1.0.0 depends on "db" at ">=2.0.0"`:                `"app" at "1.0.0" requires "db >=2.0.0"`,
		`the Subscription for "db" does not exist`:                        `no subscription for "db" exists`,
		`the Subscription "db" should not exist`:                          `Subscription "db" does not exist`,
		`there are no pending install plans`:                              `no install plan is pending`,
	} {
		if got := steps.Standard().Wording(typed); got != want {
			t.Errorf("%s\nis read as %s\nwant       %s", typed, got, want)
		}
	}
}

func TestWhatCouldMeanSomethingElseIsNoStep(t *testing.T) {
	for _, typed := range []string{
		`"app" was not installed`,
		`"app" is no longer installed`,
		`"app" is installing`,
		`"app" is still at the previous version`,
		`"app" is upgraded automatically`,
		`"app" is not at the latest version`,
		`"app" exists`,
		`"app" is installed at "1.0.0" within 5 minutes`,
		`"app" is installed at "1.0.0" or "1.1.0"`,
		`"app" is installed at "1.0.0" with automatic approval`,
		`"app" is installed from "1.0.0"`,
		`"app" at "1.0.0" is held back by "db"`,
		`"app" "1.0.0" is upgraded`,
		`"db" is installed as a dependency of "app" at "1.0.0"`,
		`"app" requires "db" in catalog "main"`,
		`I upgrade "app" from "1.0.0"`,
		`I remove the "app" operator`,
		`catalog "main" should be unreachable`,
		`subscription "app" should be deleted`,
		`subscription "db" should not exist`,
		`there is no subscription "my-app"`,
		`the "app" deployment does not exist`,
		`resolution fails for "app"`,
		`I switch "app" from channel "stable"`,
		`I switch subscription "app" to "fast"`,
		`I subscribe to "app" at "1.0.0"`,
		`I subscribe to "app" on channel "a" on channel "b"`,
		`I delete "app"`,
		`I do not subscribe to "app"`,
		`there are no install plans pending or failed`,
	} {
		if step := steps.Standard().Match(typed); step != nil {
			t.Errorf("%s\nis read as %s", typed, steps.Standard().Wording(typed))
		}
	}
}

const oddlyNamed = `Given a catalog "odd" with bundles:
| package | version | name                | replaces |
| etcd    | v0.9.2  | etcdoperator.v0.9.2 |          |
| etcd    | v0.9.4  | etcdoperator.v0.9.4 | v0.9.2   |
When I subscribe to "etcd" starting at "etcdoperator.v0.9.2"
`

func TestArgumentsMayBeSpeltAnotherWay(t *testing.T) {
	runtest.MustPass(t, scenario(t, cluster.V0, oddlyNamed+`Then "etcdoperator.v0.9.4" is installed
And "etcd" is installed at "v0.9.4"
And "etcd" went through "v0.9.2, v0.9.4"
And CSV "etcdoperator.v0.9.4" exists
And the CSV "etcdoperator.v0.9.4" should be in phase "Succeeded"
And the installed bundles are:
| version |
| v0.9.4  |`), runner.Options{Strict: true})
}

func TestARewordedStepFailsForItsOwnReason(t *testing.T) {
	for _, test := range []struct {
		step  string
		cause reports.Cause
		want  string
	}{
		{`"etcdoperator.v0.9.2" is installed`, reports.FalseClaim, `"etcd" is not installed at 0.9.2`},
		{`CSV "etcdoperator.v0.9.4" does not exist`, reports.FalseClaim, "exists"},
		{`the "etcd" operator should not be installed`, reports.FalseClaim, "is installed"},
		{`"etcd.v0.9.4" is installed`, reports.StepError, `no catalog has had a bundle "etcd.v0.9.4"`},
		{`"etcd" is installed at "app.v1.0.0"`, reports.StepError, `is of package "app", not of "etcd"`},
		{`the subscription "etcd" is deleted`, reports.StepError, `would change the cluster and check nothing (I delete subscription "etcd")`},
		{`subscription "etcd" has condition "CatalogSourcesUnhealthy" "False"
And its message does not contain "healthy" or "sick"`, reports.StepError, "could not fail"},
		{`I am subscribed to "app"`, reports.StepError, "would change the cluster and check nothing"},
	} {
		feature := scenario(t, cluster.V0, oddlyNamed+"Then "+test.step+"\nAnd resolution succeeds")
		failure := runtest.Run(t, feature, runner.Options{}).Scenarios[0].Failure
		if failure == nil || failure.Cause != test.cause || !strings.Contains(failure.Message, test.want) {
			t.Errorf("%s\nfailure = %+v\nwant %s with %q", test.step, failure, test.cause, test.want)
		}
	}
}

func hintsOf(err error) []string {
	if hinted, ok := errors.AsType[*grammar.Hinted](err); ok {
		return hinted.Hints
	}
	return nil
}

func TestTheFirstHintIsTheStepThatWasMeant(t *testing.T) {
	script := []steps.Input{{Text: `a catalog "main" with bundles:`}}
	for typed, want := range map[string]string{
		`I subscribe to app on channel stable`:                        `I subscribe to "app" on channel "stable"`,
		`I subscribe to “app”`:                                        `I subscribe to "app"`,
		`I uninstal "app"`:                                            `I uninstall "app"`,
		`"app" is nto installed`:                                      `"app" is not installed`,
		`app should be installed at v1.0.0 within 5 minutes`:          `"app" is installed at "1.0.0"`,
		`"app" skips version "1.1.0"`:                                 `"app" never went through "1.1.0"`,
		`I switch "app" from channel "a" to channel "b"`:              `I switch "app" to channel "b"`,
		`I should see an error mentioning "no db"`:                    `resolution fails with "no db"`,
		`no resolution errors are reported`:                           `resolution succeeds`,
		`the upgrade path of "app" should be "1.0.0 -> 1.1.0"`:        `"app" went through "1.0.0, 1.1.0"`,
		`the extension "app" should have version "1.0.0"`:             `"app" is installed at "1.0.0"`,
		`subscription "app" should be marked as deprecated`:           `subscription "app" has condition "Deprecated"`,
		`subscription "app" reports ResolutionFailed with reason "R"`: `subscription "app" has condition "ResolutionFailed" with reason "R"`,
		`"app" is upgraded automatically`:                             `"app" is upgraded`,
		`the catalog goes down`:                                       `catalog "main" is unreachable`,
		`neither "app" nor "db" is installed`:                         `"app" is not installed`,
		`I install "app" without approval`:                            `I install "app"`,
		`resolution does not fail`:                                    `resolution succeeds`,
		`I subscribe to "app" at "1.0.0" with manual approval`:        `I subscribe to "app" starting at "1.0.0" with manual approval`,
	} {
		hints := hintsOf(steps.Standard().UndefinedIn(steps.Setting{API: cluster.V0, Script: script}, steps.Input{Text: typed}))
		if len(hints) == 0 || len(hints) > 3 || hints[0] != want {
			t.Errorf("%s\ngets %q\nwant first %s", typed, hints, want)
		}
	}
}

func TestAClaimThatFailsUnderGivenPointsToTheAction(t *testing.T) {
	for claim, want := range map[string]string{
		`"app" is already installed at version "1.0.0"`: `I install "app" at "1.0.0"`,
		`the default channel of "app" is "fast"`:        `I set the default channel of "app" to "fast"`,
	} {
		failure := runtest.Run(t, scenario(t, cluster.V0, "Given "+claim), runner.Options{}).Scenarios[0].Failure
		if failure == nil || failure.Cause != reports.FalseClaim || !strings.HasSuffix(failure.Message, want) {
			t.Errorf("%s\nfailure = %+v", claim, failure)
		}
	}
}

func TestNoHintIsTheOpposite(t *testing.T) {
	for _, pair := range [][2]string{
		{`I install "app"`, `I uninstall "app"`},
		{`"app" is installed at "1.0.0"`, `"app" is not installed`},
		{`resolution succeeds`, `resolution fails`},
		{`I pin "app"`, `I unpin "app"`},
		{`I upgrade "app" to "2.0.0"`, `I roll back "app" to "2.0.0"`},
		{`"app" is upgraded`, `"app" is not upgraded`},
		{`an upgrade is available for "app"`, `no upgrade is available for "app"`},
		{`nothing has failed`, `resolution fails`},
		{`its message contains "a"`, `its message does not contain "a"`},
		{`catalog "main" is reachable again`, `catalog "main" is unreachable`},
		{`ConfigMap "a" exists`, `ConfigMap "a" does not exist`},
		{`"app" went through "1.0.0"`, `"app" never went through "1.0.0"`},
		{`I approve the install plan of "app"`, `I delete the install plan of "app"`},
		{`the cluster can be upgraded`, `the cluster upgrade is blocked by "app"`},
	} {
		for i, text := range pair {
			hints := hintsOf(steps.Standard().Undefined(text + " today"))
			opposite := func(hint string) bool { return steps.Standard().Match(hint) == steps.Standard().Match(pair[1-i]) }
			if len(hints) == 0 || slices.ContainsFunc(hints, opposite) {
				t.Errorf("%s today\ngets %q", text, hints)
			}
		}
	}
}

func TestAContraryWordThatIsNotTheClaimTurnsNoHint(t *testing.T) {
	for typed, want := range map[string]string{
		`"app" is installed despite the errors`: `"app" is installed`,
		`the blocked "app" is upgraded`:         `"app" is upgraded`,
	} {
		hints := hintsOf(steps.Standard().UndefinedIn(steps.Setting{}, steps.Input{Text: typed, UnderThen: true}))
		if !slices.Contains(hints, want) || strings.Contains(strings.Join(hints, ""), " not ") {
			t.Errorf("%s\ngets %q", typed, hints)
		}
	}
}

func TestAStepOfTheOtherAPIPointsToOneThatServesBoth(t *testing.T) {
	for _, test := range []struct {
		api        cluster.API
		text, want string
	}{
		{cluster.V1, `I subscribe to "app" on channel "fast" starting at "1.0.0"`, `I follow "app" on channel "fast" starting at "1.0.0"`},
		{cluster.V1, `I switch subscription "app" to channel "fast"`, `I switch "app" to channel "fast"`},
		{cluster.V0, `I install extension "app" on channel "fast"`, `I install "app" on channel "fast"`},
		{cluster.V0, `I delete extension "app"`, `I uninstall "app"`},
		{cluster.V0, `I set the version of extension "app" to "1.0.0"`, `I pin "app" to "1.0.0"`},
		{cluster.V0, `I unset the version of extension "app"`, `I unpin "app"`},
		{cluster.V1, `I delete subscription "app"`, `I uninstall "app"`},
		{cluster.V1, `subscription "app" is on channel "fast"`, `"app" is on channel "fast"`},
		{cluster.V0, `I switch extension "app" to channel "fast"`, `I switch "app" to channel "fast"`},
	} {
		err := steps.Standard().Match(test.text).Check(test.api, steps.Input{Text: test.text})
		if hints := hintsOf(err); len(hints) == 0 || hints[0] != test.want {
			t.Errorf("%s under %s: %v", test.text, test.api, err)
		}
	}
}

func TestTheManualsWordingsAreTrue(t *testing.T) {
	page, err := os.ReadFile("../docs/wording.md")
	if err != nil {
		t.Fatal(err)
	}
	forgiven := regexp.MustCompile("(?m)\\| `(.*)` \\| `(.*)` \\|$").FindAllStringSubmatch(string(page), -1)
	refused := regexp.MustCompile("(?m)^\\| `([^`]*)` \\|").FindAllStringSubmatch(string(page), -1)
	if len(forgiven) == 0 || len(refused) == 0 {
		t.Fatal("the page has no tables")
	}
	for _, row := range forgiven {
		if got := steps.Standard().Wording(row[1]); got != row[2] {
			t.Errorf("%s\nis read as %s", row[1], got)
		}
	}
	for _, row := range refused {
		if steps.Standard().Match(row[1]) != nil {
			t.Errorf("%s\nis read as %s", row[1], steps.Standard().Wording(row[1]))
		}
	}
}
