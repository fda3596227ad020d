Feature: Only the olm.deprecated property keeps a bundle from being installed

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | ledger  | 1.0.0   |          |
      | ledger  | 2.0.0   | 1.0.0    |

  Scenario: A head with the property gives way to the entry below it
    Given "ledger" at "2.0.0" in catalog "main" has property "olm.deprecated":
      """
      {}
      """
    When I subscribe to "ledger"
    Then "ledger" is installed at "1.0.0"
    And resolution succeeds

  Scenario: A starting version with the property is unsatisfiable
    Given "ledger" at "1.0.0" in catalog "main" has property "olm.deprecated":
      """
      {}
      """
    When I subscribe to "ledger" starting at "1.0.0"
    Then resolution fails with "/stable/ledger.v1.0.0 is deprecated"

  Scenario: A deprecation notice changes no choice
    Given catalog "main" deprecates "ledger" at "2.0.0" with message "loses data"
    When I subscribe to "ledger"
    Then "ledger" is installed at "2.0.0"
