@olm:v1
Feature: What the API server accepts

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | turbine | 1.0.0   |

  Scenario Outline: A version range has to match the CRD's pattern
    When I install extension "turbine" at version "<range>"
    Then it is rejected with "invalid version expression"
    And ClusterExtension "turbine" does not exist

    Examples:
      | range         |
      | latest        |
      | ==1.0.0       |
      | 1.0.0 - 2.0.0 |
      | 1.*.*         |

  Scenario Outline: An edit that breaks a rule is rejected
    Given I install extension "turbine"
    When I patch ClusterExtension "turbine" with:
      """
      spec: <edit>
      """
    Then it is rejected with "<message>"

    Examples:
      | edit                                                   | message                                           |
      | {namespace: default}                                   | namespace is immutable                            |
      | {source: {catalog: {packageName: rotor}}}              | packageName is immutable                          |
      | {source: {catalog: {version: ""}}}                     | invalid version expression                        |
      | {source: {catalog: {channels: [Stable]}}}              | channels entries must be valid DNS1123 subdomains |
      | {source: {catalog: {upgradeConstraintPolicy: Ignore}}} | Unsupported value                                 |
      | {source: {catalog: null}}                              | catalog is required when sourceType is Catalog    |
      | {install: {}}                                          | at least one of [preflight] are required          |

  Scenario: The experimental fields are unknown to the standard CRD
    Given I install extension "turbine"
    When I patch ClusterExtension "turbine" with:
      """
      spec: {config: {configType: Inline, inline: {watchNamespace: default}}}
      """
    Then it is rejected with "unknown field"

  Scenario: The upgrade policy is CatalogProvided by default
    When I install extension "turbine"
    Then ClusterExtension "turbine" matches:
      """
      spec: {source: {catalog: {upgradeConstraintPolicy: CatalogProvided}}}
      """

  @since:1.11.0
  Scenario: A service account is ignored, with a warning
    When I apply:
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: turbine}
      spec:
        namespace: ${NAMESPACE}
        serviceAccount: {name: nobody}
        source: {sourceType: Catalog, catalog: {packageName: turbine}}
      """
    Then the last write warns "spec.serviceAccount is deprecated, ignored"
    And "turbine" is installed at "1.0.0"

  Scenario: A name that is too long for a Helm release is accepted, and never installs
    When I install extension "turbine" as "a-name-of-fifty-four-characters-is-one-over-helm-limit"
    Then extension "turbine" has condition "Installed" "Unknown" with reason "Failed"
    And its message contains "release name is invalid"
    And extension "turbine" has condition "Progressing" "True" with reason "Retrying"
    And nothing is installed

  Scenario Outline: A catalog's image reference is checked
    When I apply:
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterCatalog
      metadata: {name: by-hand}
      spec: {source: {type: Image, image: <image>}}
      """
    Then it is rejected with "<message>"

    Examples:
      | image                                                                                        | message                            |
      | {ref: example.invalid/index}                                                                 | must end with a digest or a tag    |
      | {ref: "example.invalid/index@sha256:abc"}                                                    | must be at least 32 characters     |
      | {ref: "example.invalid/index@md5:0123456789abcdef0123456789abcdef", pollIntervalMinutes: 10} | cannot specify pollIntervalMinutes |
