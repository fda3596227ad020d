package catalogs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const rabbitMQFeature = `Feature: RabbitMQ from its published bundle folders
  Background:
    Given a catalog "main" from "bundles/rabbitmq-messaging-topology-operator"

  Scenario: The topology operator brings in the cluster operator
    Given catalog "main" gains "bundles/rabbitmq-cluster-operator"
    When I subscribe to "rabbitmq-messaging-topology-operator"
    Then the installed bundles are:
      | package                              | version |
      | rabbitmq-messaging-topology-operator | 1.15.0  |
      | rabbitmq-cluster-operator            | 2.1.0   |

  Scenario: With only the older cluster operator, the older topology operator is installed
    Given catalog "main" gains "bundles/rabbitmq-cluster-operator/2.0.0"
    When I subscribe to "rabbitmq-messaging-topology-operator"
    Then "rabbitmq-messaging-topology-operator" is installed at "1.14.2"
`

func TestRabbitMQResolvesFromItsBundleFolders(t *testing.T) {
	feature := filepath.Join(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "rabbitmq.feature")
	must(0, os.WriteFile(feature, []byte(rabbitMQFeature), 0o644))
	results := must(runner.Run(t.Context(), runner.Options{Paths: []string{feature}, Backends: []runner.Backend{runner.Simulator()}}))
	if len(results.Scenarios) != 2 {
		t.Fatalf("%d scenarios ran, want 2", len(results.Scenarios))
	}
	for _, scenario := range results.Scenarios {
		if scenario.Status != reports.Passed {
			t.Errorf("%s: %+v", scenario.Name, scenario.Failure)
		}
	}
}
