package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
	"github.com/olmspec/olmspec/resolver/olmv0"
	"github.com/olmspec/olmspec/runner"
)

// A disagreement is only of use as a scenario if that builds the same world. So where the resolvers agree on one
// outcome, the scenario has to pass on the simulator.
func TestWorldsAsScenarios(t *testing.T) {
	const scenarios = 100
	folder, upstream, written := t.TempDir(), oracle.New(), 0
	eachWorld(t, min(*worlds, 2*scenarios), func(seed int, w world.World, p olmv0.Problem) {
		if written == scenarios || len(w.Inexpressible()) > 0 || len(resolveEveryWay(p).outcomes) > 1 {
			return
		}
		upstream.Publish(p.Catalogs, nil)
		file := filepath.Join(folder, fmt.Sprint("world-", seed, ".feature"))
		if err := os.WriteFile(file, []byte(w.Feature(upstream.Resolve(p))), 0o644); err != nil {
			t.Fatal(err)
		}
		written++
	})
	runner.Test(t, runner.Options{Paths: []string{folder}, Backends: []runner.Backend{runner.Simulator()}})
}
