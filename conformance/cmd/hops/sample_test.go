package main

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/olmspec/olmspec/reports"
)

func TestTheSampleHasEveryClassOfFailure(t *testing.T) {
	var all []reports.Scenario
	for i := range 1000 {
		all = append(all, reports.Scenario{Name: strconv.Itoa(i), API: "v0", Status: reports.Passed, Steps: []reports.Step{{Line: 7}}})
	}
	rare := map[int]string{3: "field is immutable", 500: "risk of data loss", 999: "something new"}
	for i, message := range rare {
		all[i].Status, all[i].Failure = reports.Failed, &reports.Failure{Line: 7, Message: message}
	}
	drawn := sample(all, 10, 1)
	for i, message := range rare {
		if !slices.ContainsFunc(drawn, func(s reports.Scenario) bool { return s.Name == all[i].Name }) {
			t.Errorf("the sample lacks %q", message)
		}
	}
	if len(drawn) != 10 || !reflect.DeepEqual(drawn, sample(all, 10, 1)) || reflect.DeepEqual(drawn, sample(all, 10, 2)) {
		t.Errorf("a sample of %d, which should be 10 and follow the seed", len(drawn))
	}
}
