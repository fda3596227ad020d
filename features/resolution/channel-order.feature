Feature: A channel is ordered from its head down the chain of replaces

  Scenario: The head is the entry that nothing replaces, whatever its version
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | ledger  | 9.0.0   |          |
      | ledger  | 1.0.0   | 9.0.0    |
    When I subscribe to "ledger"
    Then "ledger" went through "1.0.0"

  Rule: A skipped bundle is no candidate

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces | skips |
        | ledger  | 1.0.0   |          |       |
        | ledger  | 1.1.0   | 1.0.0    |       |
        | ledger  | 1.2.0   | 1.0.0    | 1.1.0 |

    Scenario: It cannot meet a requirement
      Given catalog "main" gains bundles:
        | package | version | requires     |
        | shop    | 1.0.0   | ledger 1.1.0 |
      When I subscribe to "shop"
      Then resolution fails with "bundle shop.v1.0.0 requires an operator with package: ledger and with version in range: 1.1.0"

    Scenario: It is not installed even when it is the only way on
      Given I subscribe to "ledger"
      When catalog "main" is replaced with bundles:
        | package | version | replaces | skips |
        | ledger  | 1.3.0   | 1.2.0    |       |
        | ledger  | 1.4.0   |          | 1.3.0 |
      Then "ledger" is installed at "1.2.0"
      And resolution succeeds

    Scenario: It can be asked for as the starting version
      When I subscribe to "ledger" starting at "1.1.0"
      Then "ledger" went through "1.1.0, 1.2.0"
