Feature: An operator with a webhook

  Scenario: Its pod gets a certificate, and so it installs and upgrades
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                 |
      | kiln    | 1.0.0   |          | kiln.example.com/v1/Oven |
      | kiln    | 1.1.0   | 1.0.0    | kiln.example.com/v1/Oven |
    And "kiln" at "1.1.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - type: ValidatingAdmissionWebhook
            generateName: ovens.kiln.example.com
            deploymentName: kiln
            containerPort: 443
            admissionReviewVersions: [v1]
            sideEffects: None
            rules: [{apiGroups: [kiln.example.com], apiVersions: [v1], operations: [CREATE], resources: [ovens]}]
      """
    When I follow "kiln" starting at "1.0.0"
    Then "kiln" is installed at "1.1.0"
    And Secret "kiln-service-cert" exists
    And the deployment of "kiln" is ready
