package main

import (
	"context"
	"fmt"
	"io"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/steps"
)

type silent struct{ *godog.BaseFmt }

func (silent) Summary() {}

// withEmptySteps is godog at its cheapest: olmspec's patterns are registered once, do nothing, and print nothing.
func withEmptySteps(features input) side {
	return func() (func() string, error) {
		folder, err := writeInputs(features)
		godog.Format("silent", "Prints nothing.", func(suite string, out io.Writer) godog.Formatter {
			return silent{godog.NewBaseFmt(suite, out)}
		})
		called := 0
		suite := godog.TestSuite{
			Options: &godog.Options{Paths: []string{folder}, Format: "silent", Output: io.Discard, Strict: true},
			TestSuiteInitializer: func(suite *godog.TestSuiteContext) {
				for _, step := range steps.Standard().Steps() {
					suite.ScenarioContext().Step(step.Pattern(), func(context.Context) { called++ })
				}
			},
		}
		return func() string {
			if status := suite.Run(); status != 0 || called == 0 {
				return fmt.Sprintf("status %d after %d steps", status, called)
			}
			return accepted
		}, err
	}
}
