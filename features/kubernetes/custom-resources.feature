Feature: The API server checks CRDs, and prunes, defaults and checks their resources

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces | provides                 |
      | kiln    | 1.0.0   | stable  |          | kiln.example.com/v1/Oven |
      | kiln    | 1.1.0   | next    | 1.0.0    | kiln.example.com/v1/Oven |

  # https://github.com/openshift/cluster-logging-operator/issues/3105
  Rule: A validation rule has a typographic quote in it

    Background:
      Given "kiln" at "1.0.0" in catalog "main" has its CRD "ovens.kiln.example.com" patched with:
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
                  fuel: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: self != ”}]}
        """

    Scenario: The plan fails
      When I subscribe to "kiln" on channel "stable"
      Then the install plan of "kiln" has phase "Failed"
      And its message contains "compilation failed"
      And "kiln" is not installed

    @olm:v1
    Scenario: The extension is retried
      When I install extension "kiln" on channel "stable"
      Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "compilation failed"

  Rule: A schema has a default and a rule

    Background:
      Given "kiln" at "1.0.0" in catalog "main" has its CRD "ovens.kiln.example.com" patched with:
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
                  spec:
                    type: object
                    properties:
                      heat: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot cool}]}
                      fuel: {type: string, default: gas}
        """
      And "kiln" at "1.1.0" in catalog "main" has its CRD "ovens.kiln.example.com" patched with:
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
                  spec:
                    type: object
                    required: [fuel]
                    properties:
                      heat: {type: integer}
                      fuel: {type: string, default: gas}
                      door: {type: string, default: shut}
        """
      And I subscribe to "kiln" on channel "stable"
      And I apply:
        """
        apiVersion: kiln.example.com/v1
        kind: Oven
        metadata: {name: first}
        spec: {heat: 900}
        """

    Scenario: A field that was defaulted may become required, and a new default shows in old resources
      When I switch subscription "kiln" to channel "next"
      Then "kiln" is installed at "1.1.0"
      And Oven "first" matches:
        """
        spec: {heat: 900, fuel: gas, door: shut}
        """

    Scenario: A rule refuses a change
      When I patch Oven "first" with:
        """
        spec: {heat: 20}
        """
      Then it is rejected with "cannot cool"

    Scenario: A field that the schema does not have is refused, as it is with kubectl
      When I apply:
        """
        apiVersion: kiln.example.com/v1
        kind: Oven
        metadata: {name: second}
        spec: {colour: 900}
        """
      Then it is rejected with "spec.colour"
