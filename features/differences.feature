Feature: OLM v0 and v1 give different answers for one catalog

  Each rule has one catalog, and a scenario for each generation.

  Rule: No channel is named

    Background:
      Given a catalog "main" with bundles:
        | package | version | channel | default |
        | pylon   | 1.0.0   | stable  | yes     |
        | pylon   | 2.0.0   | preview |         |
      When I follow "pylon"

    @olm:v0
    Scenario: v0 takes the default channel
      Then "pylon" is installed at "1.0.0"

    @olm:v1
    Scenario: v1 takes the highest version of any channel
      Then "pylon" is installed at "2.0.0"

  Rule: The head of a channel is not its highest version

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces |
        | pylon   | 2.0.0   |          |
        | pylon   | 1.9.0   | 2.0.0    |
      When I follow "pylon"

    @olm:v0
    Scenario: v0 installs the head
      Then "pylon" went through "1.9.0"

    @olm:v1
    Scenario: v1 installs the highest version
      Then "pylon" went through "2.0.0"

  Rule: The only way forward leads through a skipped bundle

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces | skips |
        | pylon   | 1.0.0   |          |       |
        | pylon   | 1.1.0   |          | 1.0.0 |
        | pylon   | 1.2.0   |          | 1.1.0 |
      When I follow "pylon" starting at "1.0.0"

    @olm:v0
    Scenario: v0 never upgrades to a skipped bundle
      Then "pylon" went through "1.0.0"

    @olm:v1
    Scenario: v1 passes through a skipped bundle
      Then "pylon" went through "1.0.0, 1.1.0, 1.2.0"

  Rule: A bundle has a dependency

    Background:
      Given a catalog "main" with bundles:
        | package | version | requires |
        | pylon   | 1.0.0   | cable    |
        | cable   | 1.0.0   |          |
      When I follow "pylon"

    @olm:v0
    Scenario: v0 installs the dependency too
      Then the installed bundles are:
        | package |
        | pylon   |
        | cable   |

    @olm:v1
    Scenario: v1 refuses the bundle with the dependency
      Then resolution fails with "has a dependency declared via property"
      And nothing is installed

  Rule: A second catalog of equal priority gains the package

    Background:
      Given a catalog "main" with bundles:
        | package | version |
        | pylon   | 1.0.0   |
      And I follow "pylon"
      When a catalog "mirror" with bundles:
        | package | version | replaces |
        | pylon   | 1.1.0   | 1.0.0    |
      Then "pylon" is installed at "1.0.0" from catalog "main"

    @olm:v0
    Scenario: v0 stays with the Subscription's catalog
      Then resolution succeeds

    @olm:v1
    Scenario: v1 reports a tie
      Then resolution fails with "in multiple catalogs with the same priority [main mirror]"

  Rule: The newest bundle is deprecated

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces |
        | pylon   | 1.0.0   |          |
        | pylon   | 1.1.0   | 1.0.0    |
      And catalog "main" deprecates "pylon" at "1.1.0" with message "leaks memory"
      When I follow "pylon"

    @olm:v0
    Scenario: v0 installs the deprecated bundle
      Then "pylon" is installed at "1.1.0"

    @olm:v1
    Scenario: v1 avoids the deprecated bundle
      Then "pylon" is installed at "1.0.0"

  Rule: The channel is switched to one with no edge from the installed bundle

    Background:
      Given a catalog "main" with bundles:
        | package | version | channel |
        | pylon   | 1.0.0   | stable  |
        | pylon   | 2.0.0   | preview |
      And I follow "pylon" on channel "stable"
      When I switch "pylon" to channel "preview"
      Then "pylon" is installed at "1.0.0"

    @olm:v0
    Scenario: v0 says nothing of the missing edge
      Then resolution succeeds

    @olm:v1
    Scenario: v1 reports the missing edge
      Then resolution fails with "error upgrading from currently installed version"

  Rule: One request cannot be met

    Background:
      Given a catalog "main" with bundles:
        | package | version |
        | pylon   | 1.0.0   |
        | cable   | 1.0.0   |
      And I follow "cable" on channel "missing"
      When I follow "pylon"

    @olm:v0
    Scenario: v0 stops the whole namespace
      Then resolution fails
      And nothing is installed

    @olm:v1
    Scenario: v1 resolves each extension alone
      Then resolution fails with "cable"
      And "pylon" is installed at "1.0.0"

  Rule: An upgrade never becomes ready

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces |
        | pylon   | 1.0.0   |          |
        | pylon   | 1.1.0   | 1.0.0    |
      And "pylon" at "1.1.0" in catalog "main" never becomes ready
      When I follow "pylon" starting at "1.0.0"

    @olm:v0
    Scenario: v0 keeps the old version
      Then "pylon" is installed at "1.0.0"
      And the CSV of "pylon" at "1.1.0" has phase "Failed"

    @olm:v1
    Scenario: v1 calls the upgrade a success
      Then "pylon" is installed at "1.1.0"
      And extension "pylon" has condition "Progressing" "True" with reason "Succeeded"

  Rule: An upgrade narrows a CRD that has no objects

    Background:
      Given a catalog "main" with bundles:
        | package | version | replaces | provides                  |
        | pylon   | 1.0.0   |          | pylon.example.com/v1/Span |
        | pylon   | 1.1.0   | 1.0.0    | pylon.example.com/v1/Span |
      And "pylon" at "1.1.0" in catalog "main" has its CRD "spans.pylon.example.com" patched with:
        """
        spec:
          versions:
            - name: v1
              served: true
              storage: true
              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, required: [spec]}}
        """
      When I follow "pylon" starting at "1.0.0"

    @olm:v0
    Scenario: v0 checks only the objects that exist
      Then "pylon" is installed at "1.1.0"

    @olm:v1
    Scenario: v1 compares the schemas
      Then "pylon" is installed at "1.0.0"
      And extension "pylon" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "new required fields: [spec]"

  Rule: A CSV has no apiVersion

    Background:
      Given a catalog "main" with bundles:
        | package | version |
        | pylon   | 1.0.0   |
      And "pylon" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        apiVersion: ""
        """
      When I follow "pylon"

    @olm:v0
    Scenario: v0 refuses the CSV
      Then nothing is installed

    @olm:v1
    Scenario: v1 never applies the CSV, and does not mind
      Then "pylon" is installed at "1.0.0"

  Rule: The operator is removed

    Background:
      Given a catalog "main" with bundles:
        | package | version | provides                  |
        | pylon   | 1.0.0   | pylon.example.com/v1/Span |
      And I follow "pylon"

    @olm:v0
    Scenario: v0 leaves the CRDs
      When I uninstall "pylon"
      Then CustomResourceDefinition "spans.pylon.example.com" exists

    @olm:v1
    Scenario: v1 deletes the CRDs
      When I delete extension "pylon"
      Then CustomResourceDefinition "spans.pylon.example.com" does not exist
