package local_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAnAddOnOfAnEarlierScenarioLeavesNoTrace(t *testing.T) {
	t.Parallel()
	backends := []runner.Backend{runner.Simulator(), {Name: "local", Backend: backend(t, cluster.V1)}}
	bundles, err := filepath.Abs("../../features/platforms/bundles/with-monitor")
	if err != nil {
		t.Fatal(err)
	}
	runtest.MustPass(t, fmt.Sprintf(`@olm:v1
Feature: One after the other
Background:
Given a catalog "main" from "%s"
Scenario: With the add-on
Given the cluster serves "monitoring.coreos.com/v1/ServiceMonitor"
When I install extension "notes"
Then "notes" is installed at "1.0.0"
Scenario: Without it
When I install extension "notes"
Then extension "notes" has condition "Progressing" "True" with reason "Retrying"
And its message contains "no matches for kind"`, bundles), runner.Options{Backends: backends, Jobs: 1, Artifacts: t.TempDir()})
}
