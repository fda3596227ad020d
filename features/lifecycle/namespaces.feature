Feature: Operators in different namespaces

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                   |
      | ledger  | 1.0.0   | ledger.example.com/v1/Book |
      | archive | 1.0.0   | ledger.example.com/v1/Book |

  Scenario: Groups that do not overlap can provide the same API
    Given the operator group targets its own namespace
    And I subscribe to "ledger"
    And I work in namespace "other"
    And the operator group targets its own namespace
    When I subscribe to "ledger"
    Then "ledger" is installed at "1.0.0"

  Scenario: Of overlapping groups, the later to provide an API waits until the earlier lets go
    Given I subscribe to "ledger"
    And I work in namespace "other"
    And the operator group targets its own namespace
    When I subscribe to "archive"
    Then the CSV of "archive" at "1.0.0" has phase "Failed" with reason "InterOperatorGroupOwnerConflict"
    When I work in namespace "main"
    And I uninstall "ledger"
    And I work in namespace "other"
    Then "archive" is installed at "1.0.0"

  @lenient
  Scenario: A CSV is copied into the namespaces that it targets, for as long as it exists
    Given I subscribe to "ledger"
    When I work in namespace "other"
    Then ClusterServiceVersion "ledger.v1.0.0" matches:
      """
      status: {phase: Succeeded, reason: Copied}
      """
    And nothing is installed
    When I work in namespace "main"
    And I uninstall "ledger"
    And I work in namespace "other"
    Then ClusterServiceVersion "ledger.v1.0.0" does not exist

  Scenario: A copy goes when the group's targets move elsewhere
    Given I subscribe to "ledger"
    And I work in namespace "other"
    And I work in namespace "third"
    And I work in namespace "main"
    When the operator group targets namespaces "third"
    And I work in namespace "other"
    Then ClusterServiceVersion "ledger.v1.0.0" does not exist

  Scenario: A copy lingers when the group narrows to its own namespace
    Given I subscribe to "ledger"
    And I work in namespace "other"
    And I work in namespace "main"
    When the operator group targets its own namespace
    And I work in namespace "other"
    Then ClusterServiceVersion "ledger.v1.0.0" exists

  Scenario: A Subscription takes a copy for the real thing
    Given I subscribe to "ledger"
    And I work in namespace "other"
    When I subscribe to "ledger"
    Then the subscriptions are:
      | name   | state         |
      | ledger | AtLatestKnown |
    And nothing is installed
