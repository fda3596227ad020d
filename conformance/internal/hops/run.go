package hops

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/olmspec/olmspec/reports"
)

// Run has an olmspec program run scenarios, some of which may fail, and returns their results. It keeps those in
// the given file.
func Run(program, file string, args ...string) ([]reports.Scenario, error) {
	if err := os.RemoveAll(file); err != nil {
		return nil, err
	}
	cmd := exec.Command(program, append([]string{"run", "--format", "json:" + file}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, output[max(0, len(output)-2000):])
	}
	return Read(file)
}

// Read returns the results that Run has kept.
func Read(file string) ([]reports.Scenario, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var results reports.Results
	if err := json.Unmarshal(text, &results); err != nil {
		return nil, err
	} else if results.Error != "" {
		return nil, fmt.Errorf("%s is from a run that stopped early, so remove it: %s", file, results.Error)
	}
	return results.Scenarios, nil
}
