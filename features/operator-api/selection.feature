Feature: Which bundle an Operator gets

  The 2023 API has no default channel and no catalog priority. April ranks by
  the channel's name and then by version; October by version alone.

  Background:
    Given a catalog "main" with bundles:
      | package | version    | channel | default | replaces |
      | ledger  | 1.0.0      | stable  | yes     |          |
      | ledger  | 1.1.0      | stable  |         | 1.0.0    |
      | ledger  | 0.9.0      | alpha   |         |          |
      | ledger  | 2.0.0      | tech    |         |          |
      | ledger  | 2.1.0-rc.1 | tech    |         | 2.0.0    |

  @olm:2023-04
  Scenario: In April the first channel by name outranks a higher version
    When I install extension "ledger"
    Then "ledger" is installed at "0.9.0"
    And extension "ledger" has condition "Ready" "True" with reason "InstallationSucceeded"
    And its message contains "install was successful"
    And extension "ledger" has no condition "Installed"

  @olm:2023-10
  Scenario: In October the highest version of any channel wins
    When I install extension "ledger"
    Then "ledger" is installed at "2.1.0-rc.1"
    And extension "ledger" has condition "Resolved" "True" with reason "Success"
    And extension "ledger" has condition "Installed" "True" with reason "Success"
    And extension "ledger" has no condition "Ready"
    And Operator "ledger" matches:
      """
      status:
        resolvedBundleResource: ${IMAGE:main/ledger/2.1.0-rc.1}
        installedBundleResource: ${IMAGE:main/ledger/2.1.0-rc.1}
      """

  @olm:2023-04 @olm:2023-10
  Scenario: A channel narrows the candidates
    When I install extension "ledger" on channel "stable"
    Then "ledger" is installed at "1.1.0"

  @olm:2023-10
  Scenario Outline: In October the version is a range, and a prerelease has to suit every comparator
    When I install extension "ledger" at version "<range>"
    Then "ledger" is installed at "<version>"

    Examples:
      | range               | version    |
      | ~1.0                | 1.0.0      |
      | >= 1.0.0, < 2       | 1.1.0      |
      | 0.9.x \|\| 1.0.0    | 1.0.0      |
      | *                   | 2.0.0      |
      | >=2.0.0-0 <3.0.0    | 2.0.0      |
      | >=2.0.0-0 <3.0.0-0  | 2.1.0-rc.1 |

  @olm:2023-04 @olm:2023-10
  Scenario Outline: A request without candidates is repeated in the error
    When I install extension <request>
    Then resolution fails with "<message>"
    And nothing is installed

    Examples:
      | request                                       | message                                                          |
      | "abacus"                                      | package 'abacus' not found                                       |
      | "ledger" at version "3.0.0"                   | package 'ledger' at version '3.0.0' not found                    |
      | "ledger" on channel "fast"                    | package 'ledger' in channel 'fast' not found                     |
      | "ledger" at version "1.0.0" on channel "tech" | package 'ledger' at version '1.0.0' in channel 'tech' not found  |

  @olm:2023-04 @olm:2023-10
  Scenario: Catalogs are pooled
    Given a catalog "extra" with bundles:
      | package | version |
      | ledger  | 1.5.0   |
    When I install extension "ledger" on channel "stable"
    Then "ledger" is installed at "1.5.0" from catalog "extra"

  @olm:2023-10
  Scenario: In October the first catalog by name wins a tie
    Given a catalog "backup" with bundles:
      | package | version |
      | ledger  | 1.1.0   |
    When I install extension "ledger" at version "1.1.0"
    Then "ledger" is installed at "1.1.0" from catalog "backup"

  @olm:2023-04 @olm:2023-10
  Scenario: An unreachable catalog is left out without a word
    Given a catalog "extra" with bundles:
      | package | version |
      | ledger  | 1.5.0   |
    And catalog "extra" is unreachable
    When I install extension "ledger" on channel "stable"
    Then "ledger" is installed at "1.1.0" from catalog "main"
