package steps_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAPatchOfStatusAloneIsRefused(t *testing.T) {
	const feature = `Feature: f
Scenario: s
  Given a catalog "main" with bundles:
    | package | version |
    | app     | 1.0.0   |
  And I subscribe to "app"
  And I apply:
    """
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: geese.pond.example.com},
      spec: {group: pond.example.com, scope: Namespaced, names: {kind: Goose, plural: geese}, versions: [{name: v1, served: true,
      storage: true, subresources: {%s}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    ---
    {apiVersion: pond.example.com/v1, kind: Goose, metadata: {name: app}}
    """
  When I patch %s "app" with:
    """
    %s
    """
  Then "app" is installed at "1.0.0"`
	for _, c := range []struct {
		subresources, kind, patch string
		refused                   bool
	}{
		{"", "Subscription", "status: {installedCSV: app.v9.0.0}", true},
		{"", "Subscription", "status: null", true},
		{"", "Subscription", "{kind: Subscription, spec: {name: app}, status: {state: UpgradePending}}", true},
		{"", "Subscription", "{spec: {installPlanApproval: Manual}, status: {state: UpgradePending}}", false},
		{"status: {}", "Goose", "status: {fed: true}", true},
		{"", "Goose", "status: {fed: true}", false},
	} {
		failure := runtest.Run(t, fmt.Sprintf(feature, c.subresources, c.kind, c.patch), runner.Options{}).Scenarios[0].Failure
		if (failure != nil) != c.refused || c.refused && !strings.Contains(failure.Message, "changes only the status") {
			t.Errorf("%+v: %+v", c, failure)
		}
	}
}
