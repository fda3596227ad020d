Feature: Install plans wait for approval

  Background:
    Given a catalog "main" with bundles:
      | package | version | requires |
      | ledger  | 1.0.0   |          |
      | shop    | 1.0.0   | ledger   |
      | mailer  | 1.0.0   |          |

  Scenario: A waiting plan shows on its Subscription
    When I subscribe to "ledger" with manual approval
    Then subscription "ledger" has condition "InstallPlanPending" "True" with reason "RequiresApproval"
    And Subscription "ledger" matches:
      """
      status: {state: UpgradePending, currentCSV: ledger.v1.0.0, installedCSV: null}
      """

  Scenario: One plan holds the dependencies too, and their Subscriptions wait with it
    When I subscribe to "shop" with manual approval
    Then the pending install plan contains:
      | package | version |
      | shop    | 1.0.0   |
      | ledger  | 1.0.0   |
    And the subscriptions are:
      | name |
      | shop |

  Scenario: An idle manual Subscription makes its automatic neighbour wait
    Given I subscribe to "ledger" with manual approval
    And I approve the pending install plan
    When I subscribe to "mailer"
    Then the install plan of "mailer" has phase "RequiresApproval"
    And "mailer" is not installed

  Scenario: A manual Subscription holds nothing up in another namespace
    Given I subscribe to "ledger" with manual approval
    And I work in namespace "other"
    When I subscribe to "mailer"
    Then "mailer" is installed at "1.0.0"

  Scenario: A lone waiting Subscription does not see a newer version
    Given I subscribe to "ledger" with manual approval
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    Then the pending install plan contains:
      | package | version |
      | ledger  | 1.0.0   |

  Scenario: A waiting Subscription sees a newer version while a neighbour is idle
    Given I subscribe to "mailer"
    And I subscribe to "ledger" with manual approval
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    Then the install plan of "ledger" contains:
      | package | version |
      | ledger  | 1.1.0   |

  Scenario: A second plan repeats what is unapproved, and the first can still be approved alone
    Given I subscribe to "ledger" with manual approval
    When I subscribe to "mailer"
    Then the install plan of "mailer" contains:
      | package |
      | ledger  |
      | mailer  |
    When I approve the install plan of "ledger"
    Then the installed bundles are:
      | package |
      | ledger  |

  Scenario: A waiting plan cannot be declined by deleting it
    Given I subscribe to "ledger" with manual approval
    When I delete the install plan of "ledger"
    Then the install plan of "ledger" has phase "RequiresApproval"

  Scenario: The plan that follows a deleted one has the newest version
    Given I subscribe to "ledger" with manual approval
    And catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    When I delete the install plan of "ledger"
    Then the pending install plan contains:
      | package | version |
      | ledger  | 1.1.0   |
