Feature: Several operators share a dependency, and one of them caps its version

  Each upgrade of a follower needs a newer base, which the capper forbids. Whether the order of the Subscriptions can
  matter depends on how soon the solver sees that conflict.

  Background:
    Given a catalog "main" with bundles:
      | package | version | requires     |
      | base    | 1.0.0   |              |
      | capper  | 1.0.0   | base <1.1.0  |
      | logs    | 1.0.0   | base >=1.0.0 |
      | mail    | 1.0.0   | base >=1.0.0 |
      | queue   | 1.0.0   | base >=1.0.0 |
    And I subscribe to "capper"
    And I subscribe to "logs"
    And I subscribe to "mail"
    And I subscribe to "queue"

  Scenario: With one newer base the conflict shows at once, and only the capper upgrades
    When catalog "main" gains bundles:
      | package | version | replaces | requires     |
      | base    | 1.1.0   | 1.0.0    |              |
      | capper  | 1.1.0   | 1.0.0    | base <1.1.0  |
      | logs    | 1.1.0   | 1.0.0    | base >=1.1.0 |
      | mail    | 1.1.0   | 1.0.0    | base >=1.1.0 |
      | queue   | 1.1.0   | 1.0.0    | base >=1.1.0 |
    Then the installed bundles are:
      | package | version |
      | base    | 1.0.0   |
      | capper  | 1.1.0   |
      | logs    | 1.0.0   |
      | mail    | 1.0.0   |
      | queue   | 1.0.0   |

  Scenario: With two newer bases the solver backtracks, and the cap holds against a single follower
    When catalog "main" gains bundles:
      | package | version | replaces | requires     |
      | base    | 1.1.0   | 1.0.0    |              |
      | base    | 1.2.0   | 1.1.0    |              |
      | logs    | 1.1.0   | 1.0.0    | base >=1.1.0 |
    Then "base" is installed at "1.0.0"
    And "logs" is installed at "1.0.0"
    And resolution succeeds
