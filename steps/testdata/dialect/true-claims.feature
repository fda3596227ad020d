Feature: True claims, of the steps that upstream uses only behind a gate, or not at all

  Background:
    Given OLM is available
    And an image registry is available
    And namespace "${TEST_NAMESPACE}" is available
    And a catalog "shop" with packages:
      | package | version | channel | replaces | contents                   |
      | till    | 1.0.0   | stable  |          | CRD, Deployment, ConfigMap |
    And ClusterExtension is applied with a deprecated field
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: "${NAME}"}
      spec:
        namespace: ${TEST_NAMESPACE}
        serviceAccount: {name: installer}
        source: {sourceType: Catalog, catalog: {packageName: "${PACKAGE:till}"}}
      """
    And ClusterExtension is rolled out

  Scenario: Conditions, in any letter case
    Then clusterextension "${NAME}" REPORTS Installed as True
    And catalog "shop" reports Serving as True with Reason Available

  Scenario: Resources, by any of their long names
    Then resource "customresourcedefinitions/e2e-${SCENARIO_ID}tests.e2e-${SCENARIO_ID}.e2e.operatorframework.io" exists
    And resource "Deployment.v1.apps/test-operator-${SCENARIO_ID}" exists
    And resource "configmap/other" is eventually not found
    And operator "test-operator-${SCENARIO_ID}" target namespace is ""
    And resource "configmap/test-configmap-${SCENARIO_ID}" matches
      """
      data: {version: 1.0.0}
      """

  Scenario: A refused apply
    Then resource apply fails with error msg containing "RFC 1123"
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: Not_Valid}}
      """

  Scenario: A catalog's label
    When catalog "shop" is labeled with "team=sales"
    Then resource "clustercatalog/${CATALOG:shop}" matches
      """
      metadata: {labels: {team: sales}}
      """

  Scenario: A tag that was never pushed fails the refresh until it is
    When catalog "shop" is updated to version "v2"
    Then catalog "shop" reports Progressing as True with Reason Retrying
    When catalog "shop" version "v2" with packages:
      | package | version | channel | replaces | contents       |
      | till    | 2.0.0   | stable  | 1.0.0    | LargeCRD(1000) |
    And ClusterExtension reconciliation is triggered
    Then bundle "${PACKAGE:till}.2.0.0" is installed in version "2.0.0"
    And resource "deployment/test-operator-${SCENARIO_ID}" is not found

  Scenario: A tag that the catalog does not follow changes nothing
    When catalog "shop" version "v2" with packages:
      | package | version | channel | replaces | contents |
      | till    | 2.0.0   | stable  | 1.0.0    | BadImage |
    Then bundle "${PACKAGE:till}.1.0.0" is installed in version "1.0.0"

  Scenario: Install modes
    When catalog "shop" version "v1" with packages:
      | package | version | channel | replaces | contents                             |
      | till    | 2.0.0   | stable  | 1.0.0    | Deployment, InstallMode(OwnNamespace) |
    Then ClusterExtension reports Progressing as True with Reason Retrying and Message includes:
      """
      does not support AllNamespaces install mode
      """
