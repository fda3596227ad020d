Feature: False claims

  In each scenario the last step, and no other, has to fail. An extension whose
  version cannot be resolved repairs nothing, which lets damage stand.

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

  Scenario Outline: <claim>
    Then <claim>

    Examples:
      | claim                                                            |
      | bundle "${PACKAGE:till}.1.0.0" is installed in version "1.0.1"   |
      | bundle "${PACKAGE:till}.1.0.1" is installed in version "1.0.0"   |
      | ClusterExtension reports Installed as False                      |
      | ClusterExtension reports Available as True                       |
      | ClusterExtension reports Installed as True with Reason Failed    |
      | ClusterExtension "other" reports Installed as True               |
      | ClusterExtension apply does not emit warning                     |
      | the ClusterExtension's constituent resources are removed         |
      | catalog "shop" reports Serving as False                          |
      | catalog "shop" reports Serving as True with Reason Unavailable   |
      | catalog "other" reports Serving as True                          |
      | resource "configmap/other" exists                                |
      | resource "deployment/test-configmap-${SCENARIO_ID}" is available |
      | resource "configmap/test-configmap-${SCENARIO_ID}" is not found  |
      | resource "configmap/test-configmap-1" is eventually restored     |
      | operator "test-operator-${SCENARIO_ID}" target namespace is "x"  |

  Scenario Outline: <claim> <text>
    Then <claim>
      """
      <text>
      """

    Examples:
      | claim                                                                                    | text                                                           |
      | ClusterExtension reports Progressing as True with Reason Succeeded and Message:          | Desired state                                                  |
      | ClusterExtension reports Progressing as True with Reason Retrying and Message:           | Desired state reached                                          |
      | ClusterExtension reports Progressing as True with Reason Succeeded and Message includes: | Desired state missed                                           |
      | ClusterExtension reports Progressing as False with Reason Succeeded and Message includes: | Desired state                                                 |
      | ClusterExtension apply emits warning:                                                    | spec.namespace is deprecated                                   |
      | resource "configmap/test-configmap-1" matches                                            | data: {version: 2.0.0}                                         |
      | resource "configmap/test-configmap-1" matches                                            | data: {version: null}                                          |
      | resource apply fails with error msg containing "invalid"                                 | {apiVersion: v1, kind: Namespace, metadata: {name: fine}}      |
      | resource apply fails with error msg containing "forbidden"                               | {apiVersion: v1, kind: Namespace, metadata: {name: Not_Valid}} |

  Scenario: Not rolled out
    When ClusterExtension version is updated to "9.0.0"
    Then ClusterExtension is rolled out

  Scenario Outline: Nothing installed: <claim>
    Given ClusterExtension is removed
    When ClusterExtension is applied
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: "${NAME}"}
      spec:
        namespace: missing
        source: {sourceType: Catalog, catalog: {packageName: "${PACKAGE:till}"}}
      """
    Then <claim>

    Examples:
      | claim                                                          |
      | ClusterExtension is available                                  |
      | bundle "${PACKAGE:till}.1.0.0" is installed in version "1.0.0" |

  Scenario: The warning was the apply's before the last
    When namespace is applied
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: other}}
      """
    Then ClusterExtension apply emits warning:
      """
      spec.serviceAccount is deprecated
      """

  Scenario Outline: An object is missing: <claim>
    Given ClusterExtension version is updated to "9.0.0"
    When resource "configmap/test-configmap-1" is removed
    Then <claim>

    Examples:
      | claim                                                        |
      | ClusterExtension resources are created and labeled           |
      | resource "configmap/test-configmap-1" is eventually restored |

  Scenario Outline: Another object has its place: <claim>
    Given ClusterExtension version is updated to "9.0.0"
    And resource "configmap/test-configmap-1" is removed
    When resource is applied
      """
      {apiVersion: v1, kind: ConfigMap, metadata: {name: test-configmap-1, namespace: "${TEST_NAMESPACE}"}}
      """
    Then <claim>

    Examples:
      | claim                                                        |
      | ClusterExtension resources are created and labeled           |
      | resource "configmap/test-configmap-1" is eventually restored |

  Scenario: One object is left
    Given ClusterExtension is removed
    When resource is applied
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: bundle-manager-1, namespace: "${TEST_NAMESPACE}"}}
      """
    Then the ClusterExtension's constituent resources are removed

  @stalled
  Scenario: The controller is behind
    When ClusterExtension reconciliation is triggered
    Then ClusterExtension latest generation has been reconciled
