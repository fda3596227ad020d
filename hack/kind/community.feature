# hack/e2e-kind.sh unpacks these bundles, which are from the community-operators-prod project (Apache-2.0).
Feature: A published operator, with its true manifests

  @olm:v0 @olm:v1
  Scenario: RabbitMQ's cluster operator upgrades
    Given a catalog "community" from "../../bin/_bundles/rabbitmq-cluster-operator"
    When I follow "rabbitmq-cluster-operator" starting at "2.0.0"
    Then "rabbitmq-cluster-operator" is installed at "2.1.0"
    And the deployment of "rabbitmq-cluster-operator" is ready
