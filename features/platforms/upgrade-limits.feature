Feature: Operators that block an upgrade of OpenShift

  olm.maxOpenShiftVersion never keeps a bundle from being installed. It keeps
  the cluster from the minor version after the one that it names.

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | lathe   | 1.0.0   | stable  |          |
      | lathe   | 2.0.0   | fast    | 1.0.0    |

  Rule: The limit is compared with the cluster's minor version

    Background:
      Given "lathe" at "1.0.0" in catalog "main" has property "olm.maxOpenShiftVersion":
        """
        "4.21"
        """

    @olm:v0 @olm:v1
    Scenario: The cluster stays until the operator has moved on
      Given the cluster is OpenShift "4.21"
      When I follow "lathe" on channel "stable"
      Then the cluster upgrade is blocked by "lathe"
      When I switch "lathe" to channel "fast"
      Then the cluster can be upgraded

    @olm:v0 @olm:v1
    Scenario: An upgrade over several versions stops at the limit
      Given the cluster is OpenShift "4.19"
      When I follow "lathe" on channel "stable"
      Then the cluster can be upgraded
      When I upgrade the cluster to OpenShift "4.22"
      Then the cluster upgrade is blocked by "lathe"
      And the cluster is OpenShift "4.21"
      When I switch "lathe" to channel "fast"
      And I upgrade the cluster to OpenShift "4.22"
      Then the cluster is OpenShift "4.22"

    @olm:v0 @olm:v1
    Scenario: A bundle installs beyond its limit, and blocks there too
      Given the cluster is OpenShift "4.22"
      When I follow "lathe" on channel "stable"
      Then "lathe" is installed at "1.0.0"
      And the cluster upgrade is blocked by "lathe"

    Scenario: A CSV blocks in any phase and any namespace
      Given the cluster is OpenShift "4.21"
      And "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec: {minKubeVersion: 99.0.0}
        """
      And I subscribe to "lathe" on channel "stable"
      When I work in namespace "other"
      Then the cluster upgrade is blocked by "lathe"

  Rule: The two generations read it differently

    Background:
      Given the cluster is OpenShift "4.21"

    @olm:v0 @olm:v1
    Scenario: A patch version is malformed, and blocks every upgrade
      Given "lathe" at "1.0.0" in catalog "main" has property "olm.maxOpenShiftVersion":
        """
        "4.99.1"
        """
      When I follow "lathe" on channel "stable"
      Then the cluster upgrade is blocked by "lathe"
      And its message contains "has invalid olm.maxOpenShiftVersion properties"

    Scenario: OLM v0 takes a leading v
      Given "lathe" at "1.0.0" in catalog "main" has property "olm.maxOpenShiftVersion":
        """
        "v4.22"
        """
      When I follow "lathe" on channel "stable"
      Then the cluster can be upgraded

    @olm:v1
    Scenario: OLM v1 does not
      Given "lathe" at "1.0.0" in catalog "main" has property "olm.maxOpenShiftVersion":
        """
        "v4.22"
        """
      When I follow "lathe" on channel "stable"
      Then the cluster upgrade is blocked by "lathe"

    Scenario: OLM v0 reads the catalog, and not the CSV's own annotation
      Given "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        metadata:
          annotations:
            olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.21"}]'
        """
      When I follow "lathe" on channel "stable"
      Then the cluster can be upgraded

    @olm:v1
    Scenario: OLM v1 reads the CSV's own annotation
      Given "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        metadata:
          annotations:
            olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.21"}]'
        """
      When I follow "lathe" on channel "stable"
      Then the cluster upgrade is blocked by "lathe"
