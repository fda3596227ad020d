Feature: Catalogs that are missing or broken

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
    And a catalog "spare" with bundles:
      | package | version |
      | mailer  | 1.0.0   |

  Scenario: Working catalogs are reported as healthy
    When I subscribe to "ledger"
    Then subscription "ledger" has condition "CatalogSourcesUnhealthy" "False" with reason "AllCatalogSourcesHealthy"

  Scenario: A Subscription misses its deleted catalog, and its operator runs on
    Given I subscribe to "ledger"
    When I delete catalog "main"
    Then subscription "ledger" has condition "CatalogSourcesUnhealthy" "True" with reason "UnhealthyCatalogSourceFound"
    And its message contains "targeted catalogsource olm/main missing"
    And resolution fails with "no operators found from catalog main in namespace olm"
    And "ledger" is installed at "1.0.0"

  Scenario: With no catalog at all, the Subscription says so
    Given I subscribe to "ledger"
    When I delete catalog "spare"
    And I delete catalog "main"
    Then subscription "ledger" has condition "CatalogSourcesUnhealthy" "True" with reason "NoCatalogSourcesFound"
    And resolution fails with "no operators found from catalog main"

  Scenario: An unreachable catalog stops resolution, yet counts as healthy
    Given I subscribe to "ledger"
    When catalog "spare" is unreachable
    Then subscription "ledger" has condition "ResolutionFailed" "True" with reason "ErrorPreventedResolution"
    And subscription "ledger" has condition "CatalogSourcesUnhealthy" "False"
    And "ledger" is installed at "1.0.0"

  Scenario: Deleting the broken catalog lets the install go ahead
    Given catalog "spare" is unreachable
    And I subscribe to "ledger"
    When I delete catalog "spare"
    Then "ledger" is installed at "1.0.0"

  Scenario: A broken local catalog does no harm in other namespaces
    Given catalog "spare" is local to the namespace
    And catalog "spare" is unreachable
    When I work in namespace "other"
    And I subscribe to "ledger"
    Then "ledger" is installed at "1.0.0"

  Scenario: A CatalogSource with neither image nor address is unhealthy, and stops resolution
    Given I apply:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: CatalogSource
      metadata: {name: hollow}
      spec: {sourceType: grpc}
      """
    When I subscribe to "ledger"
    Then resolution fails with "no registry client established for catalogsource ${NAMESPACE}/hollow"
    And subscription "ledger" has condition "CatalogSourcesUnhealthy" "True" with reason "UnhealthyCatalogSourceFound"

  Scenario: An OperatorGroup can hide the global catalogs, even from a Subscription that names one
    Given I patch OperatorGroup "olmspec" with:
      """
      metadata:
        annotations: {olm.operatorframework.io/exclude-global-namespace-resolution: "true"}
      """
    When I subscribe to "ledger"
    Then resolution fails with "no operators found from catalog main in namespace olm"
    And subscription "ledger" has condition "CatalogSourcesUnhealthy" "False"
