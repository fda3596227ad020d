Feature: A CSV runs once its requirements are met

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                   |
      | ledger  | 1.0.0   | ledger.example.com/v1/Book |

  Scenario: The Deployment and the service account belong to the CSV
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Succeeded" with reason "InstallSucceeded"
    And Deployment "ledger" matches:
      """
      metadata:
        labels: {olm.owner: ledger.v1.0.0, olm.owner.kind: ClusterServiceVersion}
        ownerReferences: [{kind: ClusterServiceVersion, name: ledger.v1.0.0}]
      """
    And ServiceAccount "ledger" matches:
      """
      metadata:
        ownerReferences: [{kind: ClusterServiceVersion, name: ledger.v1.0.0}]
      """

  Scenario Outline: A CSV waits for what the cluster lacks
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: <needs>
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"
    And ClusterServiceVersion "ledger.v1.0.0" matches:
      """
      status:
        requirementStatus: [{message: <message>}]
      """

    Examples:
      | needs                                                                                       | message                   |
      | {minKubeVersion: "1.20"}                                                                    | CSV version parsing error |
      | {nativeAPIs: [{group: policy, version: v1beta1, kind: PodSecurityPolicy}]}                  | Native API does not exist |
      | {customresourcedefinitions: {required: [{name: inks.example.com, version: v1, kind: Ink}]}} | CRD is not present        |

  Scenario: A CSV runs on a cluster that is new enough and has its native APIs
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        minKubeVersion: 1.20.0
        nativeAPIs: [{group: coordination.k8s.io, version: v1, kind: Lease}]
      """
    When I subscribe to "ledger"
    Then "ledger" is installed at "1.0.0"

  Scenario: A Deployment past its progress deadline fails the CSV
    Given "ledger" at "1.0.0" in catalog "main" never becomes ready
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "InstallCheckFailed"
    And its message contains "exceeded its progress deadline"

  Scenario: A deleted Deployment is made again
    Given I subscribe to "ledger"
    When I delete Deployment "ledger"
    Then Deployment "ledger" exists
    And "ledger" is installed at "1.0.0"

  Scenario: A deleted CRD is not made again, and its CSV waits for it
    Given I subscribe to "ledger"
    When I delete CustomResourceDefinition "books.ledger.example.com"
    Then the CSV of "ledger" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Scenario: Two CSVs of a namespace cannot own one CRD, even at different versions
    Given catalog "main" gains bundles:
      | package | version | provides                   |
      | archive | 1.0.0   | ledger.example.com/v2/Book |
    And "archive" at "1.0.0" in catalog "main" has its CRD "books.ledger.example.com" patched with:
      """
      spec:
        versions:
          - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
          - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
      """
    And I subscribe to "ledger"
    When I subscribe to "archive"
    Then the CSV of "archive" at "1.0.0" has phase "Failed" with reason "OwnerConflict"
    When I uninstall "ledger"
    Then "archive" is installed at "1.0.0"

  Scenario: A webhook may not intercept every API group
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - type: ValidatingAdmissionWebhook
            generateName: all.example.com
            deploymentName: ledger
            admissionReviewVersions: [v1]
            sideEffects: None
            rules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE], resources: [books]}]
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "InvalidWebhookDescription"
    And its message contains "webhook rules cannot include all groups"

  Scenario Outline: A CSV applied by hand runs only if somebody has granted its permissions
    Given I apply:
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: handmade}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: reader}
      rules: [{apiGroups: [""], resources: ["<granted>"], verbs: [get, list]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: reader}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
      subjects: [{kind: ServiceAccount, name: handmade, namespace: "${NAMESPACE}"}]
      """
    When I apply:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {name: handmade.v1.0.0}
      spec:
        displayName: Handmade
        version: 1.0.0
        installModes: [{type: AllNamespaces, supported: true}]
        install:
          strategy: deployment
          spec:
            deployments: []
            permissions:
              - serviceAccountName: handmade
                rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      """
    Then the CSV of "handmade" at "1.0.0" has phase "<phase>"

    Examples:
      | granted  | phase     |
      | *        | Succeeded |
      | services | Pending   |
