Feature: A bundle whose image cannot be pulled

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | kiln    | 1.0.0   |          |
      | kiln    | 1.1.0   | 1.0.0    |
    And "kiln" at "1.1.0" in catalog "main" cannot be pulled

  Scenario: The upgrade stops at the unpack Job, and goes on once the image is back
    When I subscribe to "kiln" starting at "1.0.0"
    Then "kiln" is installed at "1.0.0"
    And subscription "kiln" has condition "BundleUnpackFailed" "True" with reason "BundleUnpackFailed"
    And its message contains "DeadlineExceeded: Job was active longer than specified deadline"
    When "kiln" at "1.1.0" in catalog "main" can be pulled again
    Then "kiln" is installed at "1.1.0"

  Scenario: It holds up the whole namespace, however often it is retried
    Given catalog "main" gains bundles:
      | package | version |
      | bellows | 1.0.0   |
    And I patch OperatorGroup "olmspec" with:
      """
      metadata: {annotations: {operatorframework.io/bundle-unpack-min-retry-interval: 10s}}
      """
    When I subscribe to "kiln"
    And I subscribe to "bellows"
    Then subscription "bellows" has condition "BundleUnpackFailed" "True"
    And nothing is installed

  Scenario: Without a timeout, the Job waits for ever
    Given I patch OperatorGroup "olmspec" with:
      """
      metadata: {annotations: {operatorframework.io/bundle-unpack-timeout: 0s}}
      """
    When I subscribe to "kiln"
    Then subscription "kiln" has condition "BundleUnpacking" "True"
    And nothing is installed

  @lenient
  Scenario: A timeout without a unit stops all resolution
    Given "kiln" at "1.1.0" in catalog "main" can be pulled again
    And I patch OperatorGroup "olmspec" with:
      """
      metadata: {annotations: {operatorframework.io/bundle-unpack-timeout: "30"}}
      """
    When I subscribe to "kiln"
    Then nothing is installed

  @olm:v1
  Scenario: An extension keeps its version and is retried, and goes on once the image is back
    When I follow "kiln" starting at "1.0.0"
    Then "kiln" is installed at "1.0.0"
    And extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "error creating image source"
    When "kiln" at "1.1.0" in catalog "main" can be pulled again
    Then "kiln" is installed at "1.1.0"
