# With real pods, each retry turns the condition back to BundleUnpacking until its Job fails, so this never settles there.
Feature: A bundle whose image cannot be pulled, with a retry interval

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | kiln    | 1.0.0   |          |
      | kiln    | 1.1.0   | 1.0.0    |
    And "kiln" at "1.1.0" in catalog "main" cannot be pulled

  Scenario: It holds up the whole namespace, however often it is retried
    Given catalog "main" gains bundles:
      | package | version |
      | bellows | 1.0.0   |
    And I patch OperatorGroup "olmspec" with:
      """
      metadata: {annotations: {operatorframework.io/bundle-unpack-min-retry-interval: 1s}}
      """
    When I subscribe to "kiln"
    And I subscribe to "bellows"
    Then subscription "bellows" has condition "BundleUnpackFailed" "True"
    And nothing is installed
