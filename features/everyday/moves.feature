Feature: An administrator moves a package from one version to another

  Background:
    Given a catalog "main" with bundles:
      | package | version | replaces | provides                 |
      | bee     | 1.0.0   |          | bee.example.com/v1/Swarm |
      | bee     | 1.1.0   | 1.0.0    | bee.example.com/v1/Swarm |
      | bee     | 1.2.0   | 1.1.0    | bee.example.com/v1/Swarm |

  @olm:v0 @olm:v1
  Scenario: A pinned package goes only as far as it is told
    Given I install "bee" at "1.0.0"
    Then "bee" is pinned at "1.0.0"
    And an upgrade to "1.2.0" is available for "bee"
    When I upgrade "bee" to "1.1.0"
    Then "bee" is upgraded from "1.0.0" to "1.1.0"
    And the deployment of "bee" is ready
    When I unpin "bee"
    Then "bee" is upgraded
    And no upgrade is available for "bee"
    When I pin "bee"
    And I publish "bee" at "1.3.0"
    Then "bee" is not upgraded
    When I upgrade "bee"
    Then "bee" is pinned at the bundle just gained
    And nothing has failed
    When I roll back "bee" to "1.2.0"
    Then "bee" is installed at "1.2.0" on channel "stable"
    And "bee" is not installed at "1.3.0"
    And the CRDs of "bee" exist

  Scenario: Each plan is seen before it is approved
    When I install "bee" at "1.0.0" with manual approval
    Then an install plan for "bee" at "1.0.0" is pending
    And subscription "bee" has state "UpgradePending"
    And subscription "bee" is on channel "stable"
    And the install plan of "bee" has steps:
      | kind                     | name                   | bundle     |
      | ClusterServiceVersion    | bee.v1.0.0             | bee.v1.0.0 |
      | CustomResourceDefinition | swarms.bee.example.com | bee.v1.0.0 |
      | ServiceAccount           | bee                    | bee.v1.0.0 |
      | Role                     |                        | bee.v1.0.0 |
      | RoleBinding              |                        | bee.v1.0.0 |
    When I approve the install plan of "bee" at "1.0.0"
    And I approve all install plans
    Then "bee" went through "1.0.0, 1.1.0, 1.2.0"
    And there are 3 install plans
    And subscription "bee" has no errors
    When I uninstall "bee"
    Then the CRDs of "bee" exist

  @olm:v1
  Scenario: An extension takes no version that no edge leads to, and its CRDs go with it
    Given I install "bee" at "1.0.0" on channel "stable" in namespace "hive"
    When I upgrade "bee" to "1.2.0"
    Then the installation of "bee" fails with "no bundles found"
    And its message does not contain "error for resolved bundle"
    And "bee" is installed at "1.0.0" in namespace "hive"
    And "bee" is not installed in namespace "main"
    And "bee" is on channel "stable"
    When I uninstall "bee"
    Then the CRDs of "bee" do not exist
