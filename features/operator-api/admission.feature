Feature: What an Operator's spec may say

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
      | abacus  | 1.0.0   |

  @olm:2023-04 @olm:2023-10
  Scenario Outline: The CRD refuses a malformed field
    When I install extension <request>
    Then it is rejected with "<message>"

    Examples:
      | request                                             | message                               |
      | "ledger.books" as "ledger"                          | spec.packageName in body should match |
      | "ledger" on channel "Stable"                        | spec.channel in body should match     |
      | "ledger" at version "latest"                        | spec.version in body should match     |
      | "the-ledger-of-the-accounts-department-second-floor" | spec.packageName: Too long            |

  @olm:2023-04
  Scenario: In April a version cannot be a range
    When I install extension "ledger" at version ">=1.0.0"
    Then it is rejected with "spec.version in body should match"

  @olm:2023-04
  Scenario: In April a version that only the CRD accepts is an invalid spec
    When I install extension "ledger" at version "99999999999999999999.0.0"
    Then extension "ledger" has condition "Ready" "False" with reason "InvalidSpec"
    And its message contains "invalid .spec.version"

  @olm:2023-10
  Scenario: In October a range that only the CRD accepts stops its Operator, and fails the others
    When I install extension "ledger" at version "1.*]"
    Then extension "ledger" has condition "Resolved" "Unknown" with reason "ResolutionUnknown"
    And its message contains "validation has not been attempted as spec is invalid"
    When I install extension "abacus"
    Then extension "abacus" has condition "Resolved" "False" with reason "ResolutionFailed"
    And its message contains "invalid version range '1.*]'"

  @olm:2023-04 @olm:2023-10
  Scenario: The package can be changed
    Given I install extension "ledger"
    When I patch Operator "ledger" with:
      """
      spec: {packageName: abacus}
      """
    Then the installed bundles are:
      | package |
      | abacus  |
    And Namespace "ledger-system" does not exist
