Feature: Each generation of OLM reads a bundle's manifests in its own way

  Scenario: Of two files with one object, a plan applies the first twice
    Given a catalog "main" from "bundles/two-copies"
    When I subscribe to "kiln"
    Then "kiln" is installed at "1.0.0"
    And ConfigMap "kiln" matches:
      """
      data: {heat: low}
      """

  Scenario: A plan minds no letter case in a role
    Given a catalog "main" from "bundles/letter-case"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Complete"

  Scenario: A plan minds no letter case in a Secret
    Given a catalog "main" from "bundles/secret-case"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Failed"
    And its message contains "illegal base64 data"

  Scenario: A plan fails on an annotation that is not text
    Given a catalog "main" from "bundles/unquoted"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Failed"
    And its message contains "cannot unmarshal bool"

  @olm:v1
  Scenario: An extension installs the items of a List
    Given a catalog "main" from "bundles/list"
    When I install extension "kiln"
    Then "kiln" is installed at "1.0.0"
    And ConfigMap "kiln" exists

  @olm:v1
  Scenario Outline: An extension does not install: <bundle>
    Given a catalog "main" from "bundles/<bundle>"
    When I install extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "<cause>"
    And "kiln" is not installed

    Examples:
      | bundle          | cause                                   |
      | letter-case     | apiGroups: Required value               |
      | unquoted        | cannot unmarshal bool                   |
      | list-in-list    | is not a list                           |
      | default-account | ServiceAccount 'default' already exists |
