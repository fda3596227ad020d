Feature: Upgrades of my operator

  To test a real catalog, put this step in place of the table. Its path starts at this file's folder.
  # Given a catalog "main" from "../catalog"

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces | skipRange |
      | widgets | 1.0.0   | stable  |          |           |
      | widgets | 1.1.0   | stable  | 1.0.0    |           |
      | widgets | 2.0.0   | fast    |          | 1.x       |

  @olm:v0 @olm:v1
  Scenario: The oldest release upgrades to the head of its channel
    When I follow "widgets" on channel "stable" starting at "1.0.0"
    Then "widgets" went through "1.0.0, 1.1.0"
    And "widgets" is at the head of channel "stable"

  Scenario: A channel switch waits for approval
    Given I subscribe to "widgets" on channel "stable"
    And I set the approval of subscription "widgets" to "Manual"
    When I switch subscription "widgets" to channel "fast"
    Then the pending install plan contains:
      | package | version |
      | widgets | 2.0.0   |
    And "widgets" is installed at "1.1.0"
