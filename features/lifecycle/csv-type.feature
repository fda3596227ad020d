Feature: A CSV must say what it is

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
      | sloppy  | 1.0.0   |

  Scenario: One CSV without an apiVersion is reported on every Subscription, and holds back their upgrades
    Given "sloppy" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      apiVersion: null
      """
    And I subscribe to "ledger"
    And I subscribe to "sloppy"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    Then subscription "ledger" has condition "BundleUnpackFailed" "True" with reason "ErrorPreventedUnpacking"
    And "ledger" is installed at "1.0.0"
    When I delete subscription "sloppy"
    Then "ledger" is installed at "1.1.0"
    And subscription "ledger" has no condition "BundleUnpackFailed"

  @variant:unchecked-csv-apiversion
  Scenario: Before the check, the CSV was created and waited for its service account
    Given "sloppy" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      apiVersion: null
      """
    When I subscribe to "sloppy"
    Then the CSV of "sloppy" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"
    And ServiceAccount "sloppy" does not exist

  @variant:unchecked-csv-apiversion @lenient
  Scenario: Before the check, a CSV without permissions got away with it
    Given "sloppy" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      apiVersion: null
      spec: {install: {spec: {permissions: null}}}
      """
    When I subscribe to "sloppy"
    Then "sloppy" is installed at "1.0.0"

  @variant:plan-fails-on-csv-apiversion
  Scenario: When plans made the check, the Subscription mirrored their failure
    Given "sloppy" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      apiVersion: null
      """
    When I subscribe to "sloppy"
    Then subscription "sloppy" has condition "InstallPlanFailed" "True" with reason "InstallCheckFailed"
    And subscription "sloppy" has no condition "BundleUnpackFailed"
