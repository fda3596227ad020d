package runner_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/cucumber/godog"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/runner"
)

func ownSteps(sc *godog.ScenarioContext) {
	sc.When(`^the platform is installed$`, func(ctx context.Context) error {
		return runner.Do(ctx, `I subscribe to "portal"`)
	})
	sc.Then(`^there are (\d+) subscriptions$`, func(ctx context.Context, want int) error {
		subs, err := cluster.List[*v1alpha1.Subscription](ctx, runner.Cluster(ctx), runner.Namespace(ctx))
		if err == nil && len(subs) != want {
			return fmt.Errorf("there are %d", len(subs))
		}
		return err
	})
}

// TestOwnSteps is all that it takes to run a folder of features under "go test".
func TestOwnSteps(t *testing.T) {
	runner.Test(t, runner.Options{Paths: []string{"testdata"}, Steps: ownSteps})
}

func ExampleRun() {
	results, err := runner.Run(context.Background(), runner.Options{Paths: []string{"testdata"}, Steps: ownSteps})
	if err != nil {
		log.Fatal(err)
	}
	for _, scenario := range results.Scenarios {
		fmt.Println(scenario.Status, "-", scenario.Name)
	}
	// Output: passed - The platform is installed by a step written in Go
}
