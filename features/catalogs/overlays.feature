Feature: Work in progress is laid over a published catalog

  Background:
    Given a catalog "main" from "../../fixtures/catalogs/pottery"

  @olm:v0 @olm:v1
  Scenario: An unpushed bundle upgrades the head that its CSV replaces
    Given I follow "kiln"
    When catalog "main" gains "../../fixtures/bundles/unpushed-kiln"
    Then "kiln" went through "1.1.0, 1.2.0"

  @olm:v0 @olm:v1
  Scenario: A fragment adds its entry to a channel, and keeps the others
    Given catalog "main" gains "../../fixtures/catalogs/kiln-fragment.yaml"
    When I follow "kiln" starting at "1.0.0"
    Then "kiln" went through "1.0.0, 1.1.0, 1.1.1"

  Scenario: A row promotes a published bundle to a new channel
    Given catalog "main" gains bundles:
      | package | version | channel |
      | kiln    | 1.0.0   | lts     |
    When I subscribe to "kiln" on channel "lts"
    Then "kiln" is installed at "1.0.0"

  Scenario: A row that drops an API which a published bundle needs is held back
    Given I subscribe to "potter"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | kiln    | 2.0.0   | 1.1.0    |
    Then "kiln" is installed at "1.1.0"

  Scenario: Deprecations in a fragment are reported, and do not stop OLM v0
    Given catalog "main" gains "../../fixtures/catalogs/kiln-deprecations.yaml"
    When I subscribe to "kiln"
    Then "kiln" is installed at "1.1.0"
    And subscription "kiln" has condition "Deprecated" "True"
    And its message contains "olm.channel/stable: The stable channel ends this year.; olm.bundle/kiln.v1.1.0: Version 1.1.0 overheats."

  @olm:v1
  Scenario: A deprecation in a fragment steers OLM v1 away from the bundle
    Given catalog "main" gains "../../fixtures/catalogs/kiln-deprecations.yaml"
    When I install extension "kiln" on channel "stable"
    Then "kiln" is installed at "1.0.0"

  Scenario: Replacing a catalog, unlike an overlay, removes what it had
    Given catalog "main" is replaced from "../../fixtures/catalogs/wheel.json.gz"
    When I subscribe to "kiln"
    Then resolution fails with "no operators found in package kiln"
