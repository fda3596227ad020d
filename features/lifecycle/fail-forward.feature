Feature: Failing forward gets past a broken version

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
    And the operator group allows failing forward

  Scenario: An edge from the failed CSV is taken, and the whole chain goes
    Given I subscribe to "ledger"
    And catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    And "ledger" at "1.1.0" in catalog "main" never becomes ready
    Then the CSV of "ledger" at "1.1.0" has phase "Failed"
    And resolution succeeds
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.2.0   | 1.1.0    |
    Then the installed bundles are:
      | package | version |
      | ledger  | 1.2.0   |
    And "ledger" never went through "1.1.0"

  Scenario: An upgrade that is stuck in Pending gets no relief
    Given I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
      | ledger  | 1.2.0   | 1.1.0    |
    And "ledger" at "1.1.0" in catalog "main" has its CSV patched with:
      """
      spec: {minKubeVersion: 99.0.0}
      """
    Then the CSV of "ledger" at "1.1.0" has phase "Pending"
    And resolution fails
    And ClusterServiceVersion "ledger.v1.2.0" does not exist

  Scenario: A plan that fails before its CSV exists gives way to a plan for another target
    Given I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    And "ledger" at "1.1.0" in catalog "main" has its CSV patched with:
      """
      metadata: {labels: {tier: "not a label value"}}
      """
    Then the subscriptions are:
      | name   | state         |
      | ledger | UpgradeFailed |
    When catalog "main" gains bundles:
      | package | version | replaces | skips |
      | ledger  | 1.2.0   | 1.0.0    | 1.1.0 |
    Then "ledger" went through "1.0.0, 1.2.0"
