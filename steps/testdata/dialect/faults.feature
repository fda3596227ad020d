Feature: Faults

  Each scenario is named after what its failure has to say.

  @BoxcutterRuntime
  Scenario: undefined step
    Then ClusterExtension is flourishing

  Scenario: no objects were noted
    Then the ClusterExtension's constituent resources are removed

  Scenario: nothing was applied
    Then ClusterExtension apply does not emit warning

  Scenario: unknown Kind
    Then resource "configmop/x" is not found

  Scenario: a variable that has no value
    Then resource "clusterextension/${NAMES}" is not found

  Scenario: is not kind/name
    Then resource "configmap" is not found

  Scenario: has no catalog "shop"
    When catalog "shop" is deleted
    Then ClusterExtension is available

  Scenario: the columns package, version, channel, replaces and contents
    Given a catalog "shop" with packages:
      | package | version |
      | till    | 1.0.0   |
    Then ClusterExtension is available

  Scenario: contents must be empty
    Given a catalog "shop" with packages:
      | package | version | channel | replaces | contents |
      | till    | 1.0.0   | stable  |          | CRD      |
      | till    | 1.0.0   | fast    |          | CRD      |
    Then ClusterExtension is available

  Scenario: LargeCRD takes a number
    Given a catalog "shop" with packages:
      | package | version | channel | replaces | contents            |
      | till    | 1.0.0   | stable  |          | LargeCRD(999999999) |
    Then ClusterExtension is available

  Scenario: from 1 to the limit of 50000, not "50001"
    Given a catalog "shop" with packages:
      | package | version | channel | replaces | contents        |
      | till    | 1.0.0   | stable  |          | LargeCRD(50001) |
    Then ClusterExtension is available
