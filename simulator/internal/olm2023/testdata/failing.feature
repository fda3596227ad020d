Feature: Scenarios that must fail

  Background:
    Given a catalog "first" with bundles:
      | package | version |
      | ledger  | 1.0.0   |

  @olm:2023-04
  Scenario: the catalog that ledger.v1.0.0 comes from: second
    Given a catalog "second" with bundles:
      | package | version |
      | ledger  | 1.0.0   |
    When I install extension "ledger"
    Then "ledger" is installed at "1.0.0" from catalog "first"

  @olm:2023-10
  Scenario: only a source of type image
    When I apply:
      """
      apiVersion: core.rukpak.io/v1alpha1
      kind: BundleDeployment
      metadata: {name: manual}
      spec:
        provisionerClassName: core-rukpak-io-plain
        template:
          spec:
            provisionerClassName: core-rukpak-io-plain
            source: {type: git, git: {repository: "https://git.example.com/ledger", ref: {tag: v1}}}
      """
    Then nothing is installed
