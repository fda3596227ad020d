package steps_test

import (
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/steps"
)

// falseClaims are assertions that must fail after the given steps.
var falseClaims = []struct {
	apis   []cluster.API
	given  string
	claims []string
}{{
	apis:  []cluster.API{cluster.V0, cluster.V1, cluster.October2023},
	given: `When I follow "app" on channel "stable" starting at "1.0.0"`,
	claims: []string{
		"the installed bundles are:\n| package |",
		"the installed bundles are:\n| package | version |\n| app | 1.0.0 |",
		"the installed bundles are:\n| package |\n| app |\n| app |",
		"the installed bundles are:\n| package |\n| app |\n| db |",
		"the installed bundles are:\n| package | catalog |\n| app | |",
		"the installed bundles are:\n| name |\n| app.v1.0.0 |",
		`"app" is installed at "1.0.0"`,
		`"app" is installed at "1.1.0" from catalog "other"`,
		`"db" is installed at "1.0.0"`,
		`"app" is installed at the previous release`,
		`"app" never went through the head`,
		"the installed bundles are:\n| package | version |\n| app | the previous release |",
		`"app" is at the head of channel "fast"`,
		`"app" is at the head of channel "nightly"`,
		`"db" is at the head of channel "stable"`,
		`"app" is not installed`,
		`nothing is installed`,
		`the installed bundles are unchanged`,
		`"app" went through "1.1.0"`,
		`"app" went through "1.1.0, 1.0.0"`,
		`"app" went through "1.0.0, 1.1.0, 2.0.0"`,
		`"app" never went through "1.0.0"`,
		`"app" stays within "1.1.x"`,
		`"db" stays within "1.x"`,
		`"app" loops through "1.0.0, 1.1.0"`,
		`resolution fails`,
		`it is rejected`,
		`the last write warns "anything"`,
		`Namespace "${NAMESPACE}" does not exist`,
		`ConfigMap "app" exists`,
	},
}, {
	apis:  cluster.APIs(),
	given: `When I follow "app" on channel "nightly"`,
	claims: []string{
		`resolution succeeds`,
		`resolution fails with "some other text"`,
		`nothing has failed`,
		"resolution fails\nAnd its message does not contain \"app\"",
		"resolution fails\nAnd its message contains \"some other text\"",
		"resolution fails\nAnd its message contains:\n\"\"\"\nsome other\ntext\n\"\"\"",
	},
}, {
	apis:   cluster.APIs(),
	claims: []string{`resolution succeeds`, `resolution fails`, `nothing has failed`},
}, {
	apis: []cluster.API{cluster.V0, cluster.V1},
	given: `Given a namespace "other"
When I follow "app" on channel "stable" starting at "1.0.0"`,
	claims: []string{
		`"db" is installed`,
		`"ap" is installed`,
		`"app" is installed from catalog "other"`,
		`"app" is installed on channel "fast"`,
		`"app" is installed in namespace "other"`,
		`"app" and "db" are installed`,
		`"db" and "app" are installed`,
		`"app" is not installed at "1.1.0"`,
		`"app.v1.1.0" is not installed`,
		`"app" is not installed in namespace "main"`,
		`"app" is upgraded to "2.0.0"`,
		`"app" is upgraded from "1.1.0"`,
		`"app" is upgraded in namespace "other"`,
		`"db" is upgraded`,
		`"app" is not upgraded`,
		`"db" is not upgraded`,
		`an upgrade is available for "app"`,
		`no upgrade is available for "db"`,
		`no upgrade is available for "app" in namespace "other"`,
		`"app" is pinned`,
		`"app" is on channel "fast"`,
		`"db" is on channel "stable"`,
		`resolution succeeds in namespace "other"`,
		`the installation of "app" fails`,
		`the installation of "ap" fails`,
		`the deployment of "db" is ready`,
		`the deployment of "app" is ready in namespace "other"`,
		`the CRDs of "db" exist`,
		`the CRDs of "db" do not exist`,
		`catalog "main" contains "wiki"`,
		"nothing has failed\nWhen catalog \"main\" is unreachable\nThen catalog \"main\" is ready",
		"nothing has failed\nWhen I roll back \"app\" to \"1.0.0\"\nThen \"app\" is not upgraded",
		`catalog "main" contains "app" at "2.0.0" on channel "stable"`,
		`catalog "main" does not contain "app" at "2.0.0"`,
		`the default channel of "app" is "fast"`,
		`the head of channel "stable" of "app" is "2.0.0"`,
		"nothing has failed\nWhen I install \"db\"\nThen \"app\" is upgraded",
		"nothing has failed\nWhen I install \"db\"\nThen the CRDs of \"db\" do not exist",
		"nothing has failed\nWhen I roll back \"app\" to \"1.0.0\"\nThen \"app\" is upgraded",
		"nothing has failed\nWhen I uninstall \"app\"\nAnd I install \"app\" on channel \"fast\"\nThen \"app\" is upgraded from \"1.1.0\"",
	},
}, {
	apis:  []cluster.API{cluster.V0, cluster.V1},
	given: `When I install "app" at "1.0.0" on channel "stable"`,
	claims: []string{
		`no upgrade is available for "app"`,
		`an upgrade to "2.0.0" is available for "app"`,
		`"app" is pinned at "1.1.0"`,
		`"app" is upgraded`,
	},
}, {
	apis: []cluster.API{cluster.V0, cluster.V1},
	given: `Given "app" at "1.1.0" never becomes ready
When I follow "app" on channel "stable" starting at "1.0.0" in namespace "other"`,
	claims: []string{
		`nothing has failed`,
		`the deployment of "app" is ready in namespace "other"`,
		`the installation of "app" fails with "some other text" in namespace "other"`,
	},
}, {
	apis:   []cluster.API{cluster.V1},
	given:  "Given I install \"db\"\nWhen I uninstall \"db\"\nAnd I install \"app\" on channel \"nightly\"",
	claims: []string{`the CRDs of "db" exist`, `extension "app" has no errors`},
}, {
	apis:   []cluster.API{cluster.V0},
	given:  "Given I install \"db\"\nWhen I install \"app\" on channel \"nightly\"",
	claims: []string{`the installation of "db" fails`, `subscription "app" has no errors`},
}, {
	apis:   []cluster.API{cluster.V0},
	given:  "Given I delete the operator group\nWhen I install \"app\"",
	claims: []string{`nothing has failed`, `subscription "app" has no errors`},
}, {
	apis: []cluster.API{cluster.V0},
	given: `Given "app" requires "db"
And I publish "wiki" at "1.0.0"
And a namespace "other"
And the operator group targets its own namespace
When I install "app"
And I install "wiki"`,
	claims: []string{
		`"app" is installed as a dependency`,
		`no subscription for "db" exists`,
		`a subscription for "db" exists in namespace "other"`,
		`"db" is installed at "2.0.0" as a dependency`,
		`"db" is installed as a dependency of "wiki"`,
		`"db" is installed as a dependency of "db"`,
		`the CSV of "app" is copied to namespace "other"`,
		`the CSV of "app" is copied to namespace "main"`,
	},
}, {
	apis:  []cluster.API{cluster.V0},
	given: `When I subscribe to "app"`,
	claims: []string{
		"the subscriptions are:\n| name |",
		"the subscriptions are:\n| name | channel |\n| app | fast |",
		"the subscriptions are:\n| package | state |\n| app | UpgradePending |",
		"the pending install plan contains:\n| package |\n| app |",
		"the install plan of \"app\" contains:\n| package | version |\n| app | 1.0.0 |",
		"the install plan of \"db\" contains:\n| package |\n| app |",
		`the install plan of "app" has phase "Failed"`,
		`the CSV of "app" at "1.1.0" has phase "Pending"`,
		`the CSV of "app" at "1.1.0" has phase "Succeeded" with reason "Copied"`,
		`the CSV of "app" at "1.0.0" has phase "Succeeded"`,
		`subscription "app" has condition "ResolutionFailed" "False"`,
		`subscription "app" has condition "CatalogSourcesUnhealthy" "True"`,
		`subscription "app" has condition "CatalogSourcesUnhealthy" "False" with reason "Other"`,
		`subscription "app" has no condition "CatalogSourcesUnhealthy"`,
		`subscription "db" has no condition "ResolutionFailed"`,
		`Subscription "db" has no condition "ResolutionFailed"`,
		"Subscription \"db\" matches:\n\"\"\"\nspec: {name: db}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nspec: {channel: fast}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nspec: {chanel: stable}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nspec: {channel: null}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nspec: {}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nstatus: {conditions: []}\n\"\"\"",
		"Subscription \"app\" matches:\n\"\"\"\nstatus: {conditions: [{type: CatalogSourcesUnhealthy}, {type: CatalogSourcesUnhealthy}]}\n\"\"\"",
		`CatalogSource "main" does not exist`,
		`subscription "app" has condition "CatalogSourcesUnhealthy"`,
		`subscription "app" is on channel "fast"`,
		`subscription "app" has state "UpgradePending"`,
		`subscription "db" has no errors`,
		`the CSV of "app" has phase "Failed"`,
		`the CSV of "db" has phase "Succeeded"`,
		`an install plan for "app" is pending`,
		`there are 0 install plans`,
		`there are 2 install plans`,
		"the install plan of \"app\" has steps:\n| kind |\n| ClusterServiceVersion |",
	},
}, {
	apis:  []cluster.API{cluster.V0},
	given: `When I subscribe to "app" with manual approval`,
	claims: []string{
		`no install plan is pending`,
		`an install plan for "db" is pending`,
		`an install plan for "app" at "1.0.0" is pending`,
		`"app" is pinned`,
		"the pending install plan contains:\n| package | version |\n| app | 1.0.0 |",
		"the pending install plan contains:\n| package |",
	},
}, {
	apis: []cluster.API{cluster.V0},
	given: `Given a catalog "circle" with bundles:
| package | version | replaces | skipRange |
| wheel   | 1.0.0   |          | >1.1.0    |
| wheel   | 1.1.0   | 1.0.0    |           |
| wheel   | 1.2.0   | 1.1.0    |           |
When I subscribe to "wheel"`,
	claims: []string{`"wheel" loops through "1.0.0, 1.2.0"`, `"wheel" loops through "1.0.0, 1.1.0, 1.2.0, 1.3.0"`, `"app" loops through "1.0.0, 1.1.0, 1.2.0"`},
}, {
	apis: []cluster.API{cluster.V0},
	given: `Given a catalog "extra" with bundles:
| package | version | requires   |
| wiki    | 1.0.0   | app <1.1.0 |
When I subscribe to "wiki"
And I subscribe to "db"`,
	claims: []string{`"app" is held back by "db"`, `"app" is held back by "app"`, `"wiki" is held back by "app"`, `"app" is stuck because of "no-edge"`},
}, {
	apis:  []cluster.API{cluster.V0, cluster.V1},
	given: `When I follow "app" on channel "stable"`,
	claims: []string{
		`"app" is stuck because of "outside-channel"`,
		`"app" is not installed at "2.0.0" because of "held-back"`,
		`"app" is not installed at "1.1.0" because of "outside-channel"`,
	},
}, {
	apis: []cluster.API{cluster.V0, cluster.V1},
	given: `Given the cluster is OpenShift "4.20"
And "app" at "1.1.0" in catalog "main" has property "olm.maxOpenShiftVersion":
"""
"4.21"
"""
When I follow "app" on channel "stable"
And I follow "db"`,
	claims: []string{
		`the cluster upgrade is blocked by "app"`,
		"I upgrade the cluster to OpenShift \"4.21\"\nAnd the cluster can be upgraded",
		"I upgrade the cluster to OpenShift \"4.22\"\nAnd the cluster upgrade is blocked by \"db\"",
	},
}, {
	apis: []cluster.API{cluster.V0, cluster.V1},
	given: `Given I install "app" on channel "stable"
When I publish "app" at "1.2.0"
When I install "db"`,
	claims: []string{`"app" is not upgraded`},
}, {
	apis: []cluster.API{cluster.V0},
	given: `Given I install "db"
And "app" at "1.1.0" cannot be pulled
When I install "app"
Then the installation of "app" fails`,
	claims: []string{`the installation of "db" fails`},
}, {
	apis: []cluster.API{cluster.V1},
	given: `Given I install "app" at "1.0.0"
And I upgrade "app" to "1.1.0"
And I upgrade "app" to "2.0.0"
When I roll back "app" to "1.1.0"`,
	claims: []string{`"app" is upgraded from "1.0.0" to "1.1.0"`},
}, {
	apis:   []cluster.API{cluster.V1},
	given:  `When catalog "main" has availability "Unavailable"`,
	claims: []string{`catalog "main" is ready`},
}, {
	apis:   []cluster.API{cluster.V1},
	given:  `When I install extension "app" at version "one"`,
	claims: []string{`it is rejected with "some other text"`},
}, {
	apis:   []cluster.API{cluster.V1},
	given:  `When I install extension "app"`,
	claims: []string{`extension "app" has condition "Installed" "False"`, `extension "app" has no condition "Installed"`},
}}

