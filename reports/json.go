package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/olmspec/olmspec/internal/usertext"
)

const largestResults = 512 << 20

// The version rises only when an older reader would misread a file. A new field does not raise it.
var resultsFile = usertext.Stored{Kind: "olmspec-results", Version: 1}

func writeJSON(w io.Writer, results *Results) error {
	listed := *results
	if listed.Scenarios == nil {
		listed.Scenarios = []Scenario{}
	}
	return json.NewEncoder(w).Encode(struct {
		usertext.Stored
		Results
	}{resultsFile, listed})
}

// readResults opens a file in the format "json".
func readResults(path string) (*Results, error) {
	text, err := usertext.ReadFile(path, largestResults)
	if err != nil {
		return nil, err
	}
	results, err := parseResults(text)
	if err != nil {
		return nil, &usertext.Error{File: path, Line: usertext.LineOfJSON(err, text), Err: err}
	}
	return results, nil
}

func parseResults(text []byte) (*Results, error) {
	var results Results
	err := resultsFile.Decode(text, "results file", "write one with --format json:FILE", func() error { return json.Unmarshal(text, &results) })
	if err != nil {
		return nil, err
	}
	return &results, results.check()
}

// check refuses results that a report would show as better than they are.
func (r *Results) check() error {
	if r.Scenarios == nil {
		return errors.New(`the field "scenarios" is missing`)
	}
	for _, s := range r.all() {
		if s.Status != Passed && s.Status != Failed && s.Status != Skipped {
			return fmt.Errorf("%q has the unknown status %q", s.Name, s.Status)
		}
		if (s.Failure != nil || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Status == Failed })) && s.Status != Failed {
			return fmt.Errorf("%q has a failure, and the status %q", s.Name, s.Status)
		}
	}
	if r.Shard != nil {
		return r.Shard.check()
	}
	return nil
}
