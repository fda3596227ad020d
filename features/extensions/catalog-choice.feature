@olm:v1
Feature: Which catalog an extension is installed from

  Each selected catalog puts forward its best bundle, and priority alone
  decides between them.

  Background:
    Given a catalog "amber" with bundles:
      | package | version |
      | quarry  | 1.0.0   |
    And a catalog "birch" with bundles:
      | package | version | replaces |
      | quarry  | 2.0.0   | 1.0.0    |

  Scenario: A negative priority ranks below the default
    Given catalog "birch" has priority -1
    When I install extension "quarry"
    Then "quarry" is installed at "1.0.0" from catalog "amber"

  Scenario: A catalog with no match does not block those below it
    Given catalog "amber" has priority 10
    When I install extension "quarry" at version "2.x"
    Then "quarry" is installed at "2.0.0" from catalog "birch"

  Scenario: A tie's message also names the catalogs that lost on priority
    Given a catalog "cedar" with bundles:
      | package | version |
      | quarry  | 3.0.0   |
    And catalog "cedar" has priority -5
    When I install extension "quarry"
    Then resolution fails with "in multiple catalogs with the same priority [amber birch cedar]"

  Scenario: A selector picks catalogs by their labels
    Given catalog "amber" has label "support" set to "paid"
    And I install extension "quarry"
    When I set the selector of extension "quarry" to "support=paid"
    Then "quarry" is installed at "1.0.0" from catalog "amber"

  Scenario: A selector is not checked until it is used
    Given I install extension "quarry" from catalog "amber"
    When I patch ClusterExtension "quarry" with:
      """
      spec: {source: {catalog: {selector: {matchExpressions: [{key: support, operator: Near}]}}}}
      """
    Then resolution fails with "desired catalog selector is invalid"
    And "quarry" is installed at "1.0.0"

  Scenario: An upgrade may come from another catalog than the install did
    Given catalog "amber" has priority 1
    And I install extension "quarry"
    When catalog "birch" has priority 2
    Then "quarry" is installed at "2.0.0" from catalog "birch"
    And "quarry" went through "1.0.0, 2.0.0"

  Scenario: A priority edited by hand waits for the extension's next reconcile
    Given catalog "amber" has priority 1
    And I install extension "quarry"
    When I patch ClusterCatalog "birch" with:
      """
      spec: {priority: 2}
      """
    Then "quarry" is installed at "1.0.0"
    When I set the version of extension "quarry" to "*"
    Then "quarry" is installed at "2.0.0"

  Scenario: An Unavailable catalog is left out
    Given catalog "birch" has availability "Unavailable"
    When I install extension "quarry"
    Then "quarry" is installed at "1.0.0" from catalog "amber"
    And ClusterCatalog "birch" has condition "Serving" "False" with reason "UserSpecifiedUnavailable"
    And ClusterCatalog "birch" has condition "Progressing" "True" with reason "Succeeded"
