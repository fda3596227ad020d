Feature: Bundle folders become a catalog as with opm registry add

  Rule: The mode decides the edges

    In the CSVs of loom, 1.0.1 replaces 1.0.0, and 1.1.1 replaces 1.0.1 and skips
    1.1.0. These declare the channel stable. 2.0.0 replaces 1.1.1, and declares fast.

    Scenario: By default the CSVs' own edges are followed
      Given a catalog "main" from "../../fixtures/bundles/loom"
      When I subscribe to "loom" starting at "1.0.0"
      Then "loom" went through "1.0.0, 1.0.1, 1.1.1"

    Scenario: In mode semver every version is a step, whatever the CSVs skip
      Given a catalog "main" from "../../fixtures/bundles/loom" in mode "semver"
      When I subscribe to "loom" starting at "1.0.1"
      Then "loom" went through "1.0.1, 1.1.0, 1.1.1"

    Scenario: In mode semver-skippatch a minor version is entered at its last patch
      Given a catalog "main" from "../../fixtures/bundles/loom" in mode "semver-skippatch"
      When I subscribe to "loom" starting at "1.0.1"
      Then "loom" went through "1.0.1, 1.1.1"

    Scenario: In mode replaces a channel takes in the bundles that its head replaces
      Given a catalog "main" from "../../fixtures/bundles/loom" in mode "replaces"
      When I subscribe to "loom" on channel "fast" starting at "1.1.1"
      Then "loom" went through "1.1.1, 2.0.0"

    Scenario: In mode semver no edge leads from one channel into another
      Given a catalog "main" from "../../fixtures/bundles/loom" in mode "semver"
      And I subscribe to "loom" on channel "stable"
      When I switch subscription "loom" to channel "fast"
      Then "loom" is installed at "1.1.1"
      And resolution succeeds

  Rule: A folder's metadata and manifests all count

    Background:
      Given a catalog "main" from "../../fixtures/bundles/weaving"

    Scenario: An API in dependencies.yaml is provided by the bundle that has its CRD
      When I subscribe to "weaver"
      Then "spindle" is installed at "1.0.0"
      And CustomResourceDefinition "policies.yarn.example.com" has condition "Established" "True"

    Scenario: A label in dependencies.yaml is met by one in properties.yaml
      When I subscribe to "tailor"
      Then "spindle" is installed at "1.0.0"

    Scenario: A range in dependencies.yaml that no bundle meets fails resolution
      When I subscribe to "dyer"
      Then resolution fails with "with package: spindle and with version in range: >=2.0.0"

    @olm:v0 @olm:v1
    Scenario: A further manifest is installed with the operator
      When I follow "spindle"
      Then ConfigMap "spindle-settings" matches:
        """
        data: {twist: clockwise}
        """

    @olm:v1
    Scenario: OLM v1 refuses a bundle that has dependencies.yaml
      When I install extension "weaver"
      Then resolution fails with "olm.gvk.required"

  Rule: A package keeps its mode

    Scenario: In mode semver a gained bundle upgrades the version below it, whatever its CSV replaces
      Given a catalog "main" from "../../fixtures/bundles/loom/1.0.0" in mode "semver"
      And I subscribe to "loom" on channel "stable"
      When catalog "main" gains "../../fixtures/bundles/loom/1.1.1"
      Then "loom" went through "the previous release, the bundle just gained"
