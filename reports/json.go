package reports

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	resultsKind = "olmspec-results"
	// resultsVersion rises only when an older reader would misread a file. A new field does not raise it.
	resultsVersion  = 1
	largestResults  = 512 << 20
	howToGetResults = "write one with --format json:FILE"
)

type fileHeader struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
}

func writeJSON(w io.Writer, results *Results) error {
	listed := *results
	if listed.Scenarios == nil {
		listed.Scenarios = []Scenario{}
	}
	return json.NewEncoder(w).Encode(struct {
		fileHeader
		Results
	}{fileHeader{resultsKind, resultsVersion}, listed})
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
	// The header is read alone, since the rest of a newer file may have any shape.
	var header fileHeader
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(text, &header); {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("not a whole results file (%w); %s", err, howToGetResults)
	case header.Kind != resultsKind || header.Version < 1:
		return nil, errors.New("not a results file; " + howToGetResults)
	case header.Version > resultsVersion:
		return nil, fmt.Errorf("the results are in version %d of the format, and this olmspec reads up to version %d; use a newer olmspec",
			header.Version, resultsVersion)
	}
	var results Results
	var mistyped *json.UnmarshalTypeError
	if err := json.Unmarshal(text, &results); errors.As(err, &mistyped) {
		return nil, fmt.Errorf("the field %q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if err != nil {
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
		if s.Failure != nil && s.Status != Failed {
			return fmt.Errorf("%q has a failure, and the status %q", s.Name, s.Status)
		}
	}
	if r.Shard != nil {
		return r.Shard.check()
	}
	return nil
}
