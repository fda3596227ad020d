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

  Scenario: A plan's own steps are run, although no catalog has its bundle
    When OLM finds these objects:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {name: by-hand}
      spec: {approval: Automatic, approved: true, clusterServiceVersionNames: [reed.v1.0.0]}
      status:
        phase: Installing
        plan:
          - resolving: reed.v1.0.0
            status: Unknown
            resource:
              kind: ClusterServiceVersion
              name: reed.v1.0.0
              manifest: |
                {"metadata": {"name": "reed.v1.0.0"}, "spec": {"displayName": "Reed", "version": "1.0.0",
                 "installModes": [{"type": "AllNamespaces", "supported": true}],
                 "install": {"strategy": "deployment", "spec": {"deployments": []}}}}
          - resolving: reed.v1.0.0
            status: Unknown
            resource: {kind: ConfigMap, name: settings, manifest: '{"metadata": {"name": "settings"}}'}
      """
    Then "reed" is installed at "1.0.0"
    And ConfigMap "settings" exists

  Scenario: A plan fails at a step that OLM cannot run
    When OLM finds these objects:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {name: by-hand}
      spec: {approval: Automatic, approved: true, clusterServiceVersionNames: []}
      status:
        phase: Installing
        plan:
          - status: Unknown
            resource: {kind: Pod, name: stray, manifest: '{"apiVersion": "v1", "metadata": {"name": "stray"}}'}
      """
    Then InstallPlan "by-hand" matches:
      """
      status: {phase: Failed}
      """

  Scenario: A step with its manifest is run beside those that come from the catalog
    When OLM finds these objects:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: InstallPlan
      metadata: {name: mixed}
      spec: {approval: Automatic, approved: true, clusterServiceVersionNames: [loom.v1.0.0]}
      status:
        phase: Installing
        bundleLookups:
          - {identifier: loom.v1.0.0, catalogSourceRef: {name: main, namespace: olm}}
        plan:
          - resolving: loom.v1.0.0
            status: Unknown
            resource:
              kind: ClusterServiceVersion
              name: loom.v1.0.0
              manifest: '{"kind": "ConfigMap", "name": "unpacked", "namespace": "olm", "catalogSourceName": "main"}'
          - status: Unknown
            resource: {kind: ConfigMap, name: settings, manifest: '{"metadata": {"name": "settings"}}'}
      """
    Then "loom" is installed at "1.0.0"
    And ConfigMap "settings" exists
