@olm:v1
Feature: The objects that an extension installs

  A bundle is rendered to plain objects, which a Helm release holds in place.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                       |
      | orchard | 1.0.0   |          | orchard.example.com/v1/Sapling |
      | orchard | 2.0.0   | 1.0.0    | orchard.example.com/v1/Tree    |

  Scenario: The operator watches all namespaces, and belongs to the extension
    When I install extension "orchard" as "grove"
    Then ServiceAccount "orchard" exists
    And Deployment "orchard" matches:
      """
      metadata:
        labels:
          olm.operatorframework.io/owner-kind: ClusterExtension
          olm.operatorframework.io/owner-name: grove
        annotations: {meta.helm.sh/release-name: grove}
        ownerReferences: [{kind: ClusterExtension, name: grove, controller: true}]
      spec: {template: {metadata: {annotations: {olm.targetNamespaces: ""}}}}
      """
    And extension "grove" has condition "Installed" "True" with reason "Succeeded"
    And its message contains "Installed bundle ${IMAGE:main/orchard/2.0.0} successfully"

  Scenario: A deleted object is put back
    Given I install extension "orchard"
    When I delete CustomResourceDefinition "trees.orchard.example.com"
    Then CustomResourceDefinition "trees.orchard.example.com" exists

  Scenario: A field of the bundle's is reset, and another stays, through an upgrade too
    Given I install extension "orchard" at version "1.0.0"
    When I patch Deployment "orchard" with:
      """
      spec: {replicas: 3, minReadySeconds: 7}
      """
    Then Deployment "orchard" matches:
      """
      spec: {replicas: 1, minReadySeconds: 7}
      """
    When I unset the version of extension "orchard"
    Then "orchard" is installed at "2.0.0"
    And Deployment "orchard" matches:
      """
      spec: {replicas: 1, minReadySeconds: 7}
      """

  Scenario: An upgrade deletes a CRD that the new bundle lacks
    When I follow "orchard" starting at "1.0.0"
    Then "orchard" is installed at "2.0.0"
    And CustomResourceDefinition "saplings.orchard.example.com" does not exist

  Scenario: An upgrade that changes a Deployment's selector fails, and is not rolled back
    Given "orchard" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        install:
          spec:
            deployments:
              - name: orchard
                spec:
                  selector: {matchLabels: {role: renamed}}
                  template:
                    metadata: {labels: {role: renamed}}
                    spec: {containers: [{name: operator, image: example.invalid/orchard:v2}]}
      """
    When I follow "orchard" starting at "1.0.0"
    Then extension "orchard" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "field is immutable"
    And "orchard" is installed at "1.0.0"
    And CustomResourceDefinition "trees.orchard.example.com" exists

  Scenario: Deleting an extension deletes its objects, CRDs included
    Given I install extension "orchard"
    When I delete extension "orchard"
    Then Deployment "orchard" does not exist
    And CustomResourceDefinition "trees.orchard.example.com" does not exist
    And Namespace "${NAMESPACE}" exists

  Scenario: An object marked to be kept outlives its extension, and one of the same name adopts it
    Given "orchard" at "2.0.0" in catalog "main" has its CRD "trees.orchard.example.com" patched with:
      """
      metadata: {annotations: {helm.sh/resource-policy: keep}}
      """
    And I install extension "orchard"
    When I delete extension "orchard"
    Then CustomResourceDefinition "trees.orchard.example.com" exists
    When I install extension "orchard"
    Then "orchard" is installed at "2.0.0"

  @since:1.11.0
  Scenario: The namespace is not created, but waited for
    When I apply:
      """
      apiVersion: olm.operatorframework.io/v1
      kind: ClusterExtension
      metadata: {name: orchard}
      spec:
        namespace: ${NAMESPACE}-late
        source: {sourceType: Catalog, catalog: {packageName: orchard}}
      """
    Then extension "orchard" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      namespaces "${NAMESPACE}-late" not found
      """
    And nothing is installed
    When I apply:
      """
      apiVersion: v1
      kind: Namespace
      metadata: {name: "${NAMESPACE}-late"}
      """
    Then "orchard" is installed at "2.0.0"

  @since:1.6.0
  Scenario: A webhook gets a Service, and a certificate from cert-manager
    Given "orchard" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - type: ValidatingAdmissionWebhook
            generateName: trees.orchard.example.com
            deploymentName: orchard
            containerPort: 443
            sideEffects: None
            admissionReviewVersions: [v1]
            rules: [{apiGroups: [orchard.example.com], apiVersions: [v1], operations: [CREATE], resources: [trees]}]
      """
    When I install extension "orchard"
    Then "orchard" is installed at "2.0.0"
    And Service "orchard-service" exists
    And ValidatingWebhookConfiguration "trees.orchard.example.com" matches:
      """
      metadata: {annotations: {cert-manager.io/inject-ca-from: "${NAMESPACE}/orchard-service-cert"}}
      webhooks: [{clientConfig: {service: {name: orchard-service}}}]
      """

  Scenario: A bundle's own managed-by label outlasts Helm's
    Given "orchard" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        install:
          spec:
            deployments:
              - name: orchard
                label: {app.kubernetes.io/managed-by: kustomize}
                spec:
                  selector: {matchLabels: {app: orchard}}
                  template:
                    metadata: {labels: {app: orchard}}
                    spec: {containers: [{name: manager, image: example.test/orchard:v2}]}
      """
    When I install extension "orchard"
    Then Deployment "orchard" matches:
      """
      metadata: {labels: {app.kubernetes.io/managed-by: kustomize}}
      """
