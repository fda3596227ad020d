Feature: Installed operators take part in every resolution of their namespace

  Background:
    Given a catalog "main" with bundles:
      | package | version | requires      |
      | shop    | 1.0.0   | ledger <2.0.0 |
      | ledger  | 1.0.0   |               |

  Scenario: An installed operator meets a requirement before any catalog is asked
    Given catalog "main" gains bundles:
      | package | version | channel |
      | ledger  | 0.9.0   | legacy  |
    And I subscribe to "ledger" on channel "legacy"
    When I subscribe to "shop"
    Then the installed bundles are:
      | package | version |
      | shop    | 1.0.0   |
      | ledger  | 0.9.0   |

  Scenario: A dependent keeps its provider from upgrading out of range
    Given I subscribe to "shop"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.5.0   | 1.0.0    |
      | ledger  | 2.0.0   | 1.5.0    |
    Then "ledger" is installed at "1.5.0"
    And resolution succeeds

  Scenario: A dependent and its provider can move in one plan
    Given I subscribe to "shop"
    And I set the approval of subscription "shop" to "Manual"
    When catalog "main" gains bundles:
      | package | version | replaces | requires       |
      | shop    | 2.0.0   | 1.0.0    | ledger >=2.0.0 |
      | ledger  | 2.0.0   | 1.0.0    |                |
    Then the pending install plan contains:
      | package | version |
      | shop    | 2.0.0   |
      | ledger  | 2.0.0   |

  Scenario: An installed operator keeps the requirements that it was installed with
    Given I subscribe to "shop"
    When catalog "main" is replaced with bundles:
      | package | version | replaces |
      | shop    | 1.0.0   |          |
      | ledger  | 1.0.0   |          |
      | ledger  | 2.0.0   | 1.0.0    |
    Then "ledger" is installed at "1.0.0"

  Scenario: An operator without a Subscription still holds its provider back
    Given I subscribe to "shop"
    And I delete subscription "shop"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 2.0.0   | 1.0.0    |
    Then "ledger" is installed at "1.0.0"
    And resolution succeeds

  Scenario: An operator without a Subscription meets a requirement, and gets no new Subscription
    Given I subscribe to "ledger"
    And I delete subscription "ledger"
    When I subscribe to "shop"
    Then "shop" is installed at "1.0.0"
    And the subscriptions are:
      | name |
      | shop |

  Scenario: Subscribing to an operator that runs without a Subscription is unsatisfiable
    Given I subscribe to "ledger"
    And I delete subscription "ledger"
    When I subscribe to "ledger"
    Then resolution fails with "originate from package ledger, clusterserviceversion ledger.v1.0.0 exists and is not referenced by a subscription, subscription ledger exists"

  Scenario: An operator of another namespace meets no requirement, though it watches all namespaces
    Given I subscribe to "ledger"
    And I work in namespace "second"
    When I subscribe to "shop" with manual approval
    Then the pending install plan contains:
      | package | version |
      | shop    | 1.0.0   |
      | ledger  | 1.0.0   |
