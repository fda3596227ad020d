@olm:v1
Feature: An object of the bundle already exists

  An extension takes over only what is marked as its own Helm release's.

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                   |
      | anvil   | 1.0.0   |          |                            |
      | anvil   | 2.0.0   | 1.0.0    | forge.example.com/v1/Ingot |
      | bellows | 1.0.0   |          | forge.example.com/v1/Ingot |

  Scenario: An object made by hand blocks the whole install, until it is gone
    Given I apply:
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: anvil, namespace: "${NAMESPACE}"}
      """
    When I install extension "anvil"
    Then extension "anvil" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      ServiceAccount 'anvil' already exists in namespace '${NAMESPACE}' and cannot be managed by operator-controller
      """
    And CustomResourceDefinition "ingots.forge.example.com" does not exist
    When I delete ServiceAccount "anvil"
    Then "anvil" is installed at "2.0.0"

  Scenario: An object with the release's marks is adopted
    Given I apply:
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: anvil
        namespace: ${NAMESPACE}
        labels: {app.kubernetes.io/managed-by: Helm}
        annotations: {meta.helm.sh/release-name: anvil, meta.helm.sh/release-namespace: "${NAMESPACE}"}
      """
    When I install extension "anvil"
    Then "anvil" is installed at "2.0.0"
    And ServiceAccount "anvil" matches:
      """
      metadata: {labels: {olm.operatorframework.io/owner-name: anvil}}
      """

  Scenario: Two packages cannot share a CRD
    Given I install extension "bellows"
    When I install extension "anvil"
    Then extension "anvil" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "CustomResourceDefinition 'ingots.forge.example.com' already exists in namespace ''"
    And the installed bundles are:
      | package | version |
      | bellows | 1.0.0   |

  Scenario: A conflict on upgrade is in Helm's words, and the old version stays
    Given I install extension "bellows"
    When I follow "anvil" starting at "1.0.0"
    Then extension "anvil" has condition "Progressing" "True" with reason "Retrying"
    And its message contains:
      """
      Unable to continue with update: CustomResourceDefinition "ingots.forge.example.com" in namespace ""
      exists and cannot be imported into the current release: invalid ownership metadata;
      annotation validation error: key "meta.helm.sh/release-name" must equal "anvil": current value is "bellows"
      """
    And "anvil" is installed at "1.0.0"

  Scenario: One bundle in two namespaces collides on its generated ClusterRole
    Given I install extension "anvil" as "first" at version "1.0.0"
    When I work in namespace "other"
    And I install extension "anvil" as "second" at version "1.0.0"
    Then extension "second" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "ClusterRole 'anvil.v1.0.0-anvil-"

  Scenario: Two versions of a package both install if they have no object in common
    Given I install extension "anvil" as "first" at version "1.0.0"
    When I work in namespace "other"
    And I install extension "anvil" as "second" at version "2.0.0"
    Then extension "first" has condition "Installed" "True"
    And extension "second" has condition "Installed" "True"
