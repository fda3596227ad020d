Feature: The APIServices of a CSV, on OLM v0

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                 |
      | kiln    | 1.0.0   | kiln.example.com/v1/Oven |

  Scenario: An APIService that is refused fails the CSV
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        apiservicedefinitions:
          owned: [{name: flames, group: fire.example.com, version: 1beta, kind: Flame, deploymentName: kiln}]
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "spec.version: Invalid value"

  Scenario: A CSV cannot serve a group and version that a CRD has
    Given I subscribe to "kiln"
    When catalog "main" gains bundles:
      | package | version |
      | bellows | 1.0.0   |
    And "bellows" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        apiservicedefinitions:
          owned: [{name: flames, group: kiln.example.com, version: v1, kind: Flame, deploymentName: bellows}]
      """
    And I subscribe to "bellows"
    Then the CSV of "bellows" at "1.0.0" has phase "Failed" with reason "OwnerConflict"
    And its message contains "unable to adopt APIService"

  Scenario: A CSV may require the package server's API
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        nativeAPIs: [{group: packages.operators.coreos.com, version: v1, kind: PackageManifest}]
        apiservicedefinitions:
          required: [{name: packagemanifests, group: packages.operators.coreos.com, version: v1, kind: PackageManifest}]
      """
    When I subscribe to "kiln"
    Then "kiln" is installed at "1.0.0"

  Scenario: OLM tries to adopt a required APIService too, and so never gets to the webhooks
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        apiservicedefinitions:
          required: [{name: deployments, group: apps, version: v1, kind: Deployment}]
        webhookdefinitions:
          - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None}
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "pre-existing APIService v1.apps is not adoptable"
