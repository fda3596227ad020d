Feature: An OperatorGroup's service account needs each right that Kubernetes asks for

  Background:
    Given I apply:
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: installer}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: installer}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: installer}
      subjects: [{kind: ServiceAccount, name: installer, namespace: "${NAMESPACE}"}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: installer}
      rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, get, list, patch, update, bind]}]
      ---
      {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: olmspec}, spec: {serviceAccountName: installer}}
      """

  Scenario: A role that aggregates others needs escalate
    Given a catalog "main" from "bundles/aggregating"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Installing"
    And its message contains "must have cluster-admin privileges to use the aggregationRule"
    When I patch ClusterRole "installer" with:
      """
      rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, get, list, patch, update, bind, escalate]}]
      """
    Then the install plan of "kiln" has phase "Complete"

  Scenario: The right to escalate one role by name is not enough to create it
    Given a catalog "main" from "bundles/granting"
    And I patch ClusterRole "installer" with:
      """
      rules:
        - {apiGroups: ["*"], resources: ["*"], verbs: [create, get, list, patch, update, bind]}
        - {apiGroups: ["*"], resources: [clusterroles], resourceNames: [kiln-worker], verbs: [escalate]}
      """
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Installing"
    And its message contains "is attempting to grant RBAC permissions not currently held"

  Rule: The operator has a webhook

    Background:
      Given a catalog "main" with bundles:
        | package | version | channel      | replaces |
        | kiln    | 1.0.0   | stable, fast |          |
        | kiln    | 1.1.0   | fast         | 1.0.0    |
      And "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: MutatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None}
        """
      And I subscribe to "kiln" on channel "stable"

    Scenario: A second attempt patches the role that reads the certificate
      When I patch ClusterRole "installer" with:
        """
        rules:
          - {apiGroups: ["", apps, admissionregistration.k8s.io], resources: ["*"], verbs: ["*"]}
          - {apiGroups: ["*"], resources: [rolebindings, clusterrolebindings], verbs: ["*"]}
          - {apiGroups: ["*"], resources: [roles, clusterroles], verbs: [bind, create, get]}
        """
      And I delete Deployment "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Failed"
      And its message contains "cannot patch resource "roles""

    Scenario: An upgrade does not patch the certificate
      Given "kiln" at "1.1.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: MutatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None}
        """
      And I patch ClusterRole "installer" with:
        """
        rules:
          - {apiGroups: [apps, admissionregistration.k8s.io, operators.coreos.com, rbac.authorization.k8s.io], resources: ["*"], verbs: ["*"]}
          - {apiGroups: [""], resources: [services, serviceaccounts], verbs: ["*"]}
          - {apiGroups: [""], resources: [secrets], verbs: [create, get]}
        """
      When I switch subscription "kiln" to channel "fast"
      Then the CSV of "kiln" at "1.1.0" has phase "Succeeded"
