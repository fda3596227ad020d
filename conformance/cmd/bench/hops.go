package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"time"

	"github.com/olmspec/olmspec/conformance/internal/hops"
	"github.com/olmspec/olmspec/reports"
)

var (
	repository = flag.String("repository", "../bin/_community", `the unpacked community repository, which "make bench" unpacks`)
	firstPath  = flag.String("first-release", "../bin/olmspec-b0033b5", `the first release of olmspec, which "make bench" builds`)
)

// hopsRow has no goal for results: the first release knew fewer of Kubernetes' checks.
func hopsRow() row {
	return row{
		work: "real upgrades on true manifests", peer: "olmspec b0033b5", goal: 3, withinBytes: 1 << 30, mayDisagree: true,
		ours: realUpgrades(olmspecPath), theirs: realUpgrades(firstPath),
	}
}

func realUpgrades(program *string) side {
	return func() (func() string, error) {
		folder, err := writeInputs(func(folder string) error { return hops.Write(*catalogFolder, *repository, folder, *oneIn) })
		return func() string {
			scenarios, err := hops.Run(*program, filepath.Join(folder, "results.json"), folder)
			if err != nil {
				log.Fatal(err)
			}
			var slowest time.Duration
			for _, scenario := range scenarios {
				slowest = max(slowest, scenario.Duration)
			}
			results := reports.Results{Scenarios: scenarios}
			return fmt.Sprintf("%d of %d pass; the slowest takes %v", results.Count(reports.Passed), len(scenarios), rounded(slowest))
		}, err
	}
}
