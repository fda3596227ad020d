Feature: Two CRDs of one group cannot share a name

  # The plan waits too, or fails if its status loses a race.
  Scenario: A CRD asks for a short name that another has, and the CSV waits for it
    Given a catalog "main" with bundles:
      | package | version | provides                 |
      | kiln    | 1.0.0   | kiln.example.com/v1/Oven |
    And "kiln" at "1.0.0" in catalog "main" has its CRD "ovens.kiln.example.com" patched with:
      """
      spec: {names: {shortNames: [ov]}}
      """
    And I apply:
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: overglazes.kiln.example.com}
      spec:
        group: kiln.example.com
        scope: Namespaced
        names: {kind: Overglaze, plural: overglazes, shortNames: [ov]}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
      """
    When I subscribe to "kiln"
    Then the CSV of "kiln" at "1.0.0" has phase "Pending" with reason "RequirementsNotMet"
    When I delete CustomResourceDefinition "overglazes.kiln.example.com"
    Then "kiln" is installed at "1.0.0"
