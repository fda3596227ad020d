Feature: Starting from objects as they were found

  Some broken states are reached by no sequence of clean steps. These scenarios state them
  directly, so they run on the simulator only.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | loom    | 1.0.0   |          |
      | loom    | 1.1.0   | 1.0.0    |

  Scenario: A Subscription that lost its status does not recognise its own CSV
    When OLM finds the objects in "loom-csv.yaml"
    And I subscribe to "loom"
    Then resolution fails with "clusterserviceversion loom.v1.0.0 exists and is not referenced by a subscription"
    And "loom" is installed at "1.0.0"

  Scenario: A Subscription whose status names the CSV upgrades it
    Given OLM finds the objects in "loom-csv.yaml"
    When OLM finds these objects:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: loom}
      spec: {name: loom, channel: stable, source: main, sourceNamespace: olm}
      status: {state: AtLatestKnown, currentCSV: loom.v1.0.0, installedCSV: loom.v1.0.0}
      """
    Then "loom" is installed at "1.1.0"

  Scenario: OperatorGroups that are found replace the one that the namespace started with
    When OLM finds these objects:
      """
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: found}}
      """
    And I subscribe to "loom"
    Then "loom" is installed at "1.1.0"
    And OperatorGroup "olmspec" does not exist

  @olm:v1
  Scenario: An extension at a version that no edge leads from stays there
    When OLM finds these objects:
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: loom}
      spec:
        namespace: ${NAMESPACE}
        source: {sourceType: Catalog, catalog: {packageName: loom}}
      status:
        install:
          bundle: {name: loom.v0.9.0, version: 0.9.0}
      """
    Then "loom" is installed at "0.9.0"
    And resolution fails with "no bundles found"
