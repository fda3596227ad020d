@olm:v0 @olm:v1
Feature: Scenarios that name no version

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | skips |
      | ant     | 1.0.0   |          |       |
      | ant     | 1.1.0   | 1.0.0    | 1.0.1 |
      | ant     | 1.0.1   |          |       |

  Scenario: Every version reaches the next release, even one that is skipped
    Given I follow "ant" starting at every version
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ant     | 1.2.0   | the head |
    Then "ant" is installed at the bundle just gained
    And the installed bundles are:
      | package | version  |
      | ant     | the head |
