Feature: What is in the way when nothing is installed

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | requires |
      | app     | 1.0.0   |          |          |
      | app     | 1.1.0   | 1.0.0    |          |
      | db      | 1.0.0   |          |          |
      | wiki    | 1.0.0   |          | db       |

  Scenario: Another Subscription's manual approval holds for the whole namespace
    Given I subscribe to "db" with manual approval
    And I approve the pending install plan
    When I subscribe to "app"
    Then "app" is stuck because of "awaiting-approval"
    And its message contains "approval is manual for Subscription "db""

  Scenario: The namespace has no OperatorGroup
    Given I delete the operator group
    When I subscribe to "app"
    Then "app" is stuck because of "operator-groups"

  Scenario: The namespace has two OperatorGroups
    Given I apply:
      """
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: second}}
      """
    When I subscribe to "app"
    Then "app" is stuck because of "operator-groups"
    And its message contains "OperatorGroups "olmspec" and "second""

  @olm:v0 @olm:v1
  Scenario: A catalog that has nothing to do with the package is down
    Given a catalog "other" with bundles:
      | package | version |
      | cache   | 1.0.0   |
    And catalog "other" is unreachable
    When I follow "app"
    Then "app" is stuck because of "catalog-down"
    And its message contains "catalog "other" cannot be read"

  Scenario: A CSV outlived its Subscription
    Given I subscribe to "app"
    And I delete subscription "app"
    When I subscribe to "app"
    Then "app" is stuck because of "orphaned-csv"
    And its message contains "the CSV app.v1.1.0 belongs to no Subscription"

  Scenario: A bystander waits for another Subscription's missing channel
    Given I subscribe to "db" on channel "nightly"
    When I subscribe to "app"
    Then "app" is stuck because of "no-channel"
    And its message contains "Subscription "db" follows channel "nightly""

  Scenario: The chosen bundle never becomes ready
    Given "app" at "1.1.0" in catalog "main" never becomes ready
    When I subscribe to "app" starting at "1.0.0"
    Then "app" is stuck because of "install-failed"

  @olm:v1
  Scenario: OLM v1 refuses a bundle with a dependency
    When I install extension "wiki"
    Then "wiki" is stuck because of "has-dependency"
