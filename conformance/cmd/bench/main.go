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
	"strings"
	"text/tabwriter"
	"time"
)

var (
	catalogFolder = flag.String("catalogs", "../../shared/catalogs", "the folder with the community catalogs")
	only          = flag.String("rows", "", "run only the rows whose work has this in its name")
	oneIn         = flag.Int("one-in", 1, "install only every nth of the community channels")
	childRow      = flag.Int("child-row", -1, "internal: measure one side of this row")
	childPeer     = flag.Bool("child-peer", false, "internal: measure the peer's side")
)

// row is one comparison.
type row struct {
	work, peer   string
	ours, theirs side
	// goal is the least that the peer's time divided by ours should be.
	goal float64
}

// side prepares, and returns the work to be timed. The work returns a summary, on which both sides have to agree.
type side func() (work func() string, err error)

// cost is what a child process reports. Its peak includes the preparation.
type cost struct {
	CPU       time.Duration
	PeakBytes int64
	Summary   string
}

func rows() []row { return resolverRows() }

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

func printTable() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "work\tpeer\tour CPU\tpeer's CPU\tratio\tgoal\tour peak\tpeer's peak\tresult")
	for i, r := range rows() {
		if !strings.Contains(r.work, *only) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring:", r.work)
		ours, err := measureInChild(i, false)
		if err != nil {
			return err
		}
		theirs, err := measureInChild(i, true)
		if err != nil {
			return err
		}
		if ours.Summary != theirs.Summary {
			return fmt.Errorf("%s: our result is %q, but the peer's is %q", r.work, ours.Summary, theirs.Summary)
		}
		ratio, verdict := float64(theirs.CPU)/float64(ours.CPU), "met"
		if ratio < r.goal {
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "%s\t%s\t%v\t%v\t%.1f\t%g %s\t%d MiB\t%d MiB\t%s\n", r.work, r.peer, ours.CPU.Round(10*time.Microsecond),
			theirs.CPU.Round(time.Millisecond), ratio, r.goal, verdict, ours.PeakBytes>>20, theirs.PeakBytes>>20, ours.Summary)
	}
	return nil
}

func measureInChild(row int, peer bool) (cost, error) {
	var c cost
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	child := exec.Command(self, append(os.Args[1:], fmt.Sprint("-child-row=", row), fmt.Sprint("-child-peer=", peer))...)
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
	before, err := usage()
	if err != nil {
		return err
	}
	summary := work()
	after, err := usage()
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(cost{CPU: after.CPU - before.CPU, PeakBytes: after.PeakBytes, Summary: summary})
}
