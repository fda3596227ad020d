Feature: A CSV must fit its OperatorGroup

  Background:
    Given a catalog "main" with bundles:
      | package | version | provides                   |
      | ledger  | 1.0.0   | ledger.example.com/v1/Book |

  Scenario: The group lists the APIs of its CSVs, and they name its targets
    Given the operator group targets its own namespace
    When I subscribe to "ledger"
    Then OperatorGroup "olmspec" matches:
      """
      metadata:
        annotations: {olm.providedAPIs: Book.v1.ledger.example.com}
      status:
        namespaces: ["${NAMESPACE}"]
      """
    And ClusterServiceVersion "ledger.v1.0.0" matches:
      """
      metadata:
        annotations:
          olm.operatorGroup: olmspec
          olm.operatorNamespace: "${NAMESPACE}"
          olm.targetNamespaces: "${NAMESPACE}"
      """

  Scenario Outline: The targets decide which install modes are needed
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: <supported>, supported: true}]}
      """
    And I work in namespace "other"
    And the operator group targets namespaces "<targets>"
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "UnsupportedOperatorGroup"
    And its message contains "<needed> InstallModeType not supported"

    Examples:
      | supported       | targets     | needed          |
      | SingleNamespace | other       | OwnNamespace    |
      | OwnNamespace    | main        | SingleNamespace |
      | OwnNamespace    | main, other | MultiNamespace  |
      | MultiNamespace  | main, other | OwnNamespace    |

  Scenario: A CSV recovers when the group changes to fit it
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: OwnNamespace, supported: true}]}
      """
    When I subscribe to "ledger"
    Then nothing is installed
    When the operator group targets its own namespace
    Then "ledger" is installed at "1.0.0"

  Scenario: An install mode may be listed only once
    Given "ledger" at "1.0.0" in catalog "main" has its CSV patched with:
      """
      spec: {installModes: [{type: AllNamespaces, supported: true}, {type: AllNamespaces, supported: false}]}
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "InvalidInstallModes"

  Scenario: A running CSV fails when its group is deleted
    Given I subscribe to "ledger"
    When I delete the operator group
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "NoOperatorGroup"

  Scenario: A running CSV fails for as long as there is a second group
    Given I subscribe to "ledger"
    When I apply:
      """
      apiVersion: operators.coreos.com/v1
      kind: OperatorGroup
      metadata: {name: surplus}
      """
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "TooManyOperatorGroups"
    And OperatorGroup "surplus" has condition "MultipleOperatorGroup" "True"
    When I delete OperatorGroup "surplus"
    Then "ledger" is installed at "1.0.0"

  Scenario: A selector targets the namespaces that it matches
    When I patch OperatorGroup "olmspec" with:
      """
      spec: {selector: {matchLabels: {kubernetes.io/metadata.name: "${NAMESPACE}"}}}
      """
    Then OperatorGroup "olmspec" matches:
      """
      status: {namespaces: ["${NAMESPACE}"]}
      """

  Scenario: A selector that matches nothing holds up the plan
    Given I patch OperatorGroup "olmspec" with:
      """
      spec: {selector: {matchLabels: {team: nobody}}}
      """
    When I subscribe to "ledger"
    Then the install plan of "ledger" has phase "Installing"
    And its message contains "no operator group found that is managing this namespace"
    When the operator group targets all namespaces
    Then "ledger" is installed at "1.0.0"

  Scenario: A group with static APIs takes no new ones
    Given I patch OperatorGroup "olmspec" with:
      """
      spec: {staticProvidedAPIs: true}
      """
    When I subscribe to "ledger"
    Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "CannotModifyStaticOperatorGroupProvidedAPIs"
