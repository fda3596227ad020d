@olm:v1
Feature: CRD upgrade safety

  Before an upgrade, each CRD is compared with the one on the cluster. A change
  that could break stored objects or their clients holds the whole bundle back.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                 |
      | kiln    | 1.0.0   |          | kiln.example.com/v1/Load |
      | kiln    | 2.0.0   | 1.0.0    | kiln.example.com/v1/Load |
    And "kiln" at "1.0.0" in catalog "main" has its CRD "loads.kiln.example.com" patched with:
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
                  spec: {type: object, properties: {heat: {type: integer, maximum: 900}}}
      """
    And I install extension "kiln" at version "1.0.0"

  Scenario Outline: A change that narrows a field is refused
    Given "kiln" at "2.0.0" in catalog "main" has its CRD "loads.kiln.example.com" patched with:
      """
      spec:
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, <spec>}}}}
      """
    When I unset the version of extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "<finding>"
    And "kiln" is installed at "1.0.0"

    Examples:
      | spec                                                                | finding                                              |
      | properties: {}                                                      | existingFieldRemoval: removed field : v1.^.spec.heat |
      | properties: {heat: {type: string}}                                  | v1: ^.spec.heat: type: type changed                  |
      | properties: {heat: {type: integer, maximum: 500}}                   | v1: ^.spec.heat: maximum: maximum decreased          |
      | properties: {heat: {type: integer, maximum: 900}}, required: [heat] | v1: ^.spec: required: new required fields: [heat]    |
      | properties: {heat: {type: integer, maximum: 900, format: int32}}    | v1: ^.spec.heat: unhandled: unhandled changes found  |

  Scenario: New optional fields, looser bounds and new descriptions are allowed
    Given "kiln" at "2.0.0" in catalog "main" has its CRD "loads.kiln.example.com" patched with:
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
                      heat: {type: integer, maximum: 1200, description: In degrees.}
                      glaze: {type: string}
      """
    When I unset the version of extension "kiln"
    Then "kiln" is installed at "2.0.0"

  Scenario: The check can be turned off
    Given I unset the version of extension "kiln"
    And extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      validating upgrade for CRD "loads.kiln.example.com"
      """
    When I turn off CRD upgrade safety for extension "kiln"
    Then "kiln" is installed at "2.0.0"

  Scenario: SelfCertified does not turn it off
    When I set the policy of extension "kiln" to "SelfCertified"
    And I unset the version of extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "validating upgrade for CRD"
    And "kiln" is installed at "1.0.0"

  Scenario: A stored version cannot be dropped, with the check or without it
    Given catalog "main" gains bundles:
      | package | version | replaces | provides                 |
      | kiln    | 3.0.0   | 1.0.0    | kiln.example.com/v2/Load |
    When I unset the version of extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "storedVersionRemoval: stored versions removed : [v1]"
    When I turn off CRD upgrade safety for extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "status.storedVersions[0]: Invalid value"
    And "kiln" is installed at "1.0.0"
