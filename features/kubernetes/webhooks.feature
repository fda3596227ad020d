Feature: What OLM v0 makes for a CSV's admission webhooks

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                 |
      | kiln    | 1.0.0   |          | kiln.example.com/v1/Oven |

  Rule: The API server judges each object

    Scenario Outline: A webhook that is refused fails the CSV
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - type: <type>AdmissionWebhook
              generateName: <name>
              deploymentName: kiln
              admissionReviewVersions: [v1]
              sideEffects: <effects>
              rules: [{apiGroups: [kiln.example.com], apiVersions: [v1], operations: [CREATE], resources: [ovens]}]
        """
      When I subscribe to "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
      And its message contains "<message>"

      Examples:
        | type       | name                                                                 | effects | message                                                           |
        | Validating | check.kiln                                                           | None    | should be a domain with at least three segments separated by dots |
        | Mutating   | fill.kiln.example.com                                                | Some    | webhooks[0].sideEffects: Unsupported value                        |
        | Validating | checks-the-temperature-profile-of-every-single-oven.kiln.example.com | None    | must be no more than 63 characters                                |

    Scenario: One port of the Service cannot have two targets
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, targetPort: 9443, admissionReviewVersions: [v1], sideEffects: None}
            - {type: ValidatingAdmissionWebhook, generateName: b.example.com, deploymentName: kiln, targetPort: 9444, admissionReviewVersions: [v1], sideEffects: None}
        """
      When I subscribe to "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
      And its message contains "duplicate entries for key [port=443"

    Scenario: A webhook that names no Deployment of the CSV is installed over and over
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln-manager, admissionReviewVersions: [v1], sideEffects: None}
        """
      When I subscribe to "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Pending" with reason "NeedsReinstall"
      And its message contains "calculated deployment install is bad"

  Rule: A Deployment that serves a webhook gets a Service and a certificate

    Background:
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, targetPort: 9443, admissionReviewVersions: [v1], sideEffects: None}
        """

    Scenario: They are mounted, repaired, and removed with the CSV
      When I subscribe to "kiln"
      Then Service "kiln-service" matches:
        """
        spec: {ports: [{name: "443", port: 443, targetPort: 9443}]}
        """
      And Deployment "kiln" matches:
        """
        spec:
          template:
            spec:
              volumes:
                - {name: apiservice-cert, secret: {secretName: kiln-service-cert}}
                - {name: webhook-cert, secret: {secretName: kiln-service-cert}}
              containers: [{volumeMounts: [{name: webhook-cert, mountPath: /tmp/k8s-webhook-server/serving-certs}]}]
        """
      And RoleBinding "kiln-service-cert" exists
      And ClusterRoleBinding "kiln-service-system:auth-delegator" exists
      When I delete Secret "kiln-service-cert"
      Then Secret "kiln-service-cert" exists
      And "kiln" is installed at "1.0.0"
      When I uninstall "kiln"
      Then Service "kiln-service" does not exist
      And ClusterRoleBinding "kiln-service-system:auth-delegator" does not exist

    Scenario: The next version takes them over
      Given I subscribe to "kiln"
      When catalog "main" gains bundles:
        | package | version | replaces | provides                 |
        | kiln    | 1.1.0   | 1.0.0    | kiln.example.com/v1/Oven |
      And "kiln" at "1.1.0" in catalog "main" has its CSV patched with:
        """
        spec:
          webhookdefinitions:
            - {type: ValidatingAdmissionWebhook, generateName: a.example.com, deploymentName: kiln, containerPort: 8443, admissionReviewVersions: [v1], sideEffects: None}
        """
      Then "kiln" is installed at "1.1.0"
      And Service "kiln-service" matches:
        """
        metadata: {ownerReferences: [{name: kiln.v1.1.0}]}
        spec: {ports: [{port: 8443}]}
        """

    Scenario: OLM's port is added to a Service of the same name, whose own port then needs a name
      Given I apply:
        """
        apiVersion: v1
        kind: Service
        metadata: {name: kiln-service}
        spec: {ports: [{port: 8080}]}
        """
      When I subscribe to "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
      And its message contains ".name: Required value"
