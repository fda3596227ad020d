Feature: An upgrade follows one edge at a time, and takes the one nearest the head

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
    And I subscribe to "ledger"

  Scenario: A chain of replaces installs each version in turn
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
      | ledger  | 1.2.0   | 1.1.0    |
    Then "ledger" went through "1.0.0, 1.1.0, 1.2.0"

  Scenario: Skipping the installed bundle is an edge from it
    When catalog "main" gains bundles:
      | package | version | skips |
      | ledger  | 1.1.0   | 1.0.0 |
    Then "ledger" went through "1.0.0, 1.1.0"

  Scenario: A skipRange counts below the head too, and beats a replaces further down
    When catalog "main" gains bundles:
      | package | version | replaces | skipRange |
      | ledger  | 1.1.0   | 1.0.0    |           |
      | ledger  | 1.2.0   | 1.1.0    | <1.2.0    |
      | ledger  | 1.3.0   | 1.2.0    |           |
    Then "ledger" went through "1.0.0, 1.2.0, 1.3.0"

  Scenario: The installed bundle need not be in the catalog any more
    When catalog "main" is replaced with bundles:
      | package | version | skipRange |
      | ledger  | 2.0.0   | 1.x       |
    Then "ledger" is installed at "2.0.0"

  Scenario: An edge can lead to a lower version
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 0.5.0   | 1.0.0    |
    Then "ledger" went through "1.0.0, 0.5.0"

  Scenario: Without an edge the operator stays, and nothing reports it
    When catalog "main" is replaced with bundles:
      | package | version | skipRange      |
      | ledger  | 2.0.0   | >=1.1.0 <2.0.0 |
    Then "ledger" is installed at "1.0.0"
    And resolution succeeds
    And the subscriptions are:
      | name   | state         |
      | ledger | AtLatestKnown |

  Scenario: An upgrade never comes from another catalog
    When a catalog "extra" with bundles:
      | package | version | replaces |
      | ledger  | 1.1.0   | 1.0.0    |
    And catalog "extra" has priority 100
    Then "ledger" is installed at "1.0.0"
    When I switch subscription "ledger" to catalog "extra"
    Then "ledger" is installed at "1.1.0" from catalog "extra"

  Scenario: An upgrade that cannot be satisfied gives way to a nearer one
    When catalog "main" gains bundles:
      | package | version | replaces | skipRange | requires |
      | ledger  | 1.1.0   | 1.0.0    |           |          |
      | ledger  | 2.0.0   | 1.1.0    | <2.0.0    | ghost    |
    Then "ledger" is installed at "1.1.0"
    And resolution succeeds

  Scenario: A skipRange holds the pre-releases of its upper bound
    When catalog "main" gains bundles:
      | package | version    | replaces |
      | ledger  | 2.0.0-rc.1 | 1.0.0    |
    Then "ledger" is installed at "2.0.0-rc.1"
    When catalog "main" is replaced with bundles:
      | package | version | skipRange      |
      | ledger  | 2.0.0   | >=1.0.0 <2.0.0 |
    Then "ledger" went through "1.0.0, 2.0.0-rc.1, 2.0.0"
