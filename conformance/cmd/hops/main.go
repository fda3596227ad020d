// Command hops compares the simulator with real OLM on a seeded sample of real upgrades. The sample has every class
// of failure that the simulator finds in all of them.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/olmspec/olmspec/conformance/internal/hops"
	"github.com/olmspec/olmspec/reports"
)

var (
	catalogFolder = flag.String("catalogs", "../../shared/catalogs", "the folder with the community catalogs")
	repository    = flag.String("repository", "../bin/_community", "the unpacked community repository")
	program       = flag.String("olmspec", "../bin/olmspec", "the program to run")
	out           = flag.String("out", "../bin/_hops", "the folder for the scenarios and their results; simulated.json in it is used again")
	size          = flag.Int("size", 180, "how many scenarios to draw, unless the classes of failure need more")
	seed          = flag.Uint64("seed", 1, "the seed that draws them")
	slice         = flag.String("slice", "1/1", "compare only the `i/n`th part of the sample")
	backend       = flag.String("backend", "local", "the real back end")
	jobs          = flag.Int("jobs", 2, "how many clusters to keep up at once")
	list          = flag.Bool("list", false, "print the sample, and compare nothing")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "hops:", err)
		os.Exit(1)
	}
}

func run() error {
	var part, parts int
	if _, err := fmt.Sscanf(*slice, "%d/%d", &part, &parts); err != nil || part < 1 || part > parts {
		return fmt.Errorf("-slice %q is not like 2/5", *slice)
	}
	simulated, err := simulate()
	if err != nil {
		return err
	}
	classes := map[string]string{}
	args := []string{"--backend", "sim," + *backend, "--jobs", strconv.Itoa(*jobs), "--artifacts", filepath.Join(*out, "artifacts")}
	for i, scenario := range sample(simulated, *size, *seed) {
		if place := fmt.Sprint(scenario.File, ":", scenario.Line); *list {
			fmt.Printf("%s\t%s\n", place, classOf(scenario))
		} else if i%parts == part-1 {
			classes[scenario.Name], args = classOf(scenario), append(args, place)
		}
	}
	if *list {
		return nil
	}
	compared, err := hops.Run(*program, filepath.Join(*out, fmt.Sprintf("compared-%d-of-%d.json", part, parts)), args...)
	if err != nil {
		return err
	}
	return report(compared, classes)
}

// simulate runs all the scenarios, unless an earlier call has, with the same program.
func simulate() ([]reports.Scenario, error) {
	scenarios, saved := filepath.Join(*out, "scenarios"), filepath.Join(*out, "simulated.json")
	built, err := os.Stat(*program)
	if err != nil {
		return nil, err
	}
	if results, err := os.Stat(saved); err == nil && results.ModTime().After(built.ModTime()) {
		return hops.Read(saved)
	}
	if err := errors.Join(os.RemoveAll(scenarios), hops.Write(*catalogFolder, *repository, scenarios, 1)); err != nil {
		return nil, err
	}
	return hops.Run(*program, saved, scenarios)
}

// report counts a scenario as agreed if it passes on both back ends, or fails at the same step with the same state.
func report(compared []reports.Scenario, classes map[string]string) error {
	type count struct{ agreed, differed, skipped int }
	counts, total := map[string]count{}, count{}
	for _, scenario := range compared {
		c := counts[classes[scenario.Name]]
		switch {
		case len(scenario.Backends) < 2: // One that fails on the simulator has failed, even if the real back end skipped it.
			c.skipped, total.skipped = c.skipped+1, total.skipped+1
			fmt.Printf("skipped: %s: %s\n", scenario.Name, cmp.Or(scenario.SkipReason, "the real back end cannot take it"))
		case scenario.Failure == nil || scenario.Failure.Cause != reports.Difference:
			c.agreed, total.agreed = c.agreed+1, total.agreed+1
		default:
			c.differed, total.differed = c.differed+1, total.differed+1
			fmt.Printf("differs: %s run --backend sim,%s %s:%d\n", *program, *backend, scenario.File, scenario.Line)
		}
		counts[classes[scenario.Name]] = c
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "agreed\tdiffered\tskipped\ton the simulator")
	row := func(name string, c count) {
		fmt.Fprintf(table, "%d\t%d\t%d\t%s\n", c.agreed, c.differed, c.skipped, name)
	}
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		row(class, counts[class])
	}
	row("all", total)
	if err := table.Flush(); err != nil || total.differed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d differ", total.differed, len(compared))
}
