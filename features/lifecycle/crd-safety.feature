Feature: An upgrade must not strand existing custom resources

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces | provides                                               |
      | ledger  | 1.0.0   | stable  |          | ledger.example.com/v1/Book                             |
      | ledger  | 1.1.0   | strict  | 1.0.0    | ledger.example.com/v1/Book                             |
      | ledger  | 2.0.0   | both    | 1.0.0    | ledger.example.com/v1/Book, ledger.example.com/v2/Book |
      | ledger  | 3.0.0   | dropped | 1.0.0    | ledger.example.com/v2/Book                             |
    And "ledger" at "1.1.0" in catalog "main" has its CRD "books.ledger.example.com" patched with:
      """
      spec:
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec: {type: object, properties: {pages: {type: integer, maximum: 100}}}
      """
    And I subscribe to "ledger"

  Scenario: A stricter schema is refused if an existing resource breaks it
    Given I apply:
      """
      apiVersion: ledger.example.com/v1
      kind: Book
      metadata: {name: thick}
      spec: {pages: 900}
      """
    When I switch subscription "ledger" to channel "strict"
    Then the install plan of "ledger" has phase "Failed"
    And its message contains:
      """
      error validating ledger.example.com/v1, Kind=Book "${NAMESPACE}/thick": updated validation is too restrictive
      """
    And "ledger" is installed at "1.0.0"

  Scenario: A stricter schema is accepted if every resource meets it
    Given I apply:
      """
      apiVersion: ledger.example.com/v1
      kind: Book
      metadata: {name: thin}
      spec: {pages: 9}
      """
    When I switch subscription "ledger" to channel "strict"
    Then "ledger" is installed at "1.1.0"

  Scenario: A new storage version joins the stored ones
    When I switch subscription "ledger" to channel "both"
    Then "ledger" is installed at "2.0.0"
    And CustomResourceDefinition "books.ledger.example.com" matches:
      """
      status: {storedVersions: [v1, v2]}
      """

  Scenario: Dropping a stored version leaves the new CSV waiting behind the old CRD
    When I switch subscription "ledger" to channel "dropped"
    Then subscription "ledger" has condition "InstallPlanFailed" "True" with reason "InstallComponentFailed"
    And its message contains "risk of data loss"
    And ClusterServiceVersion "ledger.v3.0.0" matches:
      """
      status:
        phase: Pending
        requirementStatus: [{message: "CRD installed alongside other CSV(s): ledger.v1.0.0"}]
      """
    And resolution fails

  Scenario: A CRD that Kubernetes refuses fails the plan
    Given "ledger" at "1.1.0" in catalog "main" has its CRD "books.ledger.example.com" patched with:
      """
      spec:
        versions: [{name: v1, served: true, storage: true}]
      """
    When I switch subscription "ledger" to channel "strict"
    Then the install plan of "ledger" has phase "Failed"
    And its message contains "spec.versions[0].schema.openAPIV3Schema: Required value"
