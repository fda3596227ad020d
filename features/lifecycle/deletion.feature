Feature: Deleting a part of an operator

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                   | requires |
      | ledger  | 1.0.0   | ledger.example.com/v1/Book |          |
      | shop    | 1.0.0   |                            | ledger   |
      | mailer  | 1.0.0   |                            |          |

  Scenario: Without its Subscription an operator runs on, and never upgrades
    Given I subscribe to "ledger"
    And I subscribe to "mailer"
    When I delete subscription "ledger"
    And catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    Then "ledger" is installed at "1.0.0"
    And resolution succeeds

  Scenario: Subscribing again fails until the old CSV is deleted
    Given I subscribe to "ledger"
    And I delete subscription "ledger"
    When I subscribe to "ledger"
    Then resolution fails with "clusterserviceversion ledger.v1.0.0 exists and is not referenced by a subscription"
    When I delete ClusterServiceVersion "ledger.v1.0.0"
    Then "ledger" is installed at "1.0.0"
    And resolution succeeds

  Scenario: A CSV takes its workload with it, and leaves the CRDs and their data
    Given I subscribe to "ledger"
    And I apply:
      """
      apiVersion: ledger.example.com/v1
      kind: Book
      metadata: {name: accounts}
      """
    When I uninstall "ledger"
    Then Deployment "ledger" does not exist
    And ServiceAccount "ledger" does not exist
    And OperatorCondition "ledger.v1.0.0" does not exist
    And Book "accounts" exists

  Scenario: A deleted CSV is not installed again
    Given I subscribe to "ledger"
    When I delete ClusterServiceVersion "ledger.v1.0.0"
    Then nothing is installed
    And Subscription "ledger" matches:
      """
      status: {state: UpgradePending, installedCSV: ledger.v1.0.0}
      """

  Scenario: An uninstalled dependency comes back only with the next plan
    Given I subscribe to "shop"
    When I uninstall "ledger"
    Then the installed bundles are:
      | package |
      | shop    |
    And resolution succeeds
    When I subscribe to "mailer"
    Then "ledger" is installed at "1.0.0"

  Scenario: Deleting a finished plan does no harm
    Given I subscribe to "ledger"
    When I delete the install plan of "ledger"
    Then subscription "ledger" has condition "InstallPlanMissing" "True" with reason "ReferencedInstallPlanNotFound"
    And the installed bundles are unchanged

  Scenario: A waiting plan goes with the last of its Subscriptions
    Given I subscribe to "ledger" with manual approval
    When I delete subscription "ledger"
    Then no install plan is pending
