Feature: Claims that could pass by accident
  Each name ends in what must come of the scenario: an error, a false claim, a warning, or a sound pass.

  Background:
    Given a catalog "main" with bundles:
      | package      | version | channel | replaces | requires | provides                  |
      | cert-manager | 1.0.0   | stable  |          |          |                           |
      | cert-manager | 1.1.0   | stable  | 1.0.0    |          |                           |
      | cert-manager | 2.0.0   | fast    | 1.1.0    |          |                           |
      | db           | 1.0.0   | stable  |          |          | db.example.com/v1/Cluster |
      | wiki         | 1.0.0   | stable  |          | db       |                           |

  Rule: Nothing was tried

    Scenario: no request => warning: OLM had nothing to do
      Then "db" is not installed

    Scenario: a request that comes later => sound
      Then nothing is installed
      When I subscribe to "db"
      Then "db" is installed at "1.0.0"

    Scenario: a failure that outlives the group => warning: left over from before
      Given I subscribe to "db" on channel "nightly"
      When I delete the operator group
      Then resolution fails

  Rule: Names

    Scenario: a version after the package => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert-manager@1.1.0" is not installed

    Scenario: an unknown variable => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "${PACKAGE}" is not installed

    Scenario: a catalog before the package => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "main/cert-manager" is not installed

    Scenario: a pattern => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert-.+" never went through "1.0.0"

    Scenario: a display name => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "Cert_Manager_Operator" is not installed

    Scenario: a hyphen from a word processor => error: not the name of one package
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert‑manager‑operator" is not installed

    Scenario: a part of the name => warning: has a package "cert"
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert" is not installed

    Scenario: one typo in two claims => warning: did you mean "cert-manager"
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert-manger" is not installed
      And "cert-manger" never went through "1.0.0"

    Scenario: a typo in a short name => warning: has a package "bd"
      When I subscribe to "wiki"
      Then "bd" is not installed

    @olm:v1
    Scenario: a package on v1 => warning: has a package
      When I install extension "cert-manager" on channel "stable"
      Then "certmgr" is not installed

    Scenario: a version that no catalog has => warning: has "cert-manager" at 1.0.1
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then "cert-manager" never went through "1.0.1"

    Scenario: another package's version => warning: has "db" at 1.1.0
      When I subscribe to "wiki"
      Then "db" never went through "1.1.0"

    Scenario: a Kind for a CRD => error: can be named "Cluster"
      When I subscribe to "wiki"
      Then CustomResourceDefinition "Cluster" does not exist

    Scenario: a CRD without its group => error: can be named
      When I subscribe to "wiki"
      Then CustomResourceDefinition "clusters" does not exist

    Scenario: a CRD in the singular => warning: did you mean "clusters.db.example.com"
      When I subscribe to "wiki"
      Then CustomResourceDefinition "cluster.db.example.com" does not exist

    Scenario: a CSV without its v => warning: did you mean "cert-manager.v1.1.0"
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then ClusterServiceVersion "cert-manager.1.1.0" does not exist

    Scenario: a typo in a CSV => warning: has the ClusterServiceVersion
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then ClusterServiceVersion "cert-manger.v1.1.0" does not exist

    Scenario: a plan by its package => warning: InstallPlan "cert-manager"
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then InstallPlan "cert-manager" does not exist

    Scenario: a generated Subscription by its package => warning: has the Subscription "db"
      When I subscribe to "wiki"
      Then Subscription "db" does not exist

    Scenario: a namespace before the name => error: can be named
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then Subscription "main/cert-manager" does not exist

    Scenario: a namespace by its short name => warning: has the Namespace "other"
      Given I work in namespace "other"
      Then Namespace "other" does not exist

    Scenario: a pod by a prefix => warning: has the Pod
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then Pod "cert-manager" does not exist

    Scenario: a wildcard => error: can be named
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then Deployment "cert-*" does not exist

    @olm:v1
    Scenario: an extension by its package => warning: ClusterExtension "db"
      When I install extension "db" as "mine"
      Then ClusterExtension "db" does not exist

    Scenario: a typo in a deleted object => warning: did you mean "settings"
      Given I apply:
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
        """
      When I delete ConfigMap "settings"
      Then ConfigMap "setings" does not exist

    Scenario: a typo in a target namespace => warning: has no namespace "mian"
      Given the operator group targets namespaces "mian"
      Then nothing is installed

    Scenario: a bundle that was passed over => sound
      When I subscribe to "cert-manager"
      Then ClusterServiceVersion "cert-manager.v2.0.0" does not exist
      And "cert-manager" never went through "1.0.0"
      And "db" is not installed
      And CustomResourceDefinition "clusters.db.example.com" does not exist
      And Subscription "db-stable-main-olm" does not exist

    Scenario: what comes later => sound
      Then "shop" is not installed
      And ConfigMap "late" does not exist
      When catalog "main" gains bundles:
        | package | version |
        | shop    | 1.0.0   |
      And I apply:
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: late}}
        """
      And I subscribe to "shop"
      Then ConfigMap "late" exists

    Scenario: what was deleted => sound
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I uninstall "cert-manager"
      And I delete catalog "main"
      Then Subscription "cert-manager" does not exist
      And CatalogSource "main" does not exist

  Rule: Places

    Scenario: a Subscription in a namespace of its own => warning: Subscriptions in "prod"
      When I apply:
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: prod}}
        ---
        {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: og, namespace: prod}, spec: {targetNamespaces: [prod]}}
        ---
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: x, namespace: prod}
        spec: {name: cert-manager, source: main, sourceNamespace: olm}
        """
      Then nothing is installed

    Scenario: the same, beside one that is seen => warning: Subscriptions in "prod"
      Given I subscribe to "db"
      When I apply:
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: prod}}
        ---
        {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: og, namespace: prod}, spec: {targetNamespaces: [prod]}}
        ---
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: x, namespace: prod}
        spec: {name: cert-manager, source: main, sourceNamespace: olm}
        """
      Then "cert-manager" is not installed

    Scenario: a CSV in that namespace => warning: Subscriptions in "prod"
      When I apply:
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: prod}}
        ---
        {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: og, namespace: prod}, spec: {targetNamespaces: [prod]}}
        ---
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: x, namespace: prod}
        spec: {name: cert-manager, source: main, sourceNamespace: olm}
        """
      Then ClusterServiceVersion "cert-manager.v1.1.0" does not exist

    Scenario: a typo in the namespace => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then "cert-manager" is not installed

    Scenario: an empty table there => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then the installed bundles are:
        | package |

    Scenario: a table with an empty row there => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then the installed bundles are:
        | package |
        |         |

    Scenario: no Subscriptions there => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then the subscriptions are:
        | name |

    Scenario: no plan there => warning: only at namespace "mian"
      When I subscribe to "db" with manual approval
      And I work in namespace "mian"
      Then no install plan is pending

    Scenario: no change there => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then the installed bundles are unchanged

    Scenario: no history there => warning: only at namespace "mian"
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "mian"
      Then "cert-manager" never went through "1.0.0"

    @olm:v1
    Scenario: an object in an extension's own namespace => warning: has been in "prod"
      When I apply:
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: prod}}
        ---
        apiVersion: olm.operatorframework.io/v1
        kind: ClusterExtension
        metadata: {name: db}
        spec: {namespace: prod, source: {sourceType: Catalog, catalog: {packageName: db}}}
        """
      Then Deployment "db" does not exist

    Scenario: two namespaces in use => sound
      Given the operator group targets its own namespace
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I work in namespace "other"
      And I subscribe to "db"
      Then "cert-manager" is not installed

  Rule: Resolution

    Scenario: a typo in the channel => warning: no step asserts on that
      When I subscribe to "cert-manager" on channel "stabel"
      Then "cert-manager" never went through "1.0.0"

    Scenario: a typo in the package => warning: no step asserts on that
      When I subscribe to "wikki"
      Then "db" is not installed

    Scenario: a typo in the catalog => warning: no step asserts on that
      When I subscribe to "wiki" from catalog "mian"
      Then no install plan is pending

    Scenario: a start that is not there => warning: no step asserts on that
      When I subscribe to "wiki" starting at "9.0.0"
      Then nothing is installed

    Scenario: a switch that went nowhere => warning: no step asserts on that
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I switch "cert-manager" to channel "fsat"
      Then "cert-manager" is installed at "1.1.0"

    @olm:v1
    Scenario: a range that holds because of that => warning: no step asserts on that
      When I install extension "cert-manager" on channel "stable"
      And I switch "cert-manager" to channel "fsat"
      Then "cert-manager" stays within "1.x"

    @olm:2023-10
    Scenario: the same in 2023 => warning: no step asserts on that
      When I install extension "db" at version "9.0.0"
      Then nothing is installed

    @olm:v1
    Scenario: a second extension that fails => warning: stabel
      When I install extension "db" at version "9.0.0"
      And I install extension "cert-manager" on channel "stabel"
      Then resolution fails with "9.0.0"
      And nothing is installed

    Scenario: a second failure after a repair => warning: fsat
      When I subscribe to "cert-manager" on channel "stabel"
      Then resolution fails
      When I switch "cert-manager" to channel "stable"
      Then resolution succeeds
      When I switch "cert-manager" to channel "fsat"
      Then the installed bundles are unchanged

    Scenario: a failure that is asserted later => sound
      When I subscribe to "cert-manager" on channel "stabel"
      Then nothing is installed
      When catalog "main" has priority 1
      Then subscription "cert-manager" has condition "ResolutionFailed" "True"

    Scenario: a failure that passes before any claim => sound
      When I subscribe to "cert-manager" on channel "stabel"
      And I switch "cert-manager" to channel "stable"
      Then "db" is not installed

    Scenario: success with no OperatorGroup => false: 0 OperatorGroups
      Given I delete the operator group
      When I subscribe to "cert-manager" on channel "stabel"
      Then resolution succeeds

    Scenario: success with two => false: 2 OperatorGroups
      When I subscribe to "cert-manager" starting at "1.0.0"
      And I apply:
        """
        {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: second}}
        """
      And I switch "cert-manager" to channel "nope"
      Then resolution succeeds

    Scenario: success of an edit while a plan waits => false: since it was edited
      Given I subscribe to "cert-manager" with manual approval
      When I switch "cert-manager" to channel "nope"
      Then resolution succeeds

    Scenario: success after a catalog went while a plan waits => warning: since the catalogs changed
      Given I subscribe to "db" with manual approval
      When I delete catalog "main"
      Then resolution succeeds

    Scenario: success with a plan that waits => sound
      When I subscribe to "wiki" with manual approval
      Then resolution succeeds

  Rule: Steps that do not do what they seem to

    Scenario: an outage as a claim => warning: reads as a claim
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then resolution succeeds
      And catalog "main" is unreachable

    Scenario: a priority as a claim => warning: reads as a claim
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then resolution succeeds
      And catalog "main" has priority 5

    Scenario: a target as a claim => warning: reads as a claim
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then the operator group targets all namespaces
      And resolution succeeds

    Scenario: a change two steps back => warning: one step only
      Given I subscribe to "cert-manager"
      When I switch "cert-manager" to channel "fast"
      And catalog "main" has priority 1
      Then the installed bundles are unchanged

    Scenario: a document after a refused one => false: something is installed
      When I apply:
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: Bad_Name}}
        ---
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: db}
        spec: {name: db, source: main, sourceNamespace: olm}
        """
      Then it is rejected
      And nothing is installed

    Scenario: a doc string after a table => error: both a table and a doc string
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then the installed bundles are:
        | package      |
        | cert-manager |
        """
        version: 9.9.9
        """

    Scenario: a status in a manifest => warning: drops the status
      When I apply:
        """
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: db}
        spec: {name: db, source: main, sourceNamespace: olm}
        status: {state: UpgradeFailed}
        """
      Then resolution succeeds

    Scenario: manifests with their own OperatorGroup => warning: with two OLM resolves nothing
      When I apply:
        """
        {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: mine}}
        ---
        apiVersion: operators.coreos.com/v1alpha1
        kind: Subscription
        metadata: {name: wiki}
        spec: {name: wiki, source: main, sourceNamespace: olm}
        """
      Then "db" is not installed

    Scenario: a refusal for a typo => warning: may be a typo
      When I apply:
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: x}, dta: {}}
        """
      Then it is rejected

    Scenario: a typo in a property => warning: OLM ignores a property
      Given "cert-manager" at "1.1.0" in catalog "main" has property "olm.package.requried":
        """
        {packageName: db, versionRange: ">=1.0.0"}
        """
      When I subscribe to "cert-manager"
      Then "db" is not installed

    @olm:v1
    Scenario: a typo in one of two channels => warning: has a channel "fsat"
      When I install extension "cert-manager" on channel "stable, fsat"
      Then "cert-manager" never went through "2.0.0"

  Rule: Fields and conditions

    Scenario: a typo beside an empty list => error: unknown field
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then Subscription "cert-manager" matches:
        """
        spec: {startingcsv: null, config: []}
        """

    Scenario: a typo in a custom resource => warning: the object has "replicas"
      Given I subscribe to "db"
      And I apply:
        """
        {apiVersion: db.example.com/v1, kind: Cluster, metadata: {name: c}, spec: {replicas: 3}}
        """
      Then Cluster "c" matches:
        """
        spec: {replcas: null}
        """

    Scenario: a condition with its status => error: no condition can have
      Then OperatorGroup "olmspec" has no condition "MultipleOperatorGroup=True"

    Scenario: a reason for a type => warning: is known to give
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then Deployment "cert-manager" has no condition "MinimumReplicasAvailable"

    Scenario: a kind without conditions => warning: is known to give
      When I subscribe to "cert-manager" starting at "1.0.0"
      Then ServiceAccount "cert-manager" has no condition "Ready"

    Scenario: a custom resource without a controller => warning: is known to give
      Given I subscribe to "db"
      And I apply:
        """
        {apiVersion: db.example.com/v1, kind: Cluster, metadata: {name: c}, spec: {replicas: 3}}
        """
      Then Cluster "c" has no condition "Degraded"
