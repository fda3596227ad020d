Feature: Deprecations are conditions on the Subscription

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel |
      | ledger  | 1.0.0   | stable  |
      | ledger  | 2.0.0   | next    |

  Scenario: The summary joins the package's, the channel's and the bundle's messages
    Given catalog "main" deprecates "ledger" at "1.0.0" with message "has a leak"
    And catalog "main" deprecates channel "stable" of "ledger" with message "use next"
    And catalog "main" deprecates package "ledger" with message "is retired"
    When I subscribe to "ledger"
    Then "ledger" is installed at "1.0.0"
    And subscription "ledger" has condition "Deprecated" "True"
    And its message contains:
      """
      olm.package/ledger: is retired; olm.channel/stable: use next; olm.bundle/ledger.v1.0.0: has a leak
      """

  Scenario: Nothing is reported before the install
    Given catalog "main" deprecates package "ledger" with message "is retired"
    When I subscribe to "ledger" with manual approval
    Then subscription "ledger" has no condition "PackageDeprecated"

  Scenario: An upgrade ends a bundle's deprecation
    Given catalog "main" deprecates "ledger" at "1.0.0" with message "has a leak"
    When I subscribe to "ledger"
    Then subscription "ledger" has condition "BundleDeprecated" "True"
    When catalog "main" gains bundles:
      | package | version | replaces |
      | ledger  | 1.0.1   | 1.0.0    |
    Then subscription "ledger" has no condition "BundleDeprecated"
    And subscription "ledger" has no condition "Deprecated"

  Scenario: The condition goes stale in a channel that lacks the installed bundle
    Given catalog "main" deprecates channel "stable" of "ledger" with message "use next"
    And I subscribe to "ledger"
    When I switch subscription "ledger" to channel "next"
    Then subscription "ledger" has condition "ChannelDeprecated" "True"
    And its message contains "olm.channel/stable"

  Scenario: A Subscription with no channel is told of no deprecated channel
    Given catalog "main" deprecates channel "stable" of "ledger" with message "use next"
    When I apply:
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: Subscription
      metadata: {name: ledger}
      spec: {name: ledger, source: main, sourceNamespace: olm}
      """
    Then "ledger" is installed at "1.0.0"
    And subscription "ledger" has no condition "ChannelDeprecated"
