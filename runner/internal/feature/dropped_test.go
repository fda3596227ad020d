package feature_test

import (
	"strings"
	"testing"
)

const (
	aScenario = "Feature: f\nScenario: s\n"
	aClaim    = "\nThen \"db\" is not installed\n"
	aMatch    = aScenario + "Then Subscription \"db\" matches:\n"
)

func TestAStepInADescriptionIsAFault(t *testing.T) {
	for _, line := range []string{
		`- When I subscribe to "db"`, `1. When I subscribe to "db"`, `a) When I subscribe to "db"`, `Step 2: When I subscribe to "db"`,
		`• when I subscribe to "db"`, `> When I subscribe to "db"`, `- [x] When I subscribe to "db"`, `**When** I subscribe to "db"`,
		`// When I subscribe to "db"`, `1. I subscribe to "db"`, `- When the platform is up`,
		`given that I subscribe to "db"`, `when I subscribe to “db”`, `I subscribe to „db“`, `when I subscribe to 'db'`,
		`WHEN: I subscribe to "db".`, `when  I  subscribe to "db"`, `and then I subscribe to "db"`,
		"When\u00a0I\u00a0subscribe\u00a0to\u00a0\"db\"", "\u200bWhen I subscribe to \"db\"", "\ufeffWhen I subscribe to \"db\"",
		"When\u202fI delete the operator group", `Gegeben sei I subscribe to "db"`, `Étant donné que I subscribe to "db"`, `假如I subscribe to "db"`,
	} {
		if _, err := read(t, aScenario+line+aClaim); err == nil || !strings.HasPrefix(err.Error(), "a.feature:3: ") {
			t.Errorf("%q: error = %v", line, err)
		}
	}
}

func TestOtherDroppedTextIsAFault(t *testing.T) {
	for text, want := range map[string]string{
		"# language: de\nFunktionalität: f\nSzenario: s\ngegeben sei I subscribe to \"db\"\nDann nothing is installed": `4: misspelt keyword "gegeben sei"`,
		"# language: de\nFunktionalität: f\nSzenario: s\nWhen I subscribe to \"db\"\nDann nothing is installed":        "the file's language",
		"Feature: f\n- Given I subscribe to \"db\"\nScenario: s" + aClaim:                                              `2: "-" stands before`,
		"Feature: f\nBackground:\nSenario: t\nWhen I subscribe to \"a\"\nScenario: s" + aClaim:                         `3: misspelt keyword "Senario:"`,
		aMatch + "\"\"\"status: {a: b}\nspec: {}\n\"\"\"":                                                              `4: "status: {a: b}" stands beside`,
		aMatch + "\"\"\" status\nspec: {}\n\"\"\"":                                                                     `4: "status" stands beside`,
		aMatch + "```\nspec: {}\n``` status: {a: b}":                                                                   `6: "status: {a: b}" stands beside`,
		aMatch + "\"\"\"\nspec: {}\n\"\"\" And resolution fails":                                                       `6: "And resolution fails" stands beside`,
		"Feature: f\n@olm:v1 Scenario: s" + aClaim:                                                                     "a.feature:2: ",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\nerror = %v\nwant %s", text, err, want)
		}
	}
}

func TestTextThatMayBeLostIsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		aScenario + `First of all I subscribe to "db"` + aClaim:                                  "ends in a step",
		aScenario + `when the platform is up` + aClaim:                                           "starts like a step",
		"Feature: f\nScenario: s When I subscribe to \"db\"" + aClaim:                            "the heading ends in a step",
		"Feature: f\nBackground: Given I subscribe to \"db\"\nScenario: s" + aClaim:              "the heading ends in a step",
		"Feature: f\nolm:v1\nScenario: s" + aClaim:                                               "looks like a tag",
		aScenario + "Then \"<p>\" is not installed\nExamples:\n| p | v |\n| a | 1 |":             "has no <v>",
		"Feature: f\nBackground:\nGiven x <v>\nScenario: s" + aClaim + "Examples:\n| v |\n| 1 |": "has no <v>",
	} {
		scenarios, err := read(t, text)
		if err != nil || len(scenarios[0].Warnings) != 1 || !strings.Contains(scenarios[0].Warnings[0].Message, want) {
			t.Errorf("%s\ngave %+v, error %v\nwant %s", text, scenarios, err, want)
		}
	}
}

func TestProseAndMediaTypesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"Feature: f\n- When a channel is switched, the operator follows\n1. Given time, all is well\nScenario: s" + aClaim,
		aScenario + "With no edge the upgrade stops,\nand nothing is installed.\nIn the end\nresolution fails." + aClaim,
		aScenario + "This checks that \"db\" is not installed\nwhen its catalog is gone." + aClaim,
		"Feature: f\nScenario: When I subscribe to \"a\"\nWhen I subscribe to \"a\"" + aClaim,
		"Feature: f\nScenario Outline: <why>\nThen \"<P>\" is not installed\nExamples:\n| p | why |\n| a | b |",
		aMatch + "\"\"\"yaml\nspec: {}\n\"\"\" # the end",
		aScenario + "Then my own step:\n\"\"\"sql\nselect 1\n\"\"\"",
	} {
		if scenarios, err := read(t, text); err != nil || len(scenarios[0].Warnings) > 0 {
			t.Errorf("%s\ngave %+v, error %v", text, scenarios, err)
		}
	}
}
