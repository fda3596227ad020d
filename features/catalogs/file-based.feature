Feature: File-based catalogs are read as opm reads them

  Scenario: A tree's YAML and JSON files make one catalog
    Given a catalog "main" from "../../fixtures/catalogs/pottery"
    When I subscribe to "potter"
    Then the installed bundles are:
      | package | version |
      | potter  | 1.0.0   |
      | kiln    | 1.1.0   |

  Scenario: What .indexignore names is not served
    Given a catalog "main" from "../../fixtures/catalogs/pottery"
    When I subscribe to "glaze"
    Then resolution fails with "no operators found in package glaze"

  @olm:v0 @olm:v1
  Scenario: A catalog may be compressed
    Given a catalog "main" from "../../fixtures/catalogs/wheel.json.gz"
    When I follow "wheel"
    Then "wheel" is installed at "1.0.0"

  @olm:v0 @olm:v1
  Scenario: A blob of an unknown schema is passed over
    Given a catalog "main" with content:
      """
      {"schema": "example.com.owners", "package": "mug", "entries": "the mug team"}
      {"schema": "olm.package", "name": "mug", "defaultChannel": "stable"}
      {"schema": "olm.channel", "package": "mug", "name": "stable", "entries": [{"name": "mug.v1.0.0"}]}
      {"schema": "olm.bundle", "package": "mug", "name": "mug.v1.0.0", "image": "registry.example.com/mug:v1",
       "properties": [{"type": "olm.package", "value": {"packageName": "mug", "version": "1.0.0"}}]}
      """
    When I follow "mug"
    Then "mug" is installed at "1.0.0"

  Scenario: The install modes in olm.csv.metadata count
    Given a catalog "main" with content:
      """
      {schema: olm.package, name: mug, defaultChannel: stable}
      ---
      {schema: olm.channel, package: mug, name: stable, entries: [{name: mug.v1.0.0}]}
      ---
      schema: olm.bundle
      package: mug
      name: mug.v1.0.0
      image: registry.example.com/mug:v1
      properties:
        - {type: olm.package, value: {packageName: mug, version: 1.0.0}}
        - {type: olm.csv.metadata, value: {installModes: [{type: OwnNamespace, supported: true}]}}
      """
    When I subscribe to "mug"
    Then the CSV of "mug" at "1.0.0" has phase "Failed" with reason "UnsupportedOperatorGroup"

  Scenario: A bundle with no image is installed from its inline objects
    Given a catalog "main" from "../../fixtures/catalogs/inline.yaml"
    When I subscribe to "urn"
    Then "urn" is installed at "1.0.0"

  Scenario: An inline CSV with no apiVersion fails resolution, since nothing is unpacked
    Given a catalog "main" from "../../fixtures/catalogs/inline.yaml"
    And "urn" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      apiVersion: null
      """
    When I subscribe to "urn"
    Then resolution fails with "bundle CSV urn.v1.0.0 missing APIVersion"

  @olm:v1
  Scenario: OLM v1 serves a channel with two heads, which opm would refuse
    Given a catalog "main" with bundles:
      | package | version |
      | mug     | 1.0.0   |
      | mug     | 2.0.0   |
    When I install extension "mug"
    Then "mug" is installed at "2.0.0"
