Feature: A release is checked from the one before it

  @olm:v0 @olm:v1
  Scenario: The previous release is found by its edge, whatever its name
    Given a catalog "main" with bundles:
      | package | version    | name          | channel | replaces      |
      | ant     | 1.5.0      | ant.v1.5.0-r1 | stable  |               |
      | ant     | 1.5.1-rc.1 | ant.v1.5.1-r1 | stable  | ant.v1.5.0-r1 |
      | ant     | 1.5.2      | ant.v1.5.2-r1 | stable  | ant.v1.5.1-r1 |
      | ant     | 2.0.0      | ant.v2.0.0-r1 | fast    | ant.v1.5.2-r1 |
    When I follow "ant" starting at the previous release
    Then "ant" went through "1.5.1-rc.1, 1.5.2"
    And "ant" stays within "1.5.x"
