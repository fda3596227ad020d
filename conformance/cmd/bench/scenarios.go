package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// kinds are the scenarios of the mix, in equal parts. Each "#" becomes the scenario's number, so that no two
// scenarios share a catalog or a package.
var kinds = []string{`
  Scenario: A dependency and an upgrade #
    Given a catalog "main" with bundles:
      | package | version | provides                  | requires |
      | app#    | 1.0.0   |                           | db#      |
      | db#     | 1.0.0   | db.example.com/v1/Cluster |          |
    When I subscribe to "app#"
    Then "db#" is installed at "1.0.0"
    When catalog "main" gains bundles:
      | package | version | replaces | requires |
      | app#    | 1.1.0   | 1.0.0    | db#      |
    Then "app#" went through "1.0.0, 1.1.0"
    And resolution succeeds
`, `
  Scenario: Manual approval #
    Given a catalog "main" with bundles:
      | package | version | replaces | provides           |
      | app#    | 1.0.0   |          | example.com/v1/App |
      | app#    | 1.1.0   | 1.0.0    | example.com/v1/App |
    When I subscribe to "app#" with manual approval
    Then nothing is installed
    And the pending install plan contains:
      | package | version |
      | app#    | 1.1.0   |
    When I approve the pending install plan
    Then "app#" is installed at "1.1.0"
`, `
  Scenario: A channel switch that is held back #
    Given a catalog "main" with bundles:
      | package | version | channel | skipRange | requires   |
      | db#     | 1.2.0   | stable  |           |            |
      | app#    | 4.0.1   | stable  |           | db#        |
      | app#    | 4.1.1   | lts     | <4.1.1    | db# <1.2.0 |
    And I subscribe to "app#"
    And "db#" is installed at "1.2.0"
    When I switch subscription "app#" to channel "lts"
    Then "app#" is installed at "4.0.1"
    And no install plan is pending
`, `
  @olm:v1
  Scenario: An extension is pinned, then upgraded #
    Given a catalog "main" with bundles:
      | package | version | replaces | provides           |
      | app#    | 1.0.0   |          | example.com/v1/App |
      | app#    | 1.1.0   | 1.0.0    | example.com/v1/App |
    When I install extension "app#" at version "1.0.0"
    Then "app#" is installed at "1.0.0"
    When I unset the version of extension "app#"
    Then "app#" went through "1.0.0, 1.1.0"
    And resolution succeeds
`}

func mix(scenarios, perFile int) input {
	return features(scenarios, perFile, func(n int) string {
		return strings.ReplaceAll(kinds[n%len(kinds)], "#", strconv.Itoa(n))
	})
}

// onCatalog has each scenario install one of a few packages of the community catalog.
func onCatalog(scenarios int) input {
	packages := []string{"etcd", "prometheus", "argocd-operator", "rabbitmq-messaging-topology-operator"}
	return features(scenarios, 20, func(n int) string {
		return fmt.Sprintf(`
  Scenario: Install %d
    Given a catalog "community" from %q
    When I subscribe to %q
    Then resolution succeeds
    And subscription %[3]q has no condition "InstallPlanFailed"
    And the install plan of %[3]q has phase "Complete"
    And no install plan is pending
`, n, catalogName, packages[n%len(packages)])
	})
}

func features(scenarios, perFile int, scenario func(n int) string) input {
	return func(folder string) error {
		for first := 0; first < scenarios; first += perFile {
			text := fmt.Appendf(nil, "Feature: From %d\n", first)
			for n := first; n < min(first+perFile, scenarios); n++ {
				text = append(text, scenario(n)...)
			}
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%06d.feature", first)), text, 0o600); err != nil {
				return err
			}
		}
		return nil
	}
}
