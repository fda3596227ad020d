Feature: Why an upgrade does not happen

  OLM reports none of these. Each looks like a Subscription at its latest version.

  @olm:v0 @olm:v1
  Scenario: No edge leads from the installed version
    Given a catalog "main" with bundles:
      | package | version |
      | app     | 1.0.1   |
    And I follow "app"
    When catalog "main" is replaced with bundles:
      | package | version | replaces |
      | app     | 1.0.0   |          |
      | app     | 1.1.0   | 1.0.0    |
    Then "app" is stuck because of "no-edge"
    And its message contains "app 1.0.1 is installed, and no edge"

  Scenario: The only edge leads to a skipped bundle
    Given a catalog "main" with bundles:
      | package | version |
      | app     | 1.0.0   |
    And I subscribe to "app"
    When catalog "main" is replaced with bundles:
      | package | version | replaces | skips |
      | app     | 1.1.0   | 1.0.0    |       |
      | app     | 1.2.0   | 1.1.0    | 1.1.0 |
    Then "app" is stuck because of "skipped-edge"
    And its message contains "leads to 1.1.0, which OLM v0 ignores because 1.2.0 skips it"

  @olm:v0 @olm:v1
  Scenario: The newer version is in another channel
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | app     | 1.0.0   | stable  |          |
      | app     | 2.0.0   | fast    | 1.0.0    |
    When I follow "app" on channel "stable"
    Then "app" is not installed at "2.0.0" because of "outside-channel"

  @olm:v1
  Scenario: The newer version is outside the range
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | app     | 1.0.0   |          |
      | app     | 2.0.0   | 1.0.0    |
    When I install extension "app" at version "1.x"
    Then "app" is not installed at "2.0.0" because of "outside-range"

  Scenario: A dependent holds back the first of several hops, among bystanders
    Given a catalog "main" with bundles:
      | package | version | replaces | requires  |
      | db      | 1.0.0   |          |           |
      | app     | 1.0.0   |          | db <2.0.0 |
      | wiki    | 1.0.0   |          | db        |
    And I subscribe to "db"
    And I subscribe to "app"
    And I subscribe to "wiki"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | db      | 2.0.0   | 1.0.0    |
      | db      | 3.0.0   | 2.0.0    |
    Then "db" is held back by "app"
    And its message contains "db 2.0.0 is held back by app 1.0.0, which needs db <2.0.0"

  Scenario: The upgrade needs an older dependency than the installed one
    Given a catalog "main" with bundles:
      | package | version | channel | skipRange | requires  |
      | db      | 1.2.0   | stable  |           |           |
      | db      | 1.1.1   | lts     |           |           |
      | app     | 4.0.1   | stable  |           | db        |
      | app     | 4.1.1   | lts     | <4.1.1    | db <1.2.0 |
    And I subscribe to "app"
    When I switch subscription "app" to channel "lts"
    Then "app" is held back by "db"
    And its message contains:
      """
      app 4.1.1 needs db <1.2.0, but db 1.2.0 is installed,
      and no edge in channel "stable" leads from it into that range
      """

  Scenario: The upgrade brings an API that another operator provides
    Given a catalog "main" with bundles:
      | package | version | provides                  |
      | app     | 1.0.0   |                           |
      | db      | 1.0.0   | db.example.com/v1/Cluster |
    And I subscribe to "app"
    And I subscribe to "db"
    When catalog "main" gains bundles:
      | package | version | replaces | provides                  |
      | app     | 2.0.0   | 1.0.0    | db.example.com/v1/Cluster |
    Then "app" is stuck because of "api-conflict"
    And "app" is held back by "db"

  Scenario: A fresh install lands below a head whose dependency cannot be installed
    Given a catalog "main" with bundles:
      | package | version | replaces | requires |
      | app     | 1.0.0   |          |          |
      | app     | 2.0.0   | 1.0.0    | db       |
      | db      | 1.0.0   |          | cache    |
    When I subscribe to "app"
    Then "app" is installed at "1.0.0"
    And "app" is stuck because of "unmet-requirement"
    And its message contains "db 1.0.0 needs cache, but no catalog has that package"
