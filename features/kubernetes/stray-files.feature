@lenient
Feature: What opm passes over in a bundle folder is still in the bundle's image

  Scenario: The unpack Job fails on a folder in manifests/
    Given a catalog "main" from "bundles/subfolder"
    When I subscribe to "kiln"
    Then subscription "kiln" has condition "BundleUnpackFailed" "True"
    And its message contains "BackoffLimitExceeded"
    And nothing is installed

  Scenario: A file that is no manifest is left out of the plan
    Given a catalog "main" from "bundles/readme"
    When I subscribe to "kiln"
    Then "kiln" is installed at "1.0.0"

  @olm:v0 @olm:v1
  Scenario: A folder in metadata/ does no harm
    Given a catalog "main" from "bundles/metadata-subfolder"
    When I follow "kiln"
    Then "kiln" is installed at "1.0.0"

  @olm:v1
  Scenario Outline: An extension takes neither: <bundle>
    Given a catalog "main" from "bundles/<bundle>"
    When I install extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "<cause>"
    And "kiln" is not installed

    Examples:
      | bundle    | cause                          |
      | subfolder | subdirectories are not allowed |
      | readme    | unable to decode               |
