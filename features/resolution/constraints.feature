Feature: An olm.constraint is a test that one bundle has to pass

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                     |
      | shop    | 1.0.0   |          |                              |
      | ledger  | 1.0.0   |          |                              |
      | vault   | 1.0.0   |          | vault.example.com/v1/Lockbox |
      | vault   | 2.0.0   | 1.0.0    |                              |

  Scenario: "all" takes a bundle that passes every part
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      all:
        constraints:
          - package: {packageName: vault, versionRange: ">=1.0.0"}
          - gvk: {group: vault.example.com, version: v1, kind: Lockbox}
      """
    When I subscribe to "shop"
    Then "vault" is installed at "1.0.0"

  Scenario: "all" of two packages is unsatisfiable, since no bundle is in both
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      all:
        constraints:
          - package: {packageName: vault, versionRange: ">=1.0.0"}
          - package: {packageName: ledger, versionRange: ">=1.0.0"}
      """
    When I subscribe to "shop"
    Then resolution fails with "with package: vault and with version in range: >=1.0.0 and with package: ledger"

  Scenario: "any" prefers by the order of the catalog, not of its parts
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      any:
        constraints:
          - package: {packageName: vault, versionRange: ">=1.0.0"}
          - package: {packageName: ledger, versionRange: ">=1.0.0"}
      """
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | ledger  |

  Scenario: "not" on its own forbids nothing, because the bundle itself passes it
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      not:
        constraints:
          - package: {packageName: ledger, versionRange: ">=1.0.0"}
      """
    And I subscribe to "ledger"
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | ledger  |

  Scenario: "not" inside "all" rules versions out
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      all:
        constraints:
          - package: {packageName: vault, versionRange: ">=1.0.0"}
          - not:
              constraints:
                - package: {packageName: vault, versionRange: "2.0.0"}
      """
    When I subscribe to "shop"
    Then "vault" is installed at "1.0.0"

  Scenario: A CEL rule sees a bundle's properties, and can compare versions
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      cel:
        rule: >-
          properties.exists(p, p.type == 'olm.package' && p.value.packageName == 'vault' &&
          semver_compare(p.value.version, '1.5') < 0)
      """
    When I subscribe to "shop"
    Then "vault" is installed at "1.0.0"

  Scenario: A CEL rule that fails on every bundle is unsatisfiable, with its own message
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      failureMessage: needs a certified operator
      cel:
        rule: properties.exists(p, p.value.certified == true)
      """
    When I subscribe to "shop"
    Then subscription "shop" has condition "ResolutionFailed" "True" with reason "ConstraintsNotSatisfiable"
    And its message contains "needs a certified operator"

  Scenario Outline: A malformed constraint prevents resolution
    Given "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      <constraint>
      """
    When I subscribe to "shop"
    Then subscription "shop" has condition "ResolutionFailed" "True" with reason "ErrorPreventedResolution"
    And its message contains "<message>"

    Examples:
      | constraint                      | message                                                           |
      | {failureMessage: nothing else}  | convert olm.constraint to resolver predicate: constraint is empty |
      | {label: {label: encrypted}}     | parse olm.constraint: json: unknown field                         |
      | {cel: {rule: size(properties)}} | cel expressions must have type Bool                               |
