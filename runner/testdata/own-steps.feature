Feature: Steps of one's own

  Scenario: The platform is installed by a step written in Go
    Given a catalog "main" with bundles:
      | package | version | requires |
      | portal  | 1.0.0   | db       |
      | db      | 1.0.0   |          |
    When the platform is installed
    Then there are 2 subscriptions
    And "db" is installed at "1.0.0"
