Feature: An Operator's BundleDeployment

  operator-controller only writes a BundleDeployment. rukpak unpacks its image
  and installs it as a Helm release, in a namespace of its own choosing.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                   |
      | ledger  | 1.0.0   |          | books.example.com/v1/Entry |
      | ledger  | 2.0.0   | 1.0.0    | books.example.com/v1/Entry |

  @olm:2023-04 @olm:2023-10
  Scenario: It has the Operator's name, and takes all that was installed with it when the Operator goes
    When I install extension "ledger" as "books"
    Then BundleDeployment "books" matches:
      """
      metadata:
        ownerReferences:
        - {kind: Operator, name: books, controller: true, blockOwnerDeletion: true}
      spec:
        provisionerClassName: core-rukpak-io-plain
        template:
          spec:
            provisionerClassName: core-rukpak-io-registry
            source: {type: image, image: {ref: "${IMAGE:main/ledger/2.0.0}"}}
      """
    And Namespace "ledger-system" matches:
      """
      metadata:
        labels: {core.rukpak.io/owner-kind: BundleDeployment, core.rukpak.io/owner-name: books}
      """
    When I delete extension "books"
    Then BundleDeployment "books" does not exist
    And Namespace "ledger-system" does not exist
    And CustomResourceDefinition "entrys.books.example.com" does not exist

  @olm:2023-04 @olm:2023-10
  Scenario: A deleted BundleDeployment is put back
    Given I install extension "ledger"
    When I delete BundleDeployment "ledger"
    Then BundleDeployment "ledger" has condition "Installed" "True" with reason "InstallationSucceeded"

  @olm:2023-04 @olm:2023-10
  Scenario: A deleted object is put back
    Given I install extension "ledger"
    When I delete CustomResourceDefinition "entrys.books.example.com"
    Then CustomResourceDefinition "entrys.books.example.com" has condition "Established" "True"

  @olm:2023-04 @olm:2023-10
  Scenario: The CSV can suggest the namespace
    Given "ledger" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      metadata: {annotations: {operatorframework.io/suggested-namespace: accounts}}
      """
    When I install extension "ledger"
    Then Namespace "accounts" matches:
      """
      metadata: {labels: {core.rukpak.io/owner-name: ledger}}
      """
    And Namespace "ledger-system" does not exist

  @olm:2023-04 @olm:2023-10
  Scenario: A namespace that exists already blocks the install until it is gone
    Given I apply:
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: ledger-system}}
      """
    When I install extension "ledger"
    Then BundleDeployment "ledger" has condition "Installed" "False" with reason "InstallFailed"
    And its message contains:
      """
      rendered manifests contain a resource that already exists. Unable to continue with install:
      Namespace "ledger-system" in namespace "" exists and cannot be imported into the current release
      """
    When I delete Namespace "ledger-system"
    Then "ledger" is installed at "2.0.0"

  @olm:2023-04
  Scenario Outline: rukpak refuses a bundle that it cannot convert
    Given "ledger" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec: <patch>
      """
    When I install extension "ledger"
    Then BundleDeployment "ledger" has condition "HasValidBundle" "False" with reason "UnpackFailed"
    And extension "ledger" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "convert registry+v1 bundle to plain+v0 bundle: <message>"
    And nothing is installed

    Examples:
      | patch                                                                         | message                                   |
      | {installModes: [{type: OwnNamespace, supported: true}]}                       | AllNamespace install mode must be enabled |
      | {apiservicedefinitions: {owned: [{group: example.com, version: v1, kind: A}]}} | apiServiceDefintions are not supported    |
      | {webhookdefinitions: [{type: ValidatingAdmissionWebhook, generateName: w}]}   | webhookDefiniions are not supported       |

  @olm:2023-10
  Scenario: In October a refused upgrade is reported as installed, while the old bundle runs
    Given "ledger" at "2.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: OwnNamespace, supported: true}]}
      """
    And I install extension "ledger" at version "1.0.0"
    When I set the version of extension "ledger" to "2.0.0"
    Then extension "ledger" has condition "Installed" "True"
    And its message contains "${IMAGE:main/ledger/2.0.0}"
    But BundleDeployment "ledger" has condition "HasValidBundle" "False"
    And "ledger" is installed at "1.0.0"

  @olm:2023-10
  Scenario: In October an unknown media type resolves, but gets no BundleDeployment
    Given "ledger" at "2.0.0" in catalog "main" has property "olm.bundle.mediatype":
      """
      "helm+v3"
      """
    When I install extension "ledger"
    Then extension "ledger" has condition "Resolved" "True"
    And extension "ledger" has condition "Installed" "False" with reason "InstallationFailed"
    And its message contains "unknown bundle mediatype: helm+v3"
    And BundleDeployment "ledger" does not exist

  @olm:2023-04
  Scenario: An Operator's name can be too long for a BundleDeployment
    When I install extension "ledger" as "the-ledger-of-the-accounts-department-upstairs"
    Then extension "the-ledger-of-the-accounts-department-upstairs" has condition "Ready" "False" with reason "InstallationFailed"
    And its message contains "metadata.name: Too long"

  @olm:2023-04 @olm:2023-10
  Scenario: An install that fails halfway is taken back
    Given "ledger" at "2.0.0" in catalog "main" has its CRD "entrys.books.example.com" patched with:
      """
      spec: {names: {plural: entries}}
      """
    When I install extension "ledger"
    Then BundleDeployment "ledger" has condition "Installed" "False" with reason "InstallFailed"
    And Namespace "ledger-system" does not exist

  @olm:2023-04 @olm:2023-10
  Scenario: An upgrade that fails halfway is rolled back
    Given "ledger" at "2.0.0" in catalog "main" has its CRD "entrys.books.example.com" patched with:
      """
      spec: {scope: Cluster}
      """
    And I install extension "ledger" at version "1.0.0"
    When I set the version of extension "ledger" to "2.0.0"
    Then BundleDeployment "ledger" has condition "Installed" "False" with reason "UpgradeFailed"
    And its message contains "field is immutable"
    And Deployment "ledger" matches:
      """
      spec: {template: {metadata: {annotations: {olmspec.dev/version: 1.0.0}}}}
      """
