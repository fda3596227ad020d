package steps_test

import (
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestADeliberateNameIsNotTakenForASlip(t *testing.T) {
	runtest.MustPass(t, `Feature: Absence
  Background:
    Given a catalog "main" with bundles:
      | package | version | provides               |
      | store-a | 1.0.0   | example.com/v1/Shelf   |
      | cache1  | 1.0.0   |                        |
      | shop-ui | 1.0.0   |                        |
      | widgets | 1.0.0   |                        |

  Scenario: Siblings
    Then "store-b" is not installed
    And "cache2" is not installed
    And "shop-db" is not installed

  Scenario: A package that comes later
    Then "widget" is not installed
    When catalog "main" gains bundles:
      | package | version |
      | widget  | 1.0.0   |

  Scenario: A package that was asked for
    When I subscribe to "widget"
    Then "widget" is not installed

  Scenario: A custom resource has conditions of its own
    Given I subscribe to "store-a"
    When I apply:
      """
      {apiVersion: example.com/v1, kind: Shelf, metadata: {name: top}}
      """
    Then Shelf "top" has no condition "Unavailable"
`, runner.Options{})
}

func TestACRDMayUseTheKindOfAnotherOLM(t *testing.T) {
	runtest.MustPass(t, `Feature: Kinds
  @olm:v1
  Scenario: Subscriptions to messages
    Given a catalog "main" with bundles:
      | package | version | provides                    |
      | broker  | 1.0.0   | example.com/v1/Subscription |
    And I install extension "broker"
    When I apply:
      """
      {apiVersion: example.com/v1, kind: Subscription, metadata: {name: news}}
      """
    Then Subscription "news" exists
`, runner.Options{})
}
