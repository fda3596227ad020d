@olm:v1
Feature: An extension's upgrades

  Each pass makes one hop, to the highest bundle that has an edge from the
  installed one. Passes repeat until there is no better bundle.

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | harbor  | 1.0.0   |
    And I install extension "harbor"

  @catches:keep-installed-version
  Scenario: A chain of replaces is climbed hop by hop, across major versions
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
      | harbor  | 2.0.0   | 1.1.0    |
      | harbor  | 3.0.0   | 2.0.0    |
    Then "harbor" went through "1.0.0, 1.1.0, 2.0.0, 3.0.0"

  Scenario Outline: Of several successors the highest is taken, whatever the kind of edge
    When catalog "main" gains bundles:
      | package | version | replaces | skips   | skipRange   |
      | harbor  | 1.1.0   | 1.0.0    |         |             |
      | harbor  | 1.2.0   | 1.1.0    | <skips> | <skipRange> |
    Then "harbor" went through "1.0.0, 1.2.0"

    Examples:
      | skips | skipRange      |
      | 1.0.0 |                |
      |       | >=1.0.0 <1.2.0 |

  Scenario: A newer bundle with no edge is passed over in silence
    When catalog "main" gains bundles:
      | package | version |
      | harbor  | 2.0.0   |
    Then "harbor" is installed at "1.0.0"
    And extension "harbor" has condition "Progressing" "True" with reason "Succeeded"
    And its message contains "state reached"

  Scenario: The highest successor is taken even if it is a dead end
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
      | harbor  | 1.5.0   | 1.0.0    |
      | harbor  | 2.0.0   | 1.1.0    |
    Then "harbor" went through "1.0.0, 1.5.0"

  Scenario: The installed bundle need not be in the catalog any more
    When catalog "main" is replaced with bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
    Then "harbor" went through "1.0.0, 1.1.0"

  Scenario: An edge may lead downwards, once the installed bundle is out of range
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 0.9.0   | 1.0.0    |
    Then "harbor" is installed at "1.0.0"
    When I set the version of extension "harbor" to "<1.0.0"
    Then "harbor" is installed at "0.9.0"

  Scenario: A skipRange in the dialect of the version field gives no edge
    When a catalog "next" with content:
      """
      schema: olm.package
      name: harbor
      defaultChannel: stable
      ---
      schema: olm.channel
      package: harbor
      name: stable
      entries: [{name: harbor.v1.1.0, skipRange: ^1.0.0}]
      ---
      schema: olm.bundle
      package: harbor
      name: harbor.v1.1.0
      image: registry.example.com/harbor:v1.1.0
      properties: [{type: olm.package, value: {packageName: harbor, version: 1.1.0}}]
      """
    And catalog "next" has priority 10
    Then "harbor" is installed at "1.0.0"
    When I set the policy of extension "harbor" to "SelfCertified"
    Then "harbor" is installed at "1.1.0"

  Scenario: SelfCertified goes straight to the highest version
    Given I set the policy of extension "harbor" to "SelfCertified"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
      | harbor  | 2.0.0   | 1.1.0    |
    Then "harbor" went through "1.0.0, 2.0.0"

  Scenario: An operator that never becomes ready counts as installed, and is upgraded from
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
      | harbor  | 1.2.0   | 1.1.0    |
    And "harbor" at "1.1.0" in catalog "main" never becomes ready
    Then "harbor" went through "1.0.0, 1.1.0, 1.2.0"

  @since:1.8.0
  Scenario: A higher release of the same version needs an edge too
    When catalog "main" gains bundles:
      | package | version |
      | harbor  | 1.0.0+1 |
    Then "harbor" is installed at "1.0.0"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.0.0+2 | 1.0.0    |
    Then "harbor" went through "1.0.0, 1.0.0+2"

  @variant:keep-installed-version
  Scenario: As proposed, an extension moves only when its range leaves the installed bundle
    When catalog "main" gains bundles:
      | package | version | replaces |
      | harbor  | 1.1.0   | 1.0.0    |
      | harbor  | 1.2.0   | 1.1.0    |
    Then "harbor" is installed at "1.0.0"
    When I set the version of extension "harbor" to ">1.0.0"
    Then "harbor" went through "1.0.0, 1.1.0"
