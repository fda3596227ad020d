Feature: An OperatorGroup's service account limits what OLM may install

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                 |
      | kiln    | 1.0.0   | kiln.example.com/v1/Oven |
    And I apply:
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: installer}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: installer}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: installer}
      subjects: [{kind: ServiceAccount, name: installer}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: installer}
      rules: [{apiGroups: [""], resources: [serviceaccounts], verbs: [create]}]
      ---
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: olmspec}, spec: {serviceAccountName: installer}}
      """

  Scenario: A plan waits until the account has the rights, and needs none for CRDs
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Installing"
    And its message contains "cannot create resource "clusterserviceversions" in API group "operators.coreos.com""
    When I patch Role "installer" with:
      """
      rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
      """
    Then "kiln" is installed at "1.0.0"

  Scenario: The account cannot grant what it does not hold
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {install: {spec: {permissions: [{serviceAccountName: kiln, rules: [{apiGroups: [""], resources: [secrets], verbs: [get, list]}]}]}}}
      """
    And I patch Role "installer" with:
      """
      rules: [{apiGroups: ["", operators.coreos.com, rbac.authorization.k8s.io], resources: [serviceaccounts, clusterserviceversions, roles], verbs: [create, get, patch]}]
      """
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Installing"
    And its message contains "{APIGroups:[""], Resources:["secrets"], Verbs:["get" "list"]}"

  Scenario: With the right to create and no other, the plan may never end
    Given I patch Role "installer" with:
      """
      rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, escalate, bind]}]
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailedNoRetry"

  Scenario: A webhook needs rights beyond the namespace
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None}
      """
    And I patch Role "installer" with:
      """
      rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "cannot patch resource "clusterrolebindings""

  Scenario: A CSV applied by hand fails for want of each right in turn, and goes on once it has them
    When I apply "handmade-csv.yaml"
    Then the CSV of "handmade" at "1.0.0" has phase "Failed" with reason "InstallComponentFailedNoRetry"
    And its message contains "cannot get resource "deployments" in API group "apps""
    When I patch Role "installer" with:
      """
      rules: [{apiGroups: [apps], resources: [deployments], verbs: [get]}]
      """
    Then the CSV of "handmade" at "1.0.0" has phase "Failed" with reason "InstallComponentFailedNoRetry"
    And its message contains "cannot create resource "deployments""
    When I apply:
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: deployer}
      rules: [{apiGroups: [apps], resources: [deployments], verbs: [create, update]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: deployer}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: deployer}
      subjects: [{kind: ServiceAccount, name: installer, namespace: "${NAMESPACE}"}]
      """
    Then the CSV of "handmade" at "1.0.0" has phase "Succeeded"

  Scenario: A CSV that lacked rights goes on once its OperatorGroup names no account
    Given I apply "handmade-csv.yaml"
    When I patch OperatorGroup "olmspec" with:
      """
      spec: {serviceAccountName: null}
      """
    Then the CSV of "handmade" at "1.0.0" has phase "Succeeded"

  Scenario: A CSV applied by hand waits for an account that is missing
    Given I patch OperatorGroup "olmspec" with:
      """
      spec: {serviceAccountName: nobody}
      """
    When I apply "handmade-csv.yaml"
    Then the CSV of "handmade" at "1.0.0" has phase "InstallReady"
