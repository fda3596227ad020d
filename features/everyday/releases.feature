Feature: A publisher edits a catalog one line at a time

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | wasp    | 1.0.0   |
      | nest    | 1.0.0   |

  Scenario: A release brings a dependency, and a channel comes and goes
    Given "nest" provides "nest.example.com/v1/Comb"
    And I install "wasp"
    When I publish "wasp" at "1.1.0"
    And "wasp" at "1.1.0" requires "nest.example.com/v1/Comb"
    Then "nest" is installed as a dependency of "wasp"
    And "wasp" and "nest" are installed
    And a subscription for "nest" exists
    And catalog "main" is ready
    When I publish "wasp" at "2.0.0" to channel "fast" with skipRange "<2.0.0"
    And I set the default channel of "wasp" to "fast"
    And I remove "wasp" at "1.0.0" from catalog "main"
    Then the default channel of "wasp" is "fast"
    And the head of channel "fast" of "wasp" is "2.0.0"
    And catalog "main" contains "wasp" at "1.1.0" on channel "stable"
    And catalog "main" does not contain "wasp" at "1.0.0"
    And "wasp" is not upgraded
    When I remove channel "stable" of "wasp"
    Then subscription "wasp" has condition "ResolutionFailed"
    When I switch "wasp" to channel "fast"
    Then "wasp" is upgraded from "1.1.0" to the head

  @olm:v1
  Scenario: An extension is offered only what is left
    Given I publish "wasp" at "1.1.0"
    And I publish "wasp" at "1.1.0" to channel "fast"
    And I remove "wasp" at "1.1.0" from channel "stable"
    And I remove "nest" from catalog "main"
    When I install "wasp" on channel "stable"
    And I install "nest"
    Then "wasp" is installed at "1.0.0"
    And catalog "main" is ready
    And the installation of "nest" fails with "no bundles found"

  Scenario: An operator that cannot watch all namespaces works under a narrower group
    Given "wasp" supports only install mode "SingleNamespace"
    And a namespace "garden"
    When I install "wasp" in namespace "shed"
    Then the CSV of "wasp" has phase "Failed" with reason "UnsupportedOperatorGroup" in namespace "shed"
    When I uninstall "wasp" in namespace "shed"
    And an operator group "narrow" in namespace "shed" targeting "garden"
    And I install "wasp" in namespace "shed"
    Then "wasp" is installed in namespace "shed"
    And the CSV of "wasp" is copied to namespace "garden"
    And nothing is installed in namespace "garden"
    When I delete subscription "wasp" in namespace "shed"
    And I delete the CSV of "wasp" in namespace "shed"
    Then no subscription for "wasp" exists in namespace "shed"
    And nothing is installed in namespace "shed"
