Feature: A new CSV replaces the old one

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |

  Scenario: The new CSV takes over the Deployment, and the old CSV goes
    Given I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | skipRange | skips |
      | ledger  | 2.0.0   | <2.0.0    | 1.0.0 |
    Then ClusterServiceVersion "ledger.v1.0.0" does not exist
    And ClusterServiceVersion "ledger.v2.0.0" matches:
      """
      spec: {replaces: ledger.v1.0.0}
      """
    And Deployment "ledger" matches:
      """
      metadata:
        ownerReferences: [{name: ledger.v2.0.0}]
      """

  Scenario: A failed upgrade is not rolled back, and no later version mends it
    Given I subscribe to "ledger"
    And catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    And "ledger" at "1.1.0" in catalog "main" never becomes ready
    Then the CSV of "ledger" at "1.0.0" has phase "Replacing" with reason "BeingReplaced"
    And its message contains "being replaced by csv: ledger.v1.1.0"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.2.0   | 1.1.0    |
    Then resolution fails with "clusterserviceversion ledger.v1.0.0 exists and is not referenced by a subscription"
    And ClusterServiceVersion "ledger.v1.2.0" does not exist

  Scenario: A CSV that never worked keeps its successor waiting
    Given "ledger" at "1.0.0" in catalog "main" never becomes ready
    And I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    Then the CSV of "ledger" at "1.0.0" has phase "Failed"
    And the CSV of "ledger" at "1.1.0" has phase "Pending"

  Scenario: An upgrade cannot change the selector of a Deployment
    Given I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    And "ledger" at "1.1.0" in catalog "main" has its CSV patched with:
      """
      spec:
        install:
          spec:
            deployments:
              - name: ledger
                spec:
                  selector: {matchLabels: {app: renamed}}
                  template:
                    metadata: {labels: {app: renamed}}
                    spec: {containers: [{name: operator, image: "operators.olmspec.invalid/operator:v1"}]}
      """
    Then the CSV of "ledger" at "1.1.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "field is immutable"
    And "ledger" is installed at "1.0.0"

  Scenario: Two versions that upgrade to each other end up waiting for each other
    Given catalog "main" gains bundles:
      | package | version | replaces | skipRange |
      | wheel   | 1.0.0   |          | >1.0.0    |
      | wheel   | 1.1.0   | 1.0.0    |           |
    When I subscribe to "wheel"
    Then "wheel" loops through "1.0.0, 1.1.0"
    And the CSV of "wheel" at "1.0.0" has phase "Replacing"
    And the CSV of "wheel" at "1.1.0" has phase "Replacing"
    And resolution fails

  Scenario: A bundle comes back, and a requirement ends the circle
    Given catalog "main" gains bundles:
      | package | version | replaces | skipRange | requires     |
      | wheel   | 1.0.0   |          | >1.1.0    |              |
      | wheel   | 1.1.0   | 1.0.0    |           |              |
      | wheel   | 1.2.0   | 1.1.0    |           | brake <2.0.0 |
      | brake   | 1.0.0   |          |           |              |
      | brake   | 2.0.0   | 1.0.0    |           | wheel <1.1.0 |
    When I subscribe to "wheel" starting at "1.0.0"
    Then "wheel" went through "1.0.0, 1.1.0, 1.2.0, 1.0.0"
    And "brake" is installed at "2.0.0"

  Scenario: Rolling back to the version that a CSV replaces never finishes
    Given catalog "main" gains bundles:
      | package | version | channel  | replaces |
      | ledger  | 1.1.0   | stable   | 1.0.0    |
      | ledger  | 1.0.0   | rollback | 1.1.0    |
    And I subscribe to "ledger"
    When I switch subscription "ledger" to channel "rollback"
    Then the CSV of "ledger" at "1.0.0" has phase "Replacing"
    And the CSV of "ledger" at "1.1.0" has phase "Replacing"
