Feature: Install plans apply a bundle, or fail

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
      | mailer  | 1.0.0   |

  Scenario: Each plan of a namespace is one generation on
    Given I subscribe to "ledger"
    When I subscribe to "mailer"
    Then Subscription "mailer" matches:
      """
      status: {installPlanGeneration: 2}
      """

  Scenario: Only five plans are kept, and a Subscription misses its own
    Given I subscribe to "mailer"
    And I subscribe to "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
      | ledger  | 1.2.0   | 1.1.0    |
      | ledger  | 1.3.0   | 1.2.0    |
    Then subscription "mailer" has no condition "InstallPlanMissing"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.4.0   | 1.3.0    |
    Then subscription "mailer" has condition "InstallPlanMissing" "True" with reason "ReferencedInstallPlanNotFound"
    And "mailer" is installed at "1.0.0"

  Scenario: An approved plan waits while its namespace has no OperatorGroup
    Given I subscribe to "ledger" with manual approval
    And I delete the operator group
    When I approve the pending install plan
    Then the install plan of "ledger" has phase "RequiresApproval"
    And its message contains "no operator group found that is managing this namespace"
    And nothing is installed

  Scenario: A failed step fails the plan, and what came before it stays
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        install:
          spec:
            permissions:
              - serviceAccountName: Not_A_Name
                rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      """
    When I subscribe to "ledger"
    Then subscription "ledger" has condition "InstallPlanFailed" "True" with reason "InstallComponentFailed"
    And its message contains "error creating service account: Not_A_Name"
    And the CSV of "ledger" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Scenario: A bundle's other manifests are applied, and go with its CSV
    Given catalog "main" gains "bundles/with-config-map"
    When I subscribe to "notes"
    Then ConfigMap "notes-defaults" matches:
      """
      metadata:
        ownerReferences: [{kind: ClusterServiceVersion, name: notes.v1.0.0}]
      data: {theme: plain}
      """
    When I uninstall "notes"
    Then ConfigMap "notes-defaults" does not exist

  Scenario: A manifest whose API Kubernetes no longer serves fails the plan
    Given catalog "main" gains "bundles/with-removed-api"
    When I subscribe to "notes"
    Then the install plan of "notes" has phase "Failed"
    And its message contains:
      """
      api-server resource not found installing PodDisruptionBudget notes:
      GroupVersionKind policy/v1beta1, Kind=PodDisruptionBudget not found on the cluster
      """
