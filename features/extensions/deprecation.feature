@olm:v1
Feature: Deprecation

  A deprecated bundle ranks below all others. A deprecated package or channel
  only shows in the extension's conditions.

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel        | replaces |
      | sundial | 1.0.0   | stable, legacy |          |
      | sundial | 2.0.0   | stable         | 1.0.0    |

  Scenario: A deprecated bundle loses to a lower version, and is no upgrade from it
    Given catalog "main" deprecates "sundial" at "2.0.0" with message "loses data"
    When I install extension "sundial"
    Then "sundial" went through "1.0.0"
    And extension "sundial" has condition "Deprecated" "False"

  Scenario: A deprecated bundle is installed if nothing else matches
    Given catalog "main" deprecates "sundial" at "2.0.0" with message "loses data"
    When I install extension "sundial" at version "2.x"
    Then "sundial" is installed at "2.0.0"
    And extension "sundial" has condition "BundleDeprecated" "True" with reason "Deprecated"
    And its message contains "loses data"

  Scenario: Deprecation comes before a catalog's priority
    Given a catalog "spare" with bundles:
      | package | version |
      | sundial | 2.0.0   |
    And catalog "main" has priority 100
    And catalog "main" deprecates "sundial" at "2.0.0" with message "loses data"
    When I install extension "sundial" at version "2.0.0"
    Then "sundial" is installed at "2.0.0" from catalog "spare"

  Scenario: A deprecated package is installed, and says so
    Given catalog "main" deprecates package "sundial" with message "use a clock"
    When I install extension "sundial"
    Then "sundial" is installed at "2.0.0"
    And extension "sundial" has condition "PackageDeprecated" "True" with reason "Deprecated"
    And extension "sundial" has condition "BundleDeprecated" "False"
    And extension "sundial" has condition "Deprecated" "True" with reason "Deprecated"
    And its message contains "use a clock"

  Scenario: A deprecated channel is reported only while it is among those named
    Given catalog "main" deprecates channel "legacy" of "sundial" with message "move to stable"
    When I install extension "sundial" on channel "legacy"
    Then extension "sundial" has condition "ChannelDeprecated" "True" with reason "Deprecated"
    And its message contains "move to stable"
    When I switch extension "sundial" to channel "stable"
    Then extension "sundial" has condition "ChannelDeprecated" "False"

  @since:1.8.0
  Scenario: With no channel named, any deprecated channel is reported, after the package
    Given catalog "main" deprecates channel "legacy" of "sundial" with message "move to stable"
    And catalog "main" deprecates package "sundial" with message "use a clock"
    When I install extension "sundial"
    Then extension "sundial" has condition "ChannelDeprecated" "True"
    And extension "sundial" has condition "Deprecated" "True"
    And its message contains:
      """
      use a clock
      move to stable
      """

  @since:1.8.0
  Scenario: The bundle reported on is the installed one, not one that fails to install
    Given catalog "main" deprecates "sundial" at "2.0.0" with message "loses data"
    And "sundial" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: SingleNamespace, supported: true}]}
      """
    When I install extension "sundial" at version "2.0.0"
    Then extension "sundial" has condition "BundleDeprecated" "Unknown" with reason "Absent"
    When I set the version of extension "sundial" to "1.0.0"
    And I set the version of extension "sundial" to "2.0.0"
    Then "sundial" is installed at "1.0.0"
    And extension "sundial" has condition "BundleDeprecated" "False" with reason "NotDeprecated"
