Feature: An operator can put off its own upgrade

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | ledger  | 1.0.0   | stable  |          |
      | ledger  | 2.0.0   | next    | 1.0.0    |
    And I subscribe to "ledger"
    And I patch OperatorCondition "ledger.v1.0.0" with:
      """
      spec:
        conditions:
          - {type: Upgradeable, status: "False", reason: Busy, message: migrating, lastTransitionTime: "2024-01-01T00:00:00Z"}
      """

  Scenario: The plan goes ahead, and the new CSV waits
    When I switch subscription "ledger" to channel "next"
    Then the install plan of "ledger" has phase "Complete"
    And the CSV of "ledger" at "1.0.0" has phase "Replacing"
    And the CSV of "ledger" at "2.0.0" has phase "Pending" with reason "OperatorConditionNotUpgradeable"
    And its message contains "the operator is not upgradeable: migrating"

  Scenario Outline: The upgrade ends once the operator no longer objects
    Given I switch subscription "ledger" to channel "next"
    When I patch OperatorCondition "ledger.v1.0.0" with:
      """
      spec:
        conditions:
          - {type: Upgradeable, status: "<status>", reason: Idle, message: done, lastTransitionTime: "2024-01-02T00:00:00Z"}
      """
    Then "ledger" is installed at "2.0.0"

    Examples:
      | status  |
      | True    |
      | Unknown |

  Scenario Outline: An override decides alone, and only True allows
    Given I patch OperatorCondition "ledger.v1.0.0" with:
      """
      spec:
        overrides: [{type: Upgradeable, status: "<status>", reason: Admin, message: decided}]
      """
    When I switch subscription "ledger" to channel "next"
    Then "ledger" is installed at "<version>"
    And the CSV of "ledger" at "2.0.0" has phase "<phase>"

    Examples:
      | status  | version | phase     |
      | True    | 2.0.0   | Succeeded |
      | Unknown | 1.0.0   | Pending   |

  Scenario: Withdrawing the condition leaves an outdated one, which still blocks
    Given I patch OperatorCondition "ledger.v1.0.0" with:
      """
      spec: {conditions: null}
      """
    When I switch subscription "ledger" to channel "next"
    Then the CSV of "ledger" at "2.0.0" has phase "Pending" with reason "OperatorConditionNotUpgradeable"
    And its message contains "is outdated"
