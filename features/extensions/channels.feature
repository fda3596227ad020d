@olm:v1
Feature: An extension's channels

  Channels are a filter on bundles and on edges. With none named there is no filter.

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | beacon  | 1.0.0   | stable  |          |
      | beacon  | 1.1.0   | fast    | 1.0.0    |
      | beacon  | 2.0.0   | nightly |          |

  Scenario: The highest version of all the named channels is installed
    When I install extension "beacon" on channel "stable, fast"
    Then "beacon" went through "1.1.0"

  @lenient
  Scenario: An unknown channel adds nothing, and is no error
    When I install extension "beacon" on channel "stable, typo"
    Then "beacon" is installed at "1.0.0"
    And resolution succeeds

  Scenario: Channels that hold no bundle are named in the failure, in the order given
    When I install extension "beacon" on channel "weekly, daily"
    Then resolution fails with "in channels [weekly daily]"
    And nothing is installed

  Scenario: A switch follows the new channel's edge from the installed bundle
    Given I install extension "beacon" on channel "stable"
    When I switch extension "beacon" to channel "fast"
    Then "beacon" went through "1.0.0, 1.1.0"

  Scenario: A switch to a channel with no edge from the installed bundle fails
    Given I install extension "beacon" on channel "stable"
    When I switch extension "beacon" to channel "nightly"
    Then resolution fails with "error upgrading from currently installed version"
    And "beacon" is installed at "1.0.0"

  Scenario: An edge in a channel that is not named does not count
    Given I install extension "beacon" on channel "stable"
    When catalog "main" gains bundles:
      | package | version | channel | replaces |
      | beacon  | 1.1.0   | stable  |          |
    Then "beacon" is installed at "1.0.0"
    When I switch extension "beacon" to channel "stable, fast"
    Then "beacon" is installed at "1.1.0"
