Feature: A requirement takes the first candidate that can be part of a solution

  Scenario: A default channel beats the other channels of an earlier package
    Given a catalog "main" with bundles:
      | package | version | channel | provides                     | requires                     |
      | shop    | 1.0.0   | stable  |                              | vault.example.com/v1/Lockbox |
      | armory  | 1.0.0   | stable  |                              |                              |
      | armory  | 2.0.0   | fast    | vault.example.com/v1/Lockbox |                              |
      | vault   | 1.0.0   | stable  | vault.example.com/v1/Lockbox |                              |
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | vault   |

  Scenario: Among default channels the package's name decides
    Given a catalog "main" with bundles:
      | package | version | provides                     | requires                     |
      | shop    | 1.0.0   |                              | vault.example.com/v1/Lockbox |
      | vault   | 9.0.0   | vault.example.com/v1/Lockbox |                              |
      | armory  | 1.0.0   | vault.example.com/v1/Lockbox |                              |
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | armory  |

  Scenario: Among other channels the channel's name decides
    Given a catalog "main" with bundles:
      | package | version | channel | requires       |
      | shop    | 1.0.0   | stable  | ledger >=2.0.0 |
      | ledger  | 1.0.0   | stable  |                |
      | ledger  | 9.0.0   | v9      |                |
      | ledger  | 2.0.0   | v2      |                |
    When I subscribe to "shop"
    Then "ledger" is installed at "2.0.0"

  Scenario: The requirer's own catalog beats one of higher priority with a newer version
    Given a catalog "main" with bundles:
      | package | version | requires |
      | shop    | 1.0.0   | ledger   |
      | ledger  | 1.0.0   |          |
    And a catalog "extra" with bundles:
      | package | version |
      | ledger  | 2.0.0   |
    And catalog "extra" has priority 100
    When I subscribe to "shop"
    Then "ledger" is installed at "1.0.0" from catalog "main"

  Scenario: A dependency's own requirement prefers the dependency's catalog
    Given a catalog "main" with bundles:
      | package | version | requires |
      | shop    | 1.0.0   | ledger   |
      | vault   | 2.0.0   |          |
    And a catalog "other" with bundles:
      | package | version | requires |
      | ledger  | 1.0.0   | vault    |
      | vault   | 1.0.0   |          |
    When I subscribe to "shop"
    Then "vault" is installed at "1.0.0" from catalog "other"

  Scenario: Priority counts before being local
    Given a catalog "main" with bundles:
      | package | version | requires |
      | shop    | 1.0.0   | ledger   |
    And a catalog "nearby" with bundles:
      | package | version |
      | ledger  | 2.0.0   |
    And catalog "nearby" is local to the namespace
    And a catalog "remote" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
    And catalog "remote" has priority 1
    When I subscribe to "shop"
    Then "ledger" is installed at "1.0.0" from catalog "remote"

  Scenario: A provider that cannot be satisfied gives way to the next
    Given a catalog "main" with bundles:
      | package | version | provides                     | requires                     |
      | shop    | 1.0.0   |                              | vault.example.com/v1/Lockbox |
      | armory  | 1.0.0   | vault.example.com/v1/Lockbox | ghost                        |
      | vault   | 1.0.0   | vault.example.com/v1/Lockbox |                              |
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | vault   |

  Scenario: A later requirement narrows the choice for an earlier one
    Given a catalog "main" with bundles:
      | package | version | replaces | requires      |
      | shop    | 1.0.0   |          | vault; ledger |
      | ledger  | 1.0.0   |          | vault <2.0.0  |
      | vault   | 1.0.0   |          |               |
      | vault   | 2.0.0   | 1.0.0    |               |
    When I subscribe to "shop"
    Then "vault" is installed at "1.0.0"

  Scenario: The first requirement gets its favourite, though the second's provider would meet both
    Given a catalog "main" with bundles:
      | package | version |
      | shop    | 1.0.0   |
      | armory  | 1.0.0   |
      | vault   | 1.0.0   |
    And "shop" at "1.0.0" in catalog "main" has property "olm.constraint":
      """
      any:
        constraints:
          - package: {packageName: armory, versionRange: "1.0.0"}
          - package: {packageName: vault, versionRange: "1.0.0"}
      """
    And "shop" at "1.0.0" in catalog "main" has property "olm.package.required":
      """
      {packageName: vault, versionRange: "1.0.0"}
      """
    When I subscribe to "shop"
    Then the installed bundles are:
      | package |
      | shop    |
      | armory  |
      | vault   |

  Scenario: A head that needs more operators beats an older entry that needs none
    Given a catalog "main" with bundles:
      | package | version | replaces | requires |
      | shop    | 1.0.0   |          |          |
      | shop    | 2.0.0   | 1.0.0    | ledger   |
      | ledger  | 1.0.0   |          |          |
    When I subscribe to "shop"
    Then the installed bundles are:
      | package | version |
      | shop    | 2.0.0   |
      | ledger  | 1.0.0   |
