Feature: A Subscription reports on its operator

  Background:
    Given a catalog "main" with bundles:
      | package | version | requires |
      | ledger  | 1.0.0   |          |
      | shop    | 1.0.0   | ledger   |

  Scenario: A Subscription names the CSV that it wants and the one that it has
    When I subscribe to "ledger"
    Then Subscription "ledger" matches:
      """
      status:
        state: AtLatestKnown
        currentCSV: ledger.v1.0.0
        installedCSV: ledger.v1.0.0
        installPlanGeneration: 1
      """

  Scenario: A CSV counts as installed for its Subscription even if it does not work
    Given "ledger" at "1.0.0" in catalog "main" never becomes ready
    When I subscribe to "ledger"
    Then nothing is installed
    And the install plan of "ledger" has phase "Complete"
    And Subscription "ledger" matches:
      """
      status: {state: AtLatestKnown, installedCSV: ledger.v1.0.0}
      """

  Scenario: A failed resolution is reported on every Subscription, until its cause is gone
    Given I subscribe to "ledger"
    When I subscribe to "mirage"
    Then subscription "ledger" has condition "ResolutionFailed" "True" with reason "ConstraintsNotSatisfiable"
    When I delete subscription "mirage"
    Then subscription "ledger" has no condition "ResolutionFailed"

  Scenario: A dependency gets a generated Subscription, which is always automatic
    Given I subscribe to "shop" with manual approval
    When I approve the pending install plan
    Then Subscription "ledger-stable-main-olm" matches:
      """
      metadata:
        labels: {olm.managed: "true"}
        ownerReferences: []
      spec:
        name: ledger
        channel: stable
        source: main
        startingCSV: ledger.v1.0.0
        installPlanApproval: Automatic
      status: {state: AtLatestKnown, installedCSV: ledger.v1.0.0}
      """

  Scenario: A channel whose name cannot be part of a Subscription's name fails the plan
    Given catalog "main" gains bundles:
      | package | version | channel | requires |
      | vault   | 1.0.0   | LTS     |          |
      | bank    | 1.0.0   | stable  | vault    |
    When I subscribe to "bank"
    Then the install plan of "bank" has phase "Failed"
    And its message contains "error creating subscription vault-LTS-main-olm"
    And nothing is installed

  Scenario: A Subscription and its CSV are labelled as parts of one operator
    When I subscribe to "ledger"
    Then Subscription "ledger" matches:
      """
      metadata:
        labels: {"operators.coreos.com/ledger.${NAMESPACE}": ""}
      """
    And ClusterServiceVersion "ledger.v1.0.0" matches:
      """
      metadata:
        labels: {"operators.coreos.com/ledger.${NAMESPACE}": "", olm.managed: "true"}
      """

  Scenario: A Subscription's config reaches the running Deployment
    Given I subscribe to "ledger"
    When I patch Subscription "ledger" with:
      """
      spec:
        config:
          env: [{name: LOG_LEVEL, value: debug}]
      """
    Then "ledger" is installed at "1.0.0"
    And Deployment "ledger" matches:
      """
      spec:
        template:
          spec:
            containers:
              - env:
                  - {name: LOG_LEVEL, value: debug}
                  - {name: OPERATOR_CONDITION_NAME, value: ledger.v1.0.0}
      """
