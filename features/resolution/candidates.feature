Feature: A Subscription chooses among the entries of its catalog, package and channel

  Background:
    Given a catalog "main" with bundles:
      | package | version | channel | replaces |
      | ledger  | 1.0.0   | stable  |          |
      | ledger  | 1.1.0   | stable  | 1.0.0    |
      | ledger  | 2.0.0   | fast    |          |

  Scenario: A fresh install goes straight to the head of the named channel
    When I subscribe to "ledger" on channel "stable"
    Then "ledger" went through "1.1.0"

  Scenario: A fresh install takes its spec.replaces from the catalog, not from its manifest
    Given "ledger" at "1.1.0" in catalog "main" has its CSV patched with:
      """
      spec: {replaces: something-else.v0.0.1}
      """
    When I subscribe to "ledger" on channel "stable"
    Then ClusterServiceVersion "ledger.v1.1.0" matches:
      """
      spec: {replaces: ledger.v1.0.0}
      """

  Scenario: A starting version is installed first, and then upgraded
    When I subscribe to "ledger" on channel "stable" starting at "1.0.0"
    Then "ledger" went through "1.0.0, 1.1.0"

  Scenario: A starting version has to be in the named channel
    When I subscribe to "ledger" on channel "stable" starting at "2.0.0"
    Then resolution fails with "no operators found with name ledger.v2.0.0 in channel stable of package ledger in the catalog referenced by subscription ledger"
    And nothing is installed

  Scenario: An unknown channel is unsatisfiable
    When I subscribe to "ledger" on channel "nightly"
    Then subscription "ledger" has condition "ResolutionFailed" "True" with reason "ConstraintsNotSatisfiable"
    And its message contains:
      """
      constraints not satisfiable: no operators found in channel nightly of package ledger
      in the catalog referenced by subscription ledger, subscription ledger exists
      """

  Scenario: A package is looked for only in the named catalog
    Given a catalog "extra" with bundles:
      | package | version |
      | mailer  | 1.0.0   |
    When I subscribe to "mailer" on channel "stable" from catalog "main"
    Then resolution fails with "no operators found in package mailer in the catalog referenced by subscription mailer"

  Scenario: A missing catalog is unsatisfiable, even for an operator that runs
    Given a catalog "extra" with bundles:
      | package | version |
      | mailer  | 1.0.0   |
    And I subscribe to "mailer"
    When I delete catalog "extra"
    Then resolution fails with "no operators found from catalog extra in namespace"
    And "mailer" is installed at "1.0.0"

  Scenario: One unsatisfiable Subscription stops the others in its namespace
    Given a catalog "extra" with bundles:
      | package | version |
      | mailer  | 1.0.0   |
    And I subscribe to "ledger" on channel "nightly"
    When I subscribe to "mailer"
    Then subscription "mailer" has condition "ResolutionFailed" "True" with reason "ConstraintsNotSatisfiable"
    And its message contains "subscription ledger exists"
    And nothing is installed

  Rule: With no channel, every channel counts, the default one first

    Background:
      Given a catalog "nearby" with bundles:
        | package | version | channel | default | replaces | requires |
        | relay   | 3.0.0   | alpha   |         |          |          |
        | relay   | 1.0.0   | stable  | yes     |          |          |
        | beacon  | 1.0.0   | stable  | yes     |          | ghost    |
        | beacon  | 3.0.0   | gamma   |         |          |          |
        | beacon  | 2.0.0   | beta    |         |          |          |
      And catalog "nearby" is local to the namespace

    Scenario: The Subscription falls back to the other channels, by name
      When I apply:
        """
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: beacon, namespace: "${NAMESPACE}"}
        spec: {name: beacon, source: nearby, sourceNamespace: "${NAMESPACE}"}
        """
      Then "beacon" is installed at "2.0.0"

    Scenario: The Subscription upgrades out of the default channel
      Given catalog "nearby" gains bundles:
        | package | version | channel | replaces |
        | relay   | 2.0.0   | beta    | 1.0.0    |
      When I apply:
        """
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: relay, namespace: "${NAMESPACE}"}
        spec: {name: relay, source: nearby, sourceNamespace: "${NAMESPACE}"}
        """
      Then "relay" went through "1.0.0, 2.0.0"

    Scenario: An entry that upgrades its own name is chosen over the installed CSV, whose requirements then lapse
      Given catalog "nearby" is replaced with bundles:
        | package | version | channel      | requires |
        | relay   | 1.0.0   | stable, beta | beacon   |
        | beacon  | 1.0.0   | stable       |          |
      And I apply:
        """
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: relay, namespace: "${NAMESPACE}"}
        spec: {name: relay, source: nearby, sourceNamespace: "${NAMESPACE}"}
        """
      And catalog "nearby" is replaced with bundles:
        | package | version | channel      | skipRange |
        | relay   | 1.0.0   | stable, beta | <2.0.0    |
        | beacon  | 1.0.0   | stable       |           |
      When I uninstall "beacon"
      Then resolution succeeds
      And the installed bundles are:
        | package | version |
        | relay   | 1.0.0   |
