Feature: The founding reports, on bundle folders

  The reporters met these faults with real bundles. Here the catalogs are made
  as theirs were, from registry+v1 folders.

  Rule: Switching a channel must not downgrade a dependency

    Background:
      Given a catalog "main" from "../../fixtures/bundles/channel-switch" in mode "semver-skippatch"
      And the operator group targets its own namespace

    @catches:hidden-subscribed-csvs
    Scenario: An upgrade that needs an older dependency is held back
      When I subscribe to "app" on channel "v4.0"
      Then the installed bundles are:
        | package | version |
        | app     | 4.0.1   |
        | db      | 1.2.0   |
      When I switch subscription "app" to channel "v4.1-eus"
      Then the installed bundles are unchanged
      And resolution succeeds
      And the subscriptions are:
        | name             | channel  | state         |
        | app              | v4.1-eus | AtLatestKnown |
        | db-v1.2-main-olm | v1.2     | AtLatestKnown |

    Scenario: A fresh install on the long-term channel gets the long-term dependency
      When I subscribe to "app" on channel "v4.1-eus"
      Then the installed bundles are:
        | package | version |
        | app     | 4.1.1   |
        | db      | 1.1.1   |

    @variant:hidden-subscribed-csvs
    Scenario: OLM 0.16.1 installs the older dependency beside the newer
      Given I subscribe to "app" on channel "v4.0"
      When I switch subscription "app" to channel "v4.1-eus"
      Then the CSV of "db" at "1.1.1" has phase "Failed" with reason "OwnerConflict"
      And the CSV of "db" at "1.2.0" has phase "Succeeded"

  Rule: Four required CRDs come from one predictable catalog

    Background:
      Given a catalog "community" from "../../fixtures/bundles/ambiguous-catalogs/builder-community"
      And a catalog "certified" from "../../fixtures/bundles/ambiguous-catalogs/builder-certified"
      And a catalog "private" from "../../fixtures/bundles/ambiguous-catalogs/platform"

    @catches:arbitrary-catalog-order
    Scenario: A provider in the requirer's own catalog beats any priority
      Given catalog "community" has priority 100
      And catalog "private" gains "../../fixtures/bundles/ambiguous-catalogs/builder-private"
      When I subscribe to "platform"
      Then the installed bundles are:
        | package         | catalog |
        | platform        | private |
        | builder-private | private |

    @catches:arbitrary-catalog-order @catches:requirer-catalog-then-arbitrary
    Scenario Outline: Among other catalogs priority decides, and then the name
      Given catalog "community" has priority <priority>
      When I subscribe to "platform"
      Then the installed bundles are:
        | package          | catalog  |
        | platform         | private  |
        | builder-<winner> | <winner> |

      Examples:
        | priority | winner    |
        | 10       | community |
        | 0        | certified |

  Rule: A CSV needs an apiVersion

    Background:
      Given a catalog "main" from "../../fixtures/bundles/blank-apiversion"

    @catches:unchecked-csv-apiversion @catches:plan-fails-on-csv-apiversion @catches:infer-csv-apiversion
    Scenario: A bundle whose CSV has none is refused when it is unpacked
      When I subscribe to "sloppy"
      Then subscription "sloppy" has condition "BundleUnpackFailed" "True" with reason "ErrorPreventedUnpacking"
      And its message contains "bundle CSV sloppy.v1.0.0 missing APIVersion"
      And ClusterServiceVersion "sloppy.v1.0.0" does not exist

    @variant:unchecked-csv-apiversion
    Scenario: Before OLM 0.21.2 the install broke on the service account
      When I subscribe to "sloppy"
      Then the install plan of "sloppy" has phase "Failed"
      And its message contains "metadata.ownerReferences.apiVersion: Invalid value"
