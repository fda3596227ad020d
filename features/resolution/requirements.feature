Feature: Each requirement of a chosen bundle is met by some chosen bundle

  Scenario: Requirements are followed all the way down, and each new bundle gets a Subscription
    Given a catalog "main" with bundles:
      | package | version | provides                     | requires                     |
      | shop    | 1.0.0   |                              | ledger                       |
      | ledger  | 1.0.0   |                              | vault.example.com/v1/Lockbox |
      | vault   | 1.0.0   | vault.example.com/v1/Lockbox |                              |
    When I subscribe to "shop"
    Then the subscriptions are:
      | package | channel | catalog | state         |
      | shop    | stable  | main    | AtLatestKnown |
      | ledger  | stable  | main    | AtLatestKnown |
      | vault   | stable  | main    | AtLatestKnown |

  Scenario: Two bundles can require each other
    Given a catalog "main" with bundles:
      | package | version | requires |
      | ping    | 1.0.0   | pong     |
      | pong    | 1.0.0   | ping     |
    When I subscribe to "ping"
    Then the installed bundles are:
      | package | version |
      | ping    | 1.0.0   |
      | pong    | 1.0.0   |

  Scenario: Another version of an API does not meet a requirement
    Given a catalog "main" with bundles:
      | package | version | provides                     | requires                     |
      | shop    | 1.0.0   |                              | vault.example.com/v2/Lockbox |
      | vault   | 1.0.0   | vault.example.com/v1/Lockbox |                              |
    When I subscribe to "shop"
    Then resolution fails with "bundle shop.v1.0.0 requires an operator providing an API with group: vault.example.com, version: v2, kind: Lockbox"

  Scenario: Of several requirements that nothing meets, the message names the last
    Given a catalog "main" with bundles:
      | package | version | requires       |
      | shop    | 1.0.0   | ghost; phantom |
    When I subscribe to "shop"
    Then resolution fails with "constraints not satisfiable: bundle shop.v1.0.0 requires an operator with package: phantom and with version in range: >=0.0.0, subscription shop exists"

  Scenario: A required label is met by a bundle that has it
    Given a catalog "main" with bundles:
      | package | version |
      | shop    | 1.0.0   |
      | ledger  | 1.0.0   |
      | vault   | 1.0.0   |
    And "vault" at "1.0.0" in catalog "main" has property "olm.label":
      """
      label: encrypted
      """
    And "shop" at "1.0.0" in catalog "main" has property "olm.label.required":
      """
      label: encrypted
      """
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | vault   |

  Scenario: A bad range is an error, even on an entry that would not be chosen
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | shop    | 1.0.0   |          |
      | shop    | 2.0.0   | 1.0.0    |
    And "shop" at "1.0.0" in catalog "main" has property "olm.package.required":
      """
      {packageName: ledger, versionRange: "^1.0.0"}
      """
    When I subscribe to "shop"
    Then subscription "shop" has condition "ResolutionFailed" "True" with reason "ErrorPreventedResolution"
    And its message contains "^1.0.0"
    And nothing is installed

  Scenario: A bad range does no harm on an entry that nothing reaches
    Given a catalog "main" with bundles:
      | package | version |
      | shop    | 1.0.0   |
      | mailer  | 1.0.0   |
    And "mailer" at "1.0.0" in catalog "main" has property "olm.package.required":
      """
      {packageName: ledger, versionRange: "^1.0.0"}
      """
    When I subscribe to "shop"
    Then "shop" is installed at "1.0.0"
