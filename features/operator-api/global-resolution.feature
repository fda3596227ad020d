Feature: All Operators are resolved together

  Every reconcile solves for the whole cluster, so one Operator can hold back
  or break another.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                   | requires        |
      | ledger  | 1.0.0   |          | books.example.com/v1/Entry |                 |
      | ledger  | 2.0.0   | 1.0.0    | books.example.com/v1/Entry |                 |
      | journal | 1.0.0   |          | books.example.com/v1/Entry |                 |
      | payroll | 1.0.0   |          |                            | ledger <2.0.0   |
      | payroll | 2.0.0   | 1.0.0    |                            | ledger >=2.0.0  |
      | abacus  | 1.0.0   |          |                            |                 |

  @olm:2023-04 @olm:2023-10
  Scenario: One bad Operator blocks all others until it is gone
    Given I install extension "missing"
    When I install extension "abacus"
    Then resolution fails with "package 'missing' not found"
    And nothing is installed
    When I delete extension "missing"
    Then "abacus" is installed at "1.0.0"

  @olm:2023-10
  Scenario: A healthy Operator learns of a bad one at its next reconcile, and its workload stays
    Given I install extension "abacus"
    When I install extension "missing"
    Then extension "abacus" has condition "Resolved" "True"
    When I set the version of extension "abacus" to "1.0.0"
    Then extension "abacus" has condition "Resolved" "False" with reason "ResolutionFailed"
    And its message contains "package 'missing' not found"
    And extension "abacus" has condition "Installed" "Unknown" with reason "InstallationStatusUnknown"
    And its message contains "installation has not been attempted as resolution failed"
    And "abacus" is installed at "1.0.0"

  @olm:2023-04 @olm:2023-10
  Scenario: Two Operators cannot name one package
    Given I install extension "abacus" as "first"
    When I install extension "abacus" as "second"
    Then resolution fails
    And its message contains:
      """
      duplicate identifier "required package abacus" in input
      """
    And BundleDeployment "second" does not exist

  @olm:2023-04 @olm:2023-10
  Scenario: A dependency is solved for, but never installed
    When I install extension "payroll"
    Then the installed bundles are:
      | package | version |
      | payroll | 2.0.0   |

  @olm:2023-04 @olm:2023-10
  Scenario: A pinned dependency holds back the package that needs it
    Given I install extension "ledger" at version "1.0.0"
    When I install extension "payroll"
    Then "payroll" is installed at "1.0.0"

  @olm:2023-04 @olm:2023-10
  Scenario: Meeting one of a bundle's requirements is enough
    Given catalog "main" gains bundles:
      | package | version | requires               |
      | audit   | 1.0.0   | ledger >=2.0.0; abacus |
    And I install extension "ledger" at version "1.0.0"
    When I install extension "audit"
    Then "audit" is installed at "1.0.0"
    And "ledger" is installed at "1.0.0"

  @olm:2023-04 @olm:2023-10
  Scenario: A requirement without a provider fails resolution, even on a candidate that would lose
    Given catalog "main" gains bundles:
      | package | version | replaces | requires |
      | audit   | 1.0.0   |          | retired  |
      | audit   | 2.0.0   | 1.0.0    |          |
    When I install extension "audit"
    Then resolution fails with "could not find package dependencies for bundle"
    When I set the version of extension "audit" to "2.0.0"
    Then "audit" is installed at "2.0.0"

  @olm:2023-04
  Scenario: In April a required API needs a provider
    Given catalog "main" gains bundles:
      | package | version | requires                  |
      | audit   | 1.0.0   | books.example.com/v1/Seal |
    When I install extension "audit"
    Then extension "audit" has condition "Ready" "False" with reason "ResolutionFailed"
    And its message contains:
      """
      could not determine dependencies for entity with id 'olm/main/audit/stable/1.0.0':
      could not find gvk dependencies for bundle 'olm/main/audit/stable/1.0.0'
      """

  @olm:2023-10
  Scenario: In October required APIs are ignored
    Given catalog "main" gains bundles:
      | package | version | requires                  |
      | audit   | 1.0.0   | books.example.com/v1/Seal |
    When I install extension "audit"
    Then "audit" is installed at "1.0.0"

  @olm:2023-04
  Scenario: In April two providers of an API conflict, and the conflict reads as a failed lookup
    Given I install extension "ledger"
    When I install extension "journal"
    Then extension "journal" has condition "Ready" "False" with reason "BundleLookupFailed"
    And its message contains:
      """
      entity for package "journal" not found in solution
      """

  @olm:2023-10
  Scenario: In October two providers of an API resolve, and collide on the CRD
    Given I install extension "ledger"
    When I install extension "journal"
    Then extension "journal" has condition "Resolved" "True"
    And extension "journal" has condition "Installed" "False" with reason "InstallationFailed"
    And its message contains:
      """
      CustomResourceDefinition "entrys.books.example.com" in namespace "" exists and cannot be imported
      """
