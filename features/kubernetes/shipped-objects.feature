Feature: The API server checks the objects that a bundle ships

  Scenario Outline: A plan fails on an object that cannot be created: <bundle>
    Given a catalog "main" from "bundles/<bundle>"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Failed"
    And its message contains "<step>"
    And its message contains "<cause>"

    Examples:
      | bundle      | step                                    | cause                                              |
      | bad-key     | error updating configmap: kiln          | a valid config key must consist of                 |
      | two-budgets | error creating unstructured object kiln | minAvailable and maxUnavailable cannot be both set |
      | exported    | error creating clusterrole kiln-worker  | resourceVersion should not be set                  |

  @olm:v1
  Scenario: An extension does not install with an object that cannot be created
    Given a catalog "main" from "bundles/two-budgets"
    When I install extension "kiln"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "minAvailable and maxUnavailable cannot be both set"
    And "kiln" is not installed

  @olm:v1
  Scenario: Helm creates an object that has a resourceVersion, and then can never patch it
    Given a catalog "main" from "bundles/exported"
    When I install extension "kiln"
    Then "kiln" is installed at "1.0.0"
    And extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "the object has been modified"

  # The first restates https://github.com/k8s-operatorhub/community-operators/pull/1172
  Scenario Outline: A plan fails on a field that cannot change: <bundle>
    Given a catalog "main" from "bundles/<bundle>"
    When I subscribe to "kiln" starting at "1.0.0"
    Then the install plan of "kiln" has phase "Failed"
    And its message contains "<step>"
    And its message contains "<cause>"

    Examples:
      | bundle         | step                                          | cause                           |
      | role-ref       | error updating clusterrolebinding kiln-worker | cannot change roleRef           |
      | priority-value | error updating unstructured object kiln-high  | may not be changed in an update |

  Scenario: An object that the old CSV owns goes with it, so the plan's retry can create the new one
    Given a catalog "main" from "bundles/headless"
    When I subscribe to "kiln" starting at "1.0.0"
    Then the install plan of "kiln" has phase "Complete"
    And Service "kiln" matches:
      """
      spec: {clusterIP: None}
      """

  @olm:v1
  Scenario Outline: An extension stays where it is when a field cannot change: <bundle>
    Given a catalog "main" from "bundles/<bundle>"
    And I install extension "kiln" at version "1.0.0"
    When I set the version of extension "kiln" to "1.1.0"
    Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
    And its message contains "<cause>"
    And "kiln" is installed at "1.0.0"

    Examples:
      | bundle      | cause                   |
      | role-ref    | cannot change roleRef   |
      | headless    | may not change once set |
      | secret-type | field is immutable      |

  Scenario: OLM v0 tries to create an object first, so a default PriorityClass collides with itself, and is retried for ever
    Given a catalog "main" from "bundles/default-priority"
    And I apply "bundles/default-priority/1.0.0/manifests/priority.yaml"
    When I subscribe to "kiln"
    Then the install plan of "kiln" has phase "Installing"
    And its message contains "Only one default can exist"

  @olm:v1
  Scenario: Helm patches an object, so an upgrade keeps its node port
    Given a catalog "main" from "bundles/node-port"
    And I install extension "kiln" at version "1.0.0"
    When I set the version of extension "kiln" to "1.1.0"
    Then "kiln" is installed at "1.1.0"

  Scenario: A node port outside the cluster's range is refused
    When I apply:
      """
      apiVersion: v1
      kind: Service
      metadata: {name: kiln}
      spec: {type: NodePort, ports: [{port: 80, nodePort: 8080}]}
      """
    Then it is rejected with "The range of valid ports is 30000-32767"
