Feature: BundleDeployments that no Operator made

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces |
      | ledger  | 1.0.0   |          |
      | ledger  | 2.0.0   | 1.0.0    |
      | ledger  | 3.0.0   | 2.0.0    |
      | abacus  | 1.0.0   |          |
    And I apply:
      """
      apiVersion: core.rukpak.io/v1alpha1
      kind: BundleDeployment
      metadata: {name: manual}
      spec:
        provisionerClassName: core-rukpak-io-plain
        template:
          spec:
            provisionerClassName: core-rukpak-io-registry
            source: {type: image, image: {ref: "${IMAGE:main/ledger/1.0.0}"}}
      """

  @olm:2023-04 @olm:2023-10 @catches:refuse-foreign-bundledeployment
  Scenario: One with the Operator's name is taken over
    When I install extension "ledger" as "manual"
    Then "ledger" is installed at "3.0.0"
    When I delete extension "manual"
    Then nothing is installed

  @olm:2023-04 @olm:2023-10 @variant:refuse-foreign-bundledeployment
  Scenario: As proposed, one with the Operator's name is left alone until it is gone
    When I install extension "ledger" as "manual"
    Then "ledger" is installed at "1.0.0"
    When I delete BundleDeployment "manual"
    Then "ledger" is installed at "3.0.0"

  @olm:2023-04 @olm:2023-10
  Scenario: One with another name keeps its objects, and the Operator's own waits
    When I install extension "ledger" at version "1.0.0"
    Then BundleDeployment "ledger" has condition "Installed" "False" with reason "InstallFailed"
    And its message contains:
      """
      key "meta.helm.sh/release-name" must equal "ledger": current value is "manual"
      """
    When I delete BundleDeployment "manual"
    Then BundleDeployment "ledger" has condition "Installed" "True"

  @olm:2023-10
  Scenario: In October a second image of the same package fails every resolution
    When I install extension "ledger"
    Then resolution fails
    And its message contains:
      """
      duplicate identifier "installed package ledger" in input
      """

  @olm:2023-10
  Scenario: In October an image that no catalog lists fails every resolution
    Given catalog "main" is replaced with bundles:
      | package | version |
      | abacus  | 1.0.0   |
    When I install extension "abacus"
    Then resolution fails with "bundleImage"
    And "abacus" is not installed

  @olm:2023-04
  Scenario: One that has another controller cannot be taken over
    Given I apply:
      """
      apiVersion: core.rukpak.io/v1alpha1
      kind: BundleDeployment
      metadata:
        name: manual
        ownerReferences:
        - {apiVersion: example.com/v1, kind: Fleet, name: all, uid: fleet, controller: true}
      spec:
        provisionerClassName: core-rukpak-io-plain
        template:
          spec:
            provisionerClassName: core-rukpak-io-registry
            source: {type: image, image: {ref: "${IMAGE:main/ledger/1.0.0}"}}
      """
    When I install extension "ledger" as "manual"
    Then extension "manual" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "Only one reference can have Controller set to true"
    And "ledger" is installed at "1.0.0"
