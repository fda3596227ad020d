package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

var (
	olmspecPath = flag.String("olmspec", "../bin/olmspec", `the program to measure, which "make build" builds`)
	opmPath     = flag.String("opm", cachedOPM(), `opm, which "make local-tools" builds`)
)

func cachedOPM() string {
	cache, _ := os.UserCacheDir() // Without one, the row fails and names the path.
	return filepath.Join(cache, "olmspec", "tools", "olmv0", "opm")
}

// input writes what a program reads into an empty folder.
type input func(folder string) error

// programRows measure whole processes, start-up included.
func programRows() []row {
	const tenth = "ours, on a tenth"
	tenfold := func(work string, small, large side) row {
		return row{work: work, peer: tenth, ours: large, theirs: small, goal: 1.0 / 12}
	}
	return []row{
		{
			work: "load the 119 MB catalog and run a scenario", peer: "opm validate", goal: 5, memoryGoal: 3,
			ours: run(fullCatalog, onCatalog(1)), theirs: validate(fullCatalog),
		},
		{
			work: "10,000 scenarios of six steps", peer: "godog, empty steps", goal: 1.0 / 3,
			ours: run(mix(10_000, 20)), theirs: withEmptySteps(mix(10_000, 20)),
		},
		tenfold("ten times the catalog", run(slimCatalog(1), onCatalog(1)), run(slimCatalog(10), onCatalog(1))),
		tenfold("ten times the scenarios", run(mix(1000, 20)), run(mix(10_000, 20))),
		tenfold("ten times the scenarios, in one file", run(mix(1000, 1000)), run(mix(10_000, 10_000))),
		tenfold("ten times the scenarios, on one catalog", run(slimCatalog(1), onCatalog(1000)), run(slimCatalog(1), onCatalog(10_000))),
		tenfold("audit ten times the catalog", audit(slimCatalog(1)), audit(slimCatalog(10))),
		{
			work: "1,000 scenarios, collecting garbage less often", peer: "ours, at Go's own pace", goal: 1.1,
			ours: run(mix(1000, 20)), theirs: runWithoutBallast(mix(1000, 20)),
		},
		{work: "load 1 GB of olm.bundle.object and install from it", ours: run(inlineCatalog, onInlineCatalog), within: 30 * time.Second, withinBytes: gigabyte},
		{work: "one small scenario", ours: run(mix(1, 1)), within: 100 * time.Millisecond},
	}
}

const accepted = "accepted"

func run(inputs ...input) side {
	return program(inputs, func(folder string) *exec.Cmd { return exec.Command(*olmspecPath, "run", folder) }, 0)
}

// runWithoutBallast sets GOGC to its default, at which olmspec leaves the garbage collector alone.
func runWithoutBallast(inputs ...input) side {
	return program(inputs, func(folder string) *exec.Cmd {
		cmd := exec.Command(*olmspecPath, "run", folder)
		cmd.Env = append(os.Environ(), "GOGC=100")
		return cmd
	}, 0)
}

func validate(inputs ...input) side {
	return program(inputs, func(folder string) *exec.Cmd {
		return exec.Command(*opmPath, "validate", filepath.Join(folder, catalogName))
	}, 0)
}

// audit expects findings, for the community catalog has some.
func audit(inputs ...input) side {
	return program(inputs, func(folder string) *exec.Cmd {
		return exec.Command(*olmspecPath, "audit", filepath.Join(folder, catalogName))
	}, 1)
}

func program(inputs []input, command func(folder string) *exec.Cmd, exitCode int) side {
	return func() (func() string, error) {
		folder, err := writeInputs(inputs...)
		return func() string {
			cmd := command(folder)
			output, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != exitCode {
				lines := slices.Collect(bytes.Lines(output))
				log.Fatalf("%s should exit with %d: %v\n%s", cmd, exitCode, err, bytes.Join(lines[max(0, len(lines)-30):], nil))
			}
			return accepted
		}, err
	}
}

func writeInputs(inputs ...input) (string, error) {
	folder, err := os.MkdirTemp(*scratch, "")
	if err != nil {
		return "", fmt.Errorf("making a folder for the inputs: %w", err)
	}
	for _, write := range inputs {
		err = errors.Join(err, write(folder))
	}
	return folder, err
}
