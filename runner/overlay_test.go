package runner_test

import (
	"testing"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func TestFeaturesAndManifestsComeFromMemory(t *testing.T) {
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{"a.feature"}, Overlay: usertext.Overlay{
		"a.feature": []byte("Feature: f\nScenario: s\nWhen I apply \"map.yaml\"\nThen ConfigMap \"held\" exists\n"),
		"map.yaml":  []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: held}}"),
	}})
	if err != nil || results.Count(reports.Passed) != 1 {
		t.Errorf("results %+v, error %v", results, err)
	}
}

func TestCheckGivesEachFaultOnceWithItsPlace(t *testing.T) {
	checked, err := runner.Check(t.Context(), runner.Options{Paths: []string{"a.feature"}, Overlay: usertext.Overlay{
		"a.feature": []byte("Feature: f\nBackground:\nGiven I dance\nScenario: s\nThen nothing is installed\nScenario: t\nThen nothing is installed\n"),
	}})
	if err != nil || checked.Scenarios != 2 || len(checked.Faults) != 1 || checked.Faults[0].File != "a.feature" || checked.Faults[0].Line != 3 {
		t.Errorf("found %+v, error %v", checked, err)
	}
}
