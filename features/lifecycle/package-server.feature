Feature: The package server lists what the catalogs offer

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | kiln    | 1.0.0   | stable  |          |
      | kiln    | 1.1.0   | stable  | 1.0.0    |
      | kiln    | 2.0.0   | fast    |          |

  Scenario: A PackageManifest has each channel's head and entries
    When catalog "main" deprecates channel "fast" of "kiln" with message "use stable"
    Then PackageManifest "kiln" matches:
      """
      metadata: {labels: {catalog: main, operatorframework.io/arch.amd64: supported}}
      status:
        catalogSource: main
        defaultChannel: stable
        channels:
          - {name: stable, currentCSV: kiln.v1.1.0, currentCSVDesc: {version: 1.1.0}, entries: [{version: 1.1.0}, {version: 1.0.0}]}
          - {name: fast, currentCSV: kiln.v2.0.0, deprecation: {message: use stable}}
      """

  Scenario: An unreachable catalog's packages are dropped
    When catalog "main" is unreachable
    Then PackageManifest "kiln" does not exist
    When catalog "main" is reachable again
    Then PackageManifest "kiln" exists
