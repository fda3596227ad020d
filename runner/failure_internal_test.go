package runner

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/runner/internal/feature"
)

func TestFilesOfOneNameHaveTheirOwnArtifacts(t *testing.T) {
	folderOf := func(dir string) string {
		scenario := &feature.Scenario{}
		scenario.File, scenario.Line, scenario.Name = filepath.Join(dir, "upgrade.feature"), 7, "It upgrades"
		return (&testCase{Scenario: scenario, api: cluster.V0}).artifactsFolder()
	}
	if a, b := folderOf("a"), folderOf("b"); a == b || !strings.HasPrefix(a, "upgrade-7-v0") {
		t.Errorf("the folders are %q and %q", a, b)
	}
}
