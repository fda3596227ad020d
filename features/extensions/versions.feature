@olm:v1
Feature: An extension's version range

  The range is in the dialect of Masterminds/semver, and the highest bundle
  inside it is installed.

  Background:
    Given a catalog "main" with bundles:
      | package | version    | replaces |
      | ledger  | 0.2.3      |          |
      | ledger  | 0.3.0      | 0.2.3    |
      | ledger  | 1.2.0      | 0.3.0    |
      | ledger  | 1.2.9      | 1.2.0    |
      | ledger  | 1.10.0     | 1.2.9    |
      | ledger  | 2.0.0      | 1.10.0   |
      | ledger  | 2.1.0-rc.1 | 2.0.0    |

  Scenario Outline: The highest version in the range is installed, in one go
    When I install extension "ledger" at version "<range>"
    Then "ledger" went through "<version>"

    Examples:
      | range            | version |
      | v1.2.0           | 1.2.0   |
      | 1.x              | 1.10.0  |
      | <=1.2            | 1.2.9   |
      | ~1.2.0           | 1.2.9   |
      | ^0.2.3           | 0.2.3   |
      | >=1.0.0, !=2.0.0 | 1.10.0  |
      | 0.3.0 \|\| 1.2.0 | 1.2.0   |

  Scenario: A range leaves out pre-releases, unless it names one
    When I install extension "ledger" at version "*"
    Then "ledger" is installed at "2.0.0"
    When I set the version of extension "ledger" to ">=2.0.0-0"
    Then "ledger" is installed at "2.1.0-rc.1"

  Scenario: With no range, pre-releases count
    When I install extension "ledger"
    Then "ledger" is installed at "2.1.0-rc.1"

  Scenario: A range that holds no bundle installs nothing, and is retried
    When I install extension "ledger" at version ">2.0"
    Then extension "ledger" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      no bundles found for package "ledger" matching version ">2.0"
      """
    And extension "ledger" has condition "Installed" "False" with reason "Failed"
    And its message contains "No bundle installed"
    When catalog "main" gains bundles:
      | package | version | replaces   |
      | ledger  | 2.1.0   | 2.1.0-rc.1 |
    Then "ledger" is installed at "2.1.0"

  Scenario: A range can pass admission and still not parse
    When I install extension "ledger" at version "1.*]"
    Then resolution fails
    And its message contains:
      """
      desired version range "1.*]" is invalid
      """

  @since:1.8.0
  Scenario: Build metadata is a release, which breaks a tie and cannot be pinned
    Given catalog "main" gains bundles:
      | package | version  | replaces |
      | abacus  | 1.0.0    |          |
      | abacus  | 1.0.0+2  | 1.0.0    |
      | abacus  | 1.0.0+10 | 1.0.0+2  |
    When I install extension "abacus" at version "1.0.0+2"
    Then "abacus" went through "1.0.0+10"
