@olm:v1
Feature: Bundles that OLM v1 will not install

  The best match is chosen first and refused afterwards. No other bundle is
  tried, and what is installed stays.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | compass | 1.0.0   |          |
      | compass | 2.0.0   | 1.0.0    |
      | needle  | 1.0.0   |          |

  Scenario Outline: Any kind of dependency is refused, even one that is met
    Given "compass" at "2.0.0" in catalog "main" has property "<type>":
      """
      <value>
      """
    And I install extension "needle"
    When I install extension "compass"
    Then resolution fails
    And its message contains:
      """
      bundle "compass.v2.0.0" has a dependency declared via property "<type>" which is currently not supported
      """
    And "compass" is not installed

    Examples:
      | type                 | value                                                     |
      | olm.package.required | {packageName: needle, versionRange: ">=1.0.0"}            |
      | olm.gvk.required     | {group: apps, version: v1, kind: Deployment}              |
      | olm.constraint       | {package: {packageName: needle, versionRange: ">=1.0.0"}} |

  Scenario: A successor with a dependency stops the upgrade, until a range shuts it out
    Given "compass" at "2.0.0" in catalog "main" has property "olm.package.required":
      """
      {packageName: needle, versionRange: ">=1.0.0"}
      """
    When I follow "compass" starting at "1.0.0"
    Then resolution fails with "has a dependency"
    And "compass" is installed at "1.0.0"
    When I set the version of extension "compass" to "1.x"
    Then resolution succeeds

  Scenario: A bundle that owns an API service is refused
    Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        apiservicedefinitions:
          owned: [{name: bearings, group: compass.example.com, version: v1, kind: Bearing, deploymentName: compass}]
      """
    When I follow "compass" starting at "1.0.0"
    Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      error for resolved bundle "compass.v2.0.0" with version "2.0.0":
      unsupported bundle: apiServiceDefintions are not supported
      """
    And resolution succeeds
    And "compass" is installed at "1.0.0"

  @since:1.6.0
  Scenario: A bundle that can watch only its own namespace is refused
    Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: OwnNamespace, supported: true}]}
      """
    When I install extension "compass"
    Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "bundle does not support AllNamespaces install mode"
    And nothing is installed

  Scenario: A bundle that owns a CRD which it does not hold is refused
    Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {customresourcedefinitions: {owned: [{name: bearings.compass.example.com, version: v1, kind: Bearing}]}}
      """
    When I install extension "compass"
    Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "owned custom resource definition 'bearings.compass.example.com' not found in bundle"
    And nothing is installed

  @since:1.6.0
  Scenario: A webhook may not intercept OLM's own objects
    Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - type: ValidatingAdmissionWebhook
            generateName: guard.compass.example.com
            deploymentName: compass
            sideEffects: None
            admissionReviewVersions: [v1]
            rules: [{apiGroups: [olm.operatorframework.io], apiVersions: [v1], operations: [DELETE], resources: ["*"]}]
      """
    When I install extension "compass"
    Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "admission webhook rules cannot reference API group"
    And nothing is installed