func TestEveryAssertionFailsWhenItsClaimIsFalse(t *testing.T) {
	shown := map[*steps.Step]bool{}
	for _, group := range falseClaims {
		for _, api := range group.apis {
			for _, claim := range group.claims {
				results := runtest.Run(t, scenario(t, api, group.given+"\nThen "+claim), runner.Options{})
				result := results.Scenarios[0]
				last := result.Steps[len(result.Steps)-1]
				if result.Failure == nil || result.Failure.Cause != reports.FalseClaim || last.Status != reports.Failed {
					t.Errorf("@olm:%s %s\ndid not fail as a false claim:\n%s", api, claim, runtest.Text(t, results))
				}
				shown[steps.Standard().Match(last.Text)] = true
			}
		}
	}
	for _, step := range steps.Standard().Steps() {
		if step.Asserts() && !shown[step] {
			t.Errorf("no false claim is tried for: %s", step.Phrase)
		}
	}
}

func TestABadStepFailsItsScenarioWithLineAndCause(t *testing.T) {
	const table = "Given a catalog \"c\" with bundles:\n"
	const matches = "When I subscribe to \"app\"\nThen Subscription \"app\" matches:\n\"\"\"\n"
	for _, test := range []struct {
		api cluster.API
		// The line at fault starts with a caret.
		steps, want string
	}{
		{"v0", `^When I subscibe to "app"`, `undefined step; the nearest is: I subscribe to "app"`},
		{"v0", `^When I subscribe to “app”`, "curly quotes"},
		{"v0", `^When I subscribe to  "app"`, "several spaces"},
		{"v1", `^Then ClusterObjectSet "app" does not exist`, "experimental feature set"},
		{"v1", "When I apply:\n\"\"\"\n^{apiVersion: olm.operatorframework.io/v1, kind: ClusterObjectSet, metadata: {name: x}}\n\"\"\"", "experimental feature set"},
		{"v0", table + "^| package | verison |\n| a | 1.0.0 |", `unknown column "verison"; did you mean "version"?`},
		{"v0", table + "^| package |\n| a |", `needs a column "version"`},
		{"v0", table + "^| package | version | Package |\n| a | 1.0.0 | a |", "comes twice"},
		{"v0", table + "| package | version |\n| a | 1.0.0 |\n| | |\n^| a | 1.1 |", `"1.1"`},
		{"v0", table + "| package | version | skipRange |\n^| a | 1.0.0 | ~1.2.3 |", "~1.2.3"},
		{"v0", "^" + table, "needs a table"},
		{"v0", "^" + table + "| package | version |\n| a | 1.0.0 |\n| a | 2.0.0 |\nAnd catalog \"c\" has priority 1\nAnd catalog \"main\" has priority 2", `catalog "c": invalid package "a"`},
		{"v0", table + "| package | version |\n| a | 1.0.0 |\n^And catalog \"c\" gains bundles:\n| package | version |\n| a | 2.0.0 |\nAnd catalog \"c\" has priority 1", "multiple channel heads"},
		{"v0", `^Given a catalog "c" from "nowhere.yaml"`, "nowhere.yaml"},
		{"v0", `^Given a catalog "main" from "wiki-catalog.yaml"`, "exists already"},
		{"v0", `^Given catalog "mian" has priority 1`, `did you mean "main"?`},
		{"v0", `^Given catalog "main" has priority high`, "not a whole number"},
		{"v0", `^Then "app" is installed at "1.0"`, `bad version "1.0"`},
		{"v0", `^Then "app" went through "1.0.0, two"`, `bad version "two"`},
		{"v0", "Then the installed bundles are:\n| version |\n^| v1 |", `bad version "v1"`},
		{"v0", `^Then Subscripton "app" does not exist`, `unknown Kind "Subscripton"; did you mean "Subscription"?`},
		{"v0", `^Then ClusterExtension "app" does not exist`, "no meaning for @olm:v0"},
		{"v0", `^Then extension "app" has no condition "Installed"`, "no meaning for @olm:v0"},
		{"v0", `^When I install extension "app"`, "no meaning for @olm:v0"},
		{"v1", `^Then no install plan is pending`, "no meaning for @olm:v1"},
		{"2023-04", `^When I install extension "app" from catalog "main"`, "no meaning for @olm:2023-04"},
		{"v0", "When I subscribe to \"app\" on channel \"x\"\nThen resolution fails\n^And its message contains \" \"", "the text is empty"},
		{"v0", "When I subscribe to \"app\"\nThen resolution succeeds\n^And its message contains \"a\"", "there is no message"},
		{"v0", "When I subscribe to \"app\"\n^Then subscription \"app\" has no condition \"ResolutionFaild\"", `did you mean "ResolutionFailed"?`},
		{"v0", "When I subscribe to \"app\"\n^Then subscription \"app\" has no condition \"Failed\"", "known: ResolutionFailed"},
		{"v1", "When I install extension \"app\"\n^Then extension \"app\" has no condition \"ResolutionFailed\"", "no ClusterExtension has a condition"},
		{"v0", table + "| package | version |\n| widgets | 1.0.0 |\n^Then \"widgest\" is not installed", `did you mean "widgets"?`},
		{"v0", strings.Replace(matches, "Then", "^Then", 1) + "status: {instaledCSV: null}\n\"\"\"", `unknown field "status.instaledCSV"`},
		{"v0", table + "| package | version |\n| a | 1.0.0+7 |\nWhen I subscribe to \"a\"\n^Then \"a\" never went through \"1.0.0\"", `did you mean "1.0.0+7"?`},
		{"v0", "Given I delete catalog \"main\"\n^When I subscribe to \"app\"", `no catalog has package "app"`},
		{"v0", "Given catalog \"main\" is local to the namespace\nAnd I work in namespace \"b\"\n^When I subscribe to \"app\"", "local to another namespace"},
		{"v0", `^Then "App" is not installed`, `did you mean "app"?`},
		{"v0", `^Then "app, db" never went through "1.0.0"`, "not the name of one package"},
		{"v0", `^Then "<package>" is not installed`, "no Examples table fills in"},
		{"v0", `^Then ConfigMap "of-<package>" does not exist`, "no Examples table fills in"},
		{"v1", "When I install extension \"app\" as \"mine\"\n^Then \"mine\" is not installed", `did you mean "app"?`},
		{"v0", "When I subscribe to \"app\"\n^Then ClusterServiceVersion \"app\" does not exist", `did you mean "app.v1.1.0"?`},
		{"v0", `^Then subscription "app" has condition "Installed" "true"`, `did you mean "True"?`},
		{"v0", `^Then the CSV of "app" at "1.0.0" has phase "Suceeded"`, `did you mean "Succeeded"?`},
		{"v0", `^Then Namespace "${NAMESPCE}" does not exist`, `did you mean "NAMESPACE"?`},
		{"v0", `^Then ConfigMap "${IMAGE:main/app/9.0.0}" does not exist`, "9.0.0"},
		{"v0", "When I apply:\n\"\"\"\napiVersion: v1\nkind: ConfigMap\n^metadata: name: x\n\"\"\"", "invalid YAML"},
		{"v0", matches + "spec: {name: app}\n^---\nspec: {name: db}\n\"\"\"", "a further document starts here"},
		{"v0", matches + "^  spec: {name: app}\nstatus: {state: Other}\n\"\"\"", "invalid YAML"},
		{"v0", matches + "spec:\n  name: db\n^  name: app\n\"\"\"", `key "name" already set`},
		{"v0", "When I apply:\n\"\"\"\n^{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, dta: {}}\n\"\"\"", `unknown field "dta"`},
		{"v0", `^Then "app" stays within "soon"`, `bad range "soon"`},
		{"v0", `^When I follow "db" starting at the previous release`, "no release before its head"},
		{"v0", `^Then "app" is installed at the bundle just gained`, `no catalog has gained a bundle of "app"`},
		{"v0", "When catalog \"main\" gains bundles:\n| package | version | channel |\n| db | 1.0.0 | lts |\n^Then \"db\" never went through the bundle just gained", "0 new bundles"},
		{"v0", `^Then "app" never went through every version`, "only for the version at which a package starts"},
		{"v0", `^Then "ap" never went through the head`, `did you mean "app"?`},
		{"v0", `^When I follow "app" on channel "stabel" starting at every version`, `did you mean "stable"?`},
		{"v0", "When I follow \"app\" starting at every version\n^And I follow \"db\" starting at every version", "only one step"},
		{"v0", `^Then "app" requires "db"`, "would change the cluster and check nothing"},
		{"v0", `^Then the head of channel "stable" of "app" is the head`, "could not fail"},
		{"v0", `^Then catalog "main" contains "app" on channel ""`, "name is empty"},
		{"v0", "When I subscribe to \"app\" on channel \"x\"\nThen resolution fails\n^And its message does not contain \"app\" in namespace \"main\"", "could not fail"},
		{"v0", `^When I wait 30 seconds`, "each step waits until OLM has settled"},
		{"v0", `^When I follow "${PACKAGE}"`, "give it a value with --set PACKAGE=VALUE"},
		{"v0", table + "| package | version |\n^| a | ${VERSION} |", "${VERSION} is not set"},
		{"v0", `^Then "app" is not installed in namespace "mian"`, `did you mean "main"?`},
		{"v1", `^Then ClusterExtension "app" does not exist in namespace "main"`, "is in no namespace"},
		{"2023-04", `^When I install "app" in namespace "other"`, "no meaning for @olm:2023-04"},
		{"v1", `^When I install "app" with manual approval`, "no meaning for @olm:v1"},
		{"v0", `^When I publish "app" at "1.1.0"`, "has app 1.1.0 already"},
		{"v0", `^When I publish "app" at "1.0.1"`, "is below 1.1.0"},
		{"v0", `^When I publish "app" at "1.2.0" with skipRange "soon"`, "is not a range"},
		{"v0", `^When I remove "ap" from catalog "main"`, `did you mean "app"?`},
		{"v0", `^When I remove "app" at "2.0.0" from channel "stable"`, "has no entry for app 2.0.0"},
		{"v0", `^When I remove channel "" of "app"`, "name is empty"},
		{"v0", `^When I remove channel "stable" of "app"`, "it is the default"},
		{"v0", `^When I set the default channel of "app" to "fats"`, `did you mean "fast"?`},
		{"v0", `^Given "app" supports only install mode "OwnNamespaces"`, `did you mean "OwnNamespace"?`},
		{"v0", `^Then subscription "app" has state "AtLatest"`, "Subscription state"},
		{"v0", `^Then catalog "main" does not contain "App"`, `did you mean "app"?`},
		{"v0", "When I install \"app\"\n^Then the CRDs of \"app\" do not exist", "has no CRD"},
		{"v0", "When I install \"app\"\n^And I unpin \"app\"", "is not pinned"},
		{"v1", "When I install \"app\" at \"1.0.0\"\n^And I roll back \"app\" to \"1.1.0\"", "no way back"},
		{"v0", "When I install \"app\" with manual approval\n^And I approve the install plan of \"app\" at \"1.0.0\"", "and not for 1.0.0"},
		{"v0", "When I install \"app\"\n^And I delete the CSV of \"app\" at \"1.0.0\"", "which has [app.v1.1.0]"},
		{"v0", `^When I approve all install plans`, "no install plan is pending"},
		{"v0", table + "| package | version | replaces | skipRange |\n| w | 1.0.0 | | >1.1.0 |\n| w | 1.1.0 | 1.0.0 | |\n| w | 1.2.0 | 1.1.0 | |\nWhen I install \"w\" with manual approval\n^And I approve all install plans", "upgrade loop"},
		{"v0", `^When I approve the pending install plan`, "no install plan is pending"},
		{"v1", `^When I install extension "app" at version "one"`, "invalid version expression"},
		{"v0", table + "| package | version | replaces | skipRange |\n| w | 1.0.0 | | >1.1.0 |\n| w | 1.1.0 | 1.0.0 | |\n| w | 1.2.0 | 1.1.0 | |\n^When I subscribe to \"w\"", "upgrade loop"},
	} {
		feature := scenario(t, test.api, test.steps+"\nThen nothing is installed")
		wantLine := 1 + strings.Count(feature[:strings.Index(feature, "\n^")+1], "\n")
		failure := runtest.Run(t, strings.Replace(feature, "\n^", "\n", 1), runner.Options{}).Scenarios[0].Failure
		if failure == nil || failure.Cause == reports.FalseClaim || failure.Line != wantLine || !strings.Contains(failure.Message, test.want) {
			t.Errorf("%s\nfailure = %+v\nwant an error on line %d with %q", test.steps, failure, wantLine, test.want)
		}
	}
}
