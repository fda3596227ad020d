Feature: How an Operator moves between versions

  April goes wherever it is told. October follows "replaces", and nothing else.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | skips | skipRange |
      | ledger  | 1.0.0   |          |       |           |
      | ledger  | 1.1.0   | 1.0.0    |       |           |
      | ledger  | 1.2.0   | 1.1.0    | 1.0.0 | <1.2.0    |

  @olm:2023-04
  Scenario: In April any jump or downgrade is accepted
    Given I install extension "ledger" at version "1.0.0"
    When I set the version of extension "ledger" to "1.2.0"
    And I set the version of extension "ledger" to "1.1.0"
    Then "ledger" went through "1.0.0, 1.2.0, 1.1.0"

  @olm:2023-10 @catches:keep-installed-version
  Scenario: In October an unpinned Operator climbs one edge at a time, past skips and skipRange
    Given I install extension "ledger" at version "1.0.0"
    When I unset the version of extension "ledger"
    Then "ledger" went through "1.0.0, 1.1.0, 1.2.0"

  @olm:2023-10
  Scenario: In October a version that is not a direct successor is unsatisfiable
    Given I install extension "ledger" at version "1.0.0"
    When I set the version of extension "ledger" to "1.2.0"
    Then extension "ledger" has condition "Resolved" "False" with reason "ResolutionFailed"
    And its message contains:
      """
      constraints not satisfiable: installed package ledger is mandatory;
      installed package ledger requires at least one of main-ledger-stable-ledger.v1.1.0, main-ledger-stable-ledger.v1.0.0;
      ledger package uniqueness permits at most 1 of
      """
    And its message contains:
      """
      required package ledger is mandatory;
      required package ledger requires at least one of main-ledger-stable-ledger.v1.2.0
      """
    And extension "ledger" has condition "Installed" "Unknown"
    And its message contains "installation has not been attempted as resolution is unsatisfiable"
    And the installed bundles are unchanged

  @olm:2023-10
  Scenario: In October a catalog change is a trigger
    Given I install extension "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.3.0   | 1.2.0    |
    Then "ledger" is installed at "1.3.0"

  @olm:2023-04
  Scenario: In April a catalog change waits for the Operator's next reconcile
    Given I install extension "ledger"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.3.0   | 1.2.0    |
    Then "ledger" is installed at "1.2.0"
    When I switch extension "ledger" to channel "stable"
    Then "ledger" is installed at "1.3.0"

  @olm:2023-10
  Scenario: In October a catalog that drops the installed bundle fails resolution
    Given I install extension "ledger"
    When catalog "main" is replaced with bundles:
      | package | version | replaces |
      | ledger  | 1.3.0   | 1.2.0    |
    Then resolution fails
    And its message contains "bundleImage"
    And "ledger" is installed at "1.2.0"

  @olm:2023-04 @olm:2023-10 @variant:keep-installed-version
  Scenario: As proposed, an installed bundle is kept while it is a candidate
    Given I install extension "ledger" at version "1.0.0"
    When I unset the version of extension "ledger"
    Then "ledger" is installed at "1.0.0"
    When I set the version of extension "ledger" to "1.1.0"
    Then "ledger" is installed at "1.1.0"
