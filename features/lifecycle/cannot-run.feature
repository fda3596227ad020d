Feature: Bundles that OLM resolves, but cannot run

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                   |
      | ledger  | 1.0.0   | ledger.example.com/v1/Book |
      | mailer  | 1.0.0   |                            |

  Scenario: A CSV waits for a CRD version that is not served
    Given "ledger" at "1.0.0" in catalog "main" has its CRD "books.ledger.example.com" patched with:
      """
      spec:
        versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Scenario: A CSV waits for an APIService that nobody serves
    Given "mailer" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        apiservicedefinitions:
          required: [{name: stamps, group: post.example.com, version: v1, kind: Stamp}]
      """
    When I subscribe to "mailer"
    Then the CSV of "mailer" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Scenario: A CSV stops when its service account is deleted
    Given I subscribe to "mailer"
    When I delete ServiceAccount "mailer"
    Then the CSV of "mailer" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"

  Scenario: A conversion webhook needs a CSV that supports only all namespaces
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec:
        webhookdefinitions:
          - type: ConversionWebhook
            generateName: convert.example.com
            deploymentName: ledger
            containerPort: 443
            admissionReviewVersions: [v1]
            sideEffects: None
            conversionCRDs: [books.ledger.example.com]
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
    And its message contains "CSVs with conversion webhooks must support only AllNamespaces"

  Scenario: A group whose service account is missing holds up the plan
    Given I patch OperatorGroup "olmspec" with:
      """
      spec: {serviceAccountName: installer}
      """
    When I subscribe to "mailer"
    Then the install plan of "mailer" has phase "Installing"
    And its message contains "please make sure the service account exists"
