Feature: CRDs that a webhook converts, on OLM v0

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                                                |
      | kiln    | 1.0.0   | kiln.example.com/v1beta1/Oven, kiln.example.com/v1/Oven |

  Scenario: OLM points the CRD at its Service, and takes that back when the CSV goes
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        installModes: [{type: AllNamespaces, supported: true}]
        webhookdefinitions:
          - {type: ConversionWebhook, generateName: c.example.com, deploymentName: kiln, admissionReviewVersions: [v1], sideEffects: None,
             webhookPath: /convert, conversionCRDs: [ovens.kiln.example.com]}
      """
    When I subscribe to "kiln"
    Then "kiln" is installed at "1.0.0"
    And CustomResourceDefinition "ovens.kiln.example.com" matches:
      """
      spec: {conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: kiln-service, path: /convert, port: 443}}}}}
      """
    When I uninstall "kiln"
    Then CustomResourceDefinition "ovens.kiln.example.com" matches:
      """
      spec: {conversion: {strategy: None}}
      """

  Scenario: The CRD has to accept the webhook's review versions
    Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        installModes: [{type: AllNamespaces, supported: true}]
        webhookdefinitions:
          - {type: ConversionWebhook, generateName: c.example.com, deploymentName: kiln, admissionReviewVersions: [v1alpha1], sideEffects: None,
             conversionCRDs: [ovens.kiln.example.com]}
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "Error updating CRD with Conversion info"

  Scenario: A CRD with a placeholder for its certificate is never established
    Given "kiln" at "1.0.0" in catalog "main" has its CRD "ovens.kiln.example.com" patched with:
      """
      spec:
        conversion:
          strategy: Webhook
          webhook: {conversionReviewVersions: [v1], clientConfig: {caBundle: Cg==, service: {namespace: system, name: webhook}}}
      """
    When I subscribe to "kiln"
    Then CustomResourceDefinition "ovens.kiln.example.com" has condition "Established" "False" with reason "InvalidCABundle"
    And the CSV of "kiln" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Rule: Nothing can be converted once the Service is gone

    Background:
      Given I apply:
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: ovens.kiln.example.com}
        spec:
          group: kiln.example.com
          scope: Namespaced
          names: {kind: Oven, plural: ovens}
          versions:
            - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
          conversion:
            strategy: Webhook
            webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: "${NAMESPACE}", name: removed, path: /convert}}}
        """

    Scenario: With no resources, the CRD can be replaced
      When I subscribe to "kiln"
      Then "kiln" is installed at "1.0.0"

    Scenario: OLM cannot list the old resources, so the plan fails
      Given I apply:
        """
        {apiVersion: kiln.example.com/v1, kind: Oven, metadata: {name: first}}
        """
      When I subscribe to "kiln"
      Then the install plan of "kiln" has phase "Failed"
      And its message contains "service "removed" not found"
