Feature: Why a bundle comes from one place and not another

  Background:
    Given a catalog "alpha" with bundles:
      | package | version |
      | db      | 1.0.0   |
    And a catalog "beta" with bundles:
      | package | version |
      | db      | 2.0.0   |
    And a catalog "main" with bundles:
      | package | version | requires |
      | app     | 1.0.0   | db       |

  Scenario: A dependency's catalog loses on its name
    When I subscribe to "app"
    Then "db" is not installed at "2.0.0" from catalog "beta" because of "lost-on-name"

  Scenario: A dependency's catalog loses on priority
    Given catalog "alpha" has priority 10
    When I subscribe to "app"
    Then "db" is not installed at "2.0.0" because of "lost-on-priority"

  Scenario: The catalog of the bundle that needs it beats any priority
    Given catalog "beta" has priority 10
    And catalog "main" gains bundles:
      | package | version |
      | db      | 0.9.0   |
    When I subscribe to "app"
    Then "db" is not installed at "2.0.0" because of "lost-on-order"
    And its message contains "is in the catalog of the bundle that needs it"

  Scenario: A Subscription reads only its own catalog
    When I subscribe to "db" from catalog "alpha"
    Then "db" is not installed at "2.0.0" because of "outside-catalog"

  @olm:v1
  Scenario: An extension's catalog loses on priority, whatever the versions
    Given catalog "alpha" has priority 10
    When I install extension "db"
    Then "db" is not installed at "2.0.0" because of "lost-on-priority"

  @olm:v1
  Scenario: A deprecated bundle loses to one that is not
    Given catalog "beta" has priority 10
    And catalog "beta" deprecates "db" at "2.0.0" with message "It loses data."
    When I install extension "db"
    Then "db" is not installed at "2.0.0" because of "deprecated"

  @olm:v1
  Scenario: Catalogs of one priority tie
    When I install extension "db"
    Then "db" is stuck because of "tie"
    And its message contains "in multiple catalogs with the same priority"
