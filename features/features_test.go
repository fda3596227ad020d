// Package features_test runs the regression suite under "go test".
package features_test

import (
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/runner"
)

func TestFeatures(t *testing.T) {
	runner.Test(t, runner.Options{Paths: []string{"."}, Prove: true, Strict: true})
}

func TestAcceptance(t *testing.T) {
	runner.Test(t, runner.Options{Paths: []string{testenv.Shared(t, "acceptance")}, Prove: true, Strict: true})
}
