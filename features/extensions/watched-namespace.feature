@olm:v1
Feature: Operators that watch one namespace

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | compass | 1.0.0   |          |
      | compass | 2.0.0   | 1.0.0    |

  Scenario: Without a gate an extension has no spec.config
    Given I install extension "compass"
    When I configure extension "compass" with:
      """
      watchNamespace: ${NAMESPACE}
      """
    Then it is rejected with "unknown field \"spec.config\""

  @gate:SingleOwnNamespaceInstallSupport
  Rule: With the gate, spec.config names the namespace

    Scenario: The operator is told of it, and has its permissions only there
      Given I work in namespace "other"
      And I work in namespace "main"
      And I install extension "compass" at version "1.0.0"
      Then ClusterRole "compass.v1.0.0-comp-hl8gud3kihq7t6xuig9q7v4bjk5rfl7f1k606745vop" exists
      When I configure extension "compass" with:
        """
        watchNamespace: ${NAMESPACE:other}
        """
      Then Deployment "compass" matches:
        """
        spec: {template: {metadata: {annotations: {olm.targetNamespaces: "${NAMESPACE:other}"}}}}
        """
      And ClusterRole "compass.v1.0.0-comp-hl8gud3kihq7t6xuig9q7v4bjk5rfl7f1k606745vop" does not exist
      When I work in namespace "other"
      Then RoleBinding "compass.v1.0.0-com-1i5ci55a611wpfx95izgawvq4pebnxzxosiutfzd4b6r" matches:
        """
        roleRef: {kind: Role}
        subjects: [{name: compass, namespace: "${NAMESPACE:main}"}]
        """

    Scenario: The namespace has to exist
      Given I install extension "compass"
      When I configure extension "compass" with:
        """
        watchNamespace: nowhere
        """
      Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "namespaces \"nowhere\" not found"

    Scenario: A bundle for its own namespace only installs if that is named
      Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
        """
        spec: {installModes: [{type: OwnNamespace, supported: true}]}
        """
      When I apply:
        """
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        metadata: {name: compass}
        spec:
          namespace: ${NAMESPACE}
          source: {sourceType: Catalog, catalog: {packageName: compass}}
          config: {configType: Inline, inline: {watchNamespace: "${NAMESPACE}"}}
        """
      Then "compass" is installed at "2.0.0"

    @since:1.11.0
    Scenario: An upgrade that drops AllNamespaces waits for a watchNamespace
      Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
        """
        spec: {installModes: [{type: OwnNamespace, supported: true}]}
        """
      When I follow "compass" starting at "1.0.0"
      Then extension "compass" has condition "Progressing" "False" with reason "InvalidConfiguration"
      And its message contains "required field \"watchNamespace\" is missing"
      And "compass" is installed at "1.0.0"

    @since:1.11.0
    Scenario Outline: The namespace has to suit the install modes
      Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
        """
        spec: {installModes: [{type: <mode>, supported: true}]}
        """
      And I install extension "compass"
      When I configure extension "compass" with:
        """
        watchNamespace: <namespace>
        """
      Then extension "compass" has condition "Progressing" "False" with reason "InvalidConfiguration"
      And its message contains "<message>"

      Examples:
        | mode            | namespace    | message                                 |
        | OwnNamespace    | default      | only supports OwnNamespace install mode |
        | SingleNamespace | ${NAMESPACE} | must be different from                  |
        | SingleNamespace | Default      | must match pattern                      |
        | AllNamespaces   | default      | unknown field                           |

    @since:1.11.0
    Scenario: A bundle for several namespaces only is still refused
      Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
        """
        spec: {installModes: [{type: MultiNamespace, supported: true}]}
        """
      When I install extension "compass"
      Then extension "compass" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "bundle must support at least one of [AllNamespaces SingleNamespace OwnNamespace] install modes"

    @since:1.11.0
    Scenario: Webhooks see only that namespace
      Given "compass" at "2.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - type: ValidatingAdmissionWebhook
              generateName: check.compass.example.com
              deploymentName: compass
              containerPort: 443
              sideEffects: None
              admissionReviewVersions: [v1]
        """
      And I install extension "compass"
      When I configure extension "compass" with:
        """
        watchNamespace: default
        """
      Then ValidatingWebhookConfiguration "check.compass.example.com" matches:
        """
        webhooks:
          - namespaceSelector:
              matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [default]}]
        """
