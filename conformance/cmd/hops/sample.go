package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/reports"
)

// perClass is how many scenarios of each class are sure to be in the sample, if it has that many.
const perClass = 2

// sample draws the first of each class, and then others at random up to the size.
func sample(all []reports.Scenario, size int, seed uint64) []reports.Scenario {
	all = slices.Clone(all)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var chosen, rest []reports.Scenario
	drawn := map[string]int{}
	for _, scenario := range all {
		class := classOf(scenario)
		if drawn[class]++; drawn[class] <= perClass {
			chosen = append(chosen, scenario)
		} else {
			rest = append(rest, scenario)
		}
	}
	return append(chosen, rest[:min(len(rest), max(0, size-len(chosen)))]...)
}

// marks tell the classes of failure apart. The first that a failure's text has names its class.
var marks = []string{
	"validating upgrade for CRD", "risk of data loss", "field is immutable", "cannot change roleRef", "Duplicate value", "Not found:",
	"is invalid", "resourceVersion should not be set", "has been modified", "too large", "already exists",
	"Kind=CustomResourceDefinition", `kind "CustomResourceDefinition"`, "api-server resource not found", "resource mapping not found",
	"Native API", "minKubeVersion", "InstallModeType not supported", "unsupported bundle", "webhook",
	"no catalog has", "has a dependency", "invalid skipRange", "OLM goes back", "only the first document",
}

func classOf(scenario reports.Scenario) string {
	failure := scenario.Failure
	if failure == nil {
		return scenario.API + ": " + string(scenario.Status)
	}
	stage := "install"
	if failure.Line == scenario.Steps[len(scenario.Steps)-1].Line {
		stage = "upgrade"
	}
	text := strings.Join(slices.Concat([]string{failure.Message}, failure.Found, failure.Explanation, failure.Trace), "\n")
	mark := "other"
	if i := slices.IndexFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }); i >= 0 {
		mark = marks[i]
	}
	return scenario.API + ": the " + stage + " fails: " + mark
}
