Feature: Stopping at a bridge version

  These are the steps of the remedy that is offered where only an earlier version of one channel leads into another.

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | lathe   | 1.0.0   | old     |          |
      | lathe   | 1.1.0   | one     | 1.0.0    |
      | lathe   | 1.2.0   | one     | 1.1.0    |
      | lathe   | 2.0.0   | two     | 1.1.0    |
    And I follow "lathe" on channel "old"
    And I switch "lathe" to channel "two"

  Scenario: A Subscription is stopped by manual approval, and the plan that leads on is deleted
    When I set the approval of subscription "lathe" to "Manual"
    And I switch subscription "lathe" to channel "one"
    And I approve the install plan of "lathe"
    And I switch subscription "lathe" to channel "two"
    And I set the approval of subscription "lathe" to "Automatic"
    And I delete the install plan of "lathe"
    Then "lathe" went through "1.0.0, 1.1.0, 2.0.0"

  @olm:v1
  Scenario: An extension is stopped by a range
    Then resolution fails
    When I set the version of extension "lathe" to "<=1.1.0"
    And I switch extension "lathe" to channel "one"
    And I switch extension "lathe" to channel "two"
    And I unset the version of extension "lathe"
    Then "lathe" went through "1.0.0, 1.1.0, 2.0.0"
