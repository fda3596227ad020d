package local_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

// The scenario is written here because it needs a megabyte that does not compress.
func TestABundleTooLargeToUnpackFailsAsOnRealOLM(t *testing.T) {
	t.Parallel()
	backends := []runner.Backend{runner.Simulator(), {Name: "local", Backend: backend(t, cluster.V0)}}
	noise := make([]byte, 850<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var description strings.Builder
	for line := range slices.Chunk(noise, 30000) {
		fmt.Fprintln(&description, base64.RawURLEncoding.EncodeToString(line))
	}
	runtest.MustPass(t, `Feature: Size
Scenario: Too large
Given a catalog "main" with bundles:
  | package | version |
  | kiln    | 1.0.0   |
And "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
"""
spec: {description: '`+description.String()+`'}
"""
When I subscribe to "kiln"
Then subscription "kiln" has condition "BundleUnpackFailed" "True"
And its message contains "BackoffLimitExceeded"`, runner.Options{Backends: backends, Artifacts: t.TempDir()})
}
