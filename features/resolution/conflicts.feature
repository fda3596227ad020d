Feature: A namespace has one operator of each package, and one provider of each API

  Scenario: Two dependents cannot have two versions of one package
    Given a catalog "main" with bundles:
      | package | version | replaces | requires       |
      | shop    | 1.0.0   |          | ledger <2.0.0  |
      | audit   | 1.0.0   |          | ledger >=2.0.0 |
      | ledger  | 1.0.0   |          |                |
      | ledger  | 2.0.0   | 1.0.0    |                |
    And I subscribe to "shop"
    When I subscribe to "audit"
    Then resolution fails with "originate from package ledger"
    And the installed bundles are unchanged

  Scenario: Two packages cannot provide one API
    Given a catalog "main" with bundles:
      | package | version | provides                     |
      | vault   | 1.0.0   | vault.example.com/v1/Lockbox |
      | safe    | 1.0.0   | vault.example.com/v1/Lockbox |
    And I subscribe to "vault"
    When I subscribe to "safe"
    Then resolution fails with "provide Lockbox (vault.example.com/v1)"
    And "safe" is not installed

  Scenario: An upgrade that would take a neighbour's API is held back
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                     |
      | vault   | 1.0.0   |          | vault.example.com/v1/Lockbox |
      | safe    | 1.0.0   |          |                              |
      | safe    | 2.0.0   | 1.0.0    | vault.example.com/v1/Lockbox |
    And I subscribe to "vault"
    When I subscribe to "safe" starting at "1.0.0"
    Then "safe" is installed at "1.0.0"
    And resolution succeeds

  Scenario: Two versions of one kind do not clash in the resolver
    Given a catalog "main" with bundles:
      | package | version | provides                     |
      | vault   | 1.0.0   | vault.example.com/v1/Lockbox |
      | safe    | 1.0.0   | vault.example.com/v2/Lockbox |
    And I subscribe to "vault"
    When I subscribe to "safe" with manual approval
    Then the pending install plan contains:
      | package | version |
      | safe    | 1.0.0   |

  Scenario: A bundle that lists an API twice clashes with itself
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                     |
      | vault   | 1.0.0   |          | vault.example.com/v1/Lockbox |
      | vault   | 2.0.0   | 1.0.0    | vault.example.com/v1/Lockbox |
    And "vault" at "2.0.0" in catalog "main" has property "olm.gvk":
      """
      {group: vault.example.com, version: v1, kind: Lockbox}
      """
    When I subscribe to "vault"
    Then "vault" is installed at "1.0.0"
