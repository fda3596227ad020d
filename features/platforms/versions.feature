Feature: The version of a platform

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | lathe   | 1.0.0   |
    And "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {minKubeVersion: 1.35.0}
      """

  Scenario Outline: minKubeVersion is compared with the platform's Kubernetes
    Given the cluster is <platform>
    When I subscribe to "lathe"
    Then the CSV of "lathe" at "1.0.0" has phase "<phase>"

    Examples:
      | platform          | phase     |
      | Kubernetes "1.34" | Pending   |
      | Kubernetes "1.36" | Succeeded |
      | OpenShift "4.21"  | Pending   |
      | OpenShift "4.22"  | Succeeded |

  @olm:v1
  Scenario: OLM v1 does not read minKubeVersion
    When I install extension "lathe"
    Then "lathe" is installed at "1.0.0"

  Scenario: A CSV that waited goes on once the cluster is new enough
    Given the cluster is OpenShift "4.20"
    And I subscribe to "lathe"
    When I upgrade the cluster to OpenShift "4.22"
    Then "lathe" is installed at "1.0.0"

  Scenario: An operator stops when the cluster no longer has a native API of its
    Given the cluster is Kubernetes "1.24"
    And "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        minKubeVersion: null
        nativeAPIs: [{group: policy, version: v1beta1, kind: PodSecurityPolicy}]
      """
    And I subscribe to "lathe"
    Then "lathe" is installed at "1.0.0"
    When I upgrade the cluster to Kubernetes "1.25"
    Then the CSV of "lathe" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"
