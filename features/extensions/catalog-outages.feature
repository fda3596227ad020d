@olm:v1
Feature: A catalog fails or goes away under an extension

  Nothing is ever uninstalled. What differs is whether the extension reports
  an error, and whether its objects are still looked after.

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | lantern | 1.0.0   |
    And I install extension "lantern"

  Scenario: After a failed refresh the old content is still served
    When catalog "main" fails to refresh
    And catalog "main" gains bundles:
      | package | version | replaces |
      | lantern | 1.1.0   | 1.0.0    |
    Then ClusterCatalog "main" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "source catalog content:"
    And ClusterCatalog "main" has condition "Serving" "True" with reason "Available"
    And resolution succeeds
    And "lantern" is installed at "1.0.0"
    When catalog "main" is reachable again
    Then "lantern" is installed at "1.1.0"

  Scenario: A catalog that was never served fails resolution, though it lacks the package
    When a catalog "spare" with bundles:
      | package | version |
      | candle  | 1.0.0   |
    And catalog "spare" is unreachable
    Then ClusterCatalog "spare" has no condition "Serving"
    And resolution fails
    And its message contains:
      """
      error getting package "lantern" from catalog "spare": catalog "spare" is not being served
      """
    And "lantern" is installed at "1.0.0"
    When I delete catalog "spare"
    Then resolution succeeds

  Scenario: Objects are not put back while resolution fails
    Given catalog "main" has availability "Unavailable"
    When I delete Deployment "lantern"
    Then resolution fails with "no bundles found"
    And Deployment "lantern" does not exist
    When catalog "main" has availability "Available"
    Then Deployment "lantern" exists

  @since:1.8.0
  Scenario: With no catalog left, the installed bundle is still looked after
    When I delete catalog "main"
    And I delete Deployment "lantern"
    Then extension "lantern" has condition "Progressing" "True" with reason "Succeeded"
    And extension "lantern" has condition "Deprecated" "Unknown" with reason "DeprecationStatusUnknown"
    And Deployment "lantern" exists

  Scenario: With no catalog left, a range fails even though the installed version is in it
    Given I set the version of extension "lantern" to ">=1.0.0"
    When I delete catalog "main"
    Then resolution fails with "no bundles found"
    And "lantern" is installed at "1.0.0"

  Scenario: A catalog that drops the package fails resolution
    When catalog "main" is replaced with bundles:
      | package | version |
      | candle  | 1.0.0   |
    Then resolution fails with "no bundles found"
    And "lantern" is installed at "1.0.0"
