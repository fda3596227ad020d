// Command bench prints what some work costs this project beside what it costs a peer, in CPU time and peak memory.
// Each side of each row runs in a process of its own.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

var (
	catalogFolder = flag.String("catalogs", "../../shared/catalogs", "the folder with the community catalogs")
	only          = flag.String("rows", "", "run only the rows whose work matches this regular expression")
	oneIn         = flag.Int("one-in", 1, "take only every nth of the community channels, or of the packages with real upgrades or in the repository")
	jobs          = flag.Int("jobs", 1, "how many sides to measure at once")
	scratch       = flag.String("scratch", "", "internal: the folder for inputs")
	childRow      = flag.Int("child-row", -1, "internal: measure one side of this row")
	childPeer     = flag.Bool("child-peer", false, "internal: measure the peer's side")
)

// row is one comparison.
type row struct {
	work, peer   string
	ours, theirs side
	// goal is the least that the peer's time divided by ours should be.
	goal float64
	// memoryGoal, if set, is the same for the peaks.
	memoryGoal float64
	// within is the most that our time should be, in a row with no peer.
	within time.Duration
	// withinBytes, if set, is the same for our peak.
	withinBytes int64
	// mayDisagree lets the two sides' summaries differ.
	mayDisagree bool
}

// side prepares, and returns the work to be timed. The work returns a summary, on which both sides have to agree.
type side func() (work func() string, err error)

// cost is what a child process reports. Its peak includes the preparation, unless the work is a program.
type cost struct {
	CPU       time.Duration
	PeakBytes int64
	Summary   string
}

func rows() []row {
	return slices.Concat(resolverRows(), programRows(), fleetRows(), []row{hopsRow()}, checkRows())
}

func main() {
	flag.Parse()
	run := printTable
	if *childRow >= 0 {
		run = measureHere
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureInChild(row int, peer bool) (cost, error) {
	var c cost
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	child := exec.Command(self, append(slices.Clone(os.Args[1:]), "-scratch="+*scratch, fmt.Sprint("-child-row=", row), fmt.Sprint("-child-peer=", peer))...)
	child.Stderr = os.Stderr
	report, err := child.Output()
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(report, &c)
	return c, err
}

func measureHere() error {
	prepare := rows()[*childRow].ours
	if *childPeer {
		prepare = rows()[*childRow].theirs
	}
	work, err := prepare()
	if err != nil {
		return err
	}
	runtime.GC() // The preparation's garbage is not the work's.
	before, earlier, err := usage()
	if err != nil {
		return err
	}
	summary := work()
	after, programs, err := usage()
	if err != nil {
		return err
	}
	after.CPU -= before.CPU
	if programs.CPU -= earlier.CPU; programs.CPU > 0 {
		after = programs
	}
	after.Summary = summary
	return json.NewEncoder(os.Stdout).Encode(after)
}
