package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator"
)

const simulatorName = "sim"

// Simulator returns the in-process back end.
func Simulator() Backend { return Backend{Name: simulatorName, Backend: simulator.Backend{}} }

// backends has the simulator, a real back end, or both.
type backends struct {
	sim, real *Backend
}

func sortBackends(list []Backend) (backends, error) {
	if len(list) == 0 {
		list = []Backend{Simulator()}
	}
	var b backends
	for _, backend := range list {
		slot := &b.real
		if backend.Name == simulatorName {
			slot = &b.sim
		}
		if *slot != nil {
			return b, errors.New("name one back end, or the simulator and one real back end to compare it with")
		}
		*slot = &backend
	}
	return b, nil
}

// reasonToSkip says why the real back end cannot run the case, if it cannot.
func (p *plan) reasonToSkip(ctx context.Context, c *testCase) (string, error) {
	for _, written := range c.Steps {
		if step := p.vocabulary.Match(written.Text); step != nil && step.Seeds() {
			return "objects with their status as found can be given to the simulator only", nil
		} else if step != nil && step.UpgradesCluster() {
			return "a cluster can be upgraded on the simulator only", nil
		} else if strings.Contains(written.Text, object.PackageManifest.Kind+` "`) {
			return "PackageManifests are served on the simulator only", nil
		}
	}
	backend := p.real
	switch {
	case c.api.Is2023():
		return fmt.Sprintf("@olm:%s runs on the simulator only", c.api), nil
	case len(c.variants) > 0:
		return fmt.Sprintf("@variant:%s runs on the simulator only", c.variants[0]), nil
	case c.since == nil && c.gates == nil:
		return p.fitPlatform(ctx, c)
	}
	running, err := backend.OLMVersion(ctx, c.api)
	if err != nil {
		return "", fmt.Errorf("back end %s: %w", backend.Name, err)
	}
	if version, err := semver.ParseTolerant(running); err == nil && c.lackingRelease(version) != "" {
		return fmt.Sprintf("%s, and %s runs %s", c.lackingRelease(version), backend.Name, running), nil
	}
	return p.fitPlatform(ctx, c)
}
