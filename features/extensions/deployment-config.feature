@olm:v1
Feature: Settings for an extension's Deployments

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | compass | 1.0.0   |          |
      | compass | 2.0.0   | 1.0.0    |
    And I install extension "compass" at version "1.0.0"

  @gate:DeploymentConfig
  Scenario: They are laid over each Deployment, also after an upgrade, until they are taken away
    When I configure extension "compass" with:
      """
      deploymentConfig:
        env: [{name: LEVEL, value: debug}]
        nodeSelector: {kubernetes.io/os: linux}
        resources: {limits: {memory: 64Mi}}
        annotations: {team: maps, olm.operatorNamespace: elsewhere}
      """
    And I unset the version of extension "compass"
    Then "compass" is installed at "2.0.0"
    And Deployment "compass" matches:
      """
      metadata: {annotations: {team: maps}}
      spec:
        template:
          metadata: {annotations: {team: maps, olm.operatorNamespace: "${NAMESPACE}"}}
          spec:
            nodeSelector: {kubernetes.io/os: linux}
            containers: [{env: [{name: LEVEL, value: debug}], resources: {limits: {memory: 64Mi}}}]
      """
    When I patch ClusterExtension "compass" with:
      """
      spec: {config: null}
      """
    Then Deployment "compass" matches:
      """
      spec: {template: {spec: {nodeSelector: null, containers: [{env: null}]}}}
      """

  @gate:DeploymentConfig
  Scenario: A faulty setting is not tried again, and what is installed stays
    When I configure extension "compass" with:
      """
      deploymentConfig: {replicas: 2}
      """
    Then extension "compass" has condition "Progressing" "False" with reason "InvalidConfiguration"
    And its message contains "unknown field \"replicas\""
    And "compass" is installed at "1.0.0"

  @gate:SingleOwnNamespaceInstallSupport @since:1.11.0
  Scenario: They need their own gate
    When I configure extension "compass" with:
      """
      deploymentConfig: {nodeSelector: {kubernetes.io/os: linux}}
      """
    Then extension "compass" has condition "Progressing" "False" with reason "InvalidConfiguration"
    And its message contains "unknown field \"deploymentConfig\""

  @gate:DeploymentConfig
  Scenario: A name that they repeat is not merged, so the API server may refuse the Deployment
    When I configure extension "compass" with:
      """
      deploymentConfig: {volumes: [{name: maps, emptyDir: {}}, {name: maps, emptyDir: {medium: Memory}}]}
      """
    Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "Duplicate value"
