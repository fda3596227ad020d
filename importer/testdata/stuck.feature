Feature: Clusters that get stuck, are dumped, and are repaired as the import advises

  Background:
    Given a catalog "shop" with bundles:
      | package   | version | channel | provides                    |
      | wiki      | 1.0.0   | early   | wiki.corp.test/v1/Page      |
      | bystander | 3.0.0   | stable  | bystander.corp.test/v1/Seat |

  Scenario: An orphaned CSV
    Given I subscribe to "bystander"
    And I subscribe to "wiki"
    And I delete subscription "wiki"
    When I subscribe to "wiki"
    Then resolution fails with "is not referenced by a subscription"
    When a dump shows "orphaned-csv" in "wiki.v1.0.0", and I make the first repair
    Then resolution succeeds
    And "wiki" is installed at "1.0.0"

  Scenario: A channel that vanished
    Given I subscribe to "bystander"
    And I subscribe to "wiki"
    When catalog "shop" is replaced with bundles:
      | package   | version | channel | replaces | provides                    |
      | wiki      | 1.1.0   | later   | 1.0.0    | wiki.corp.test/v1/Page      |
      | bystander | 3.0.0   | stable  |          | bystander.corp.test/v1/Seat |
    And a dump shows "no-channel" in "early", and I make the first repair
    Then resolution succeeds
    And "wiki" is installed at "1.1.0"

  Scenario: A dead catalog
    Given a catalog "attic" with bundles:
      | package | version |
      | relic   | 0.1.0   |
    And I subscribe to "bystander"
    And catalog "attic" is unreachable
    When I subscribe to "wiki"
    Then "wiki" is not installed
    When a dump shows "catalog-down" in "attic", and I make the first repair
    Then resolution succeeds
    And "wiki" is installed at "1.0.0"

  Scenario: Two OperatorGroups
    Given I subscribe to "bystander"
    And I apply:
      """
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: surplus}}
      """
    When I subscribe to "wiki"
    Then nothing is installed
    When a dump shows "operator-groups" in "surplus", and I make the first repair
    Then "bystander" is installed at "3.0.0"
    And "wiki" is installed at "1.0.0"

  Scenario: A failed upgrade
    Given I subscribe to "bystander"
    And I subscribe to "wiki"
    And catalog "shop" gains bundles:
      | package | version | channel | replaces | provides               |
      | wiki    | 1.1.0   | early   | 1.0.0    | wiki.corp.test/v1/Page |
    And "wiki" at "1.1.0" in catalog "shop" never becomes ready
    And the CSV of "wiki" at "1.1.0" has phase "Failed"
    When catalog "shop" gains bundles:
      | package | version | channel | replaces | skips | provides               |
      | wiki    | 1.1.1   | early   | 1.0.0    | 1.1.0 | wiki.corp.test/v1/Page |
    Then the CSV of "wiki" at "1.1.0" has phase "Failed"
    When a dump shows "install-failed" in "wiki.v1.1.0", and I make the first repair
    Then "wiki" is installed at "1.1.1"

  Scenario: A channel switch that is held back
    Given catalog "shop" gains bundles:
      | package | version | channel | default | skipRange | provides                    | requires              |
      | ledger  | 1.1.1   | eus     |         |           | ledger.corp.test/v1/Cluster |                       |
      | ledger  | 1.2.0   | fast    | yes     |           | ledger.corp.test/v1/Cluster |                       |
      | till    | 4.0.1   | fast    |         |           |                             | ledger <1.3.0         |
      | till    | 4.1.1   | eus     |         | <4.1.1    |                             | ledger >=1.1.0 <1.2.0 |
    And I subscribe to "till" on channel "fast"
    When I switch subscription "till" to channel "eus"
    Then the installed bundles are unchanged
    When a dump shows "package-conflict" in "ledger 1.2.0", and I make the first repair
    Then "till" is installed at "4.1.1"
    And "ledger" is installed at "1.1.1"

  @olm:v1
  Scenario: A tie between catalogs
    Given a catalog "attic" with bundles:
      | package | version | channel |
      | wiki    | 1.0.0   | early   |
    And I install extension "bystander"
    When I install extension "wiki"
    Then resolution fails with "multiple catalogs"
    When a dump shows "tie" in "attic", and I make the first repair
    Then resolution succeeds
    And "wiki" is installed at "1.0.0"
