Feature: A dump of namespace docs

  @olm:v0
  Scenario: wiki is stuck (no-channel)
    # Against the dump: reproduced.
    # Subscription "wiki" follows channel "early", which wiki does not have in catalog "shop"; it has channel "later".
    # OLM says: constraints not satisfiable: subscription wiki exists, no operators found in channel early of package wiki in the catalog referenced by subscription wiki
    Given a catalog "shop" with bundles:
      | package | version | channel | replaces    |
      | wiki    | 1.1.0   | later   | wiki.v1.0.0 |
    When OLM finds the objects in "docs.objects.yaml"
    Then "wiki" is installed at "1.0.0"
    And resolution fails with "no operators found in channel early of package wiki"
