package reports

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/olmspec/olmspec/catalogs"
)

// awkward is text that some format could take for markup, a command or a line of its own.
const awkward = "<img src=x onerror=\"document.title='ran'\"></script></pre> & ]]> 100%0A, `a` *b*\n\n::error::x ##[error]y\r\x1b[2J\x00\u202e\xff end"

// sample is the committed file of version 1, which has every kind of result.
func sample(tb testing.TB) *Results {
	tb.Helper()
	results, err := readResults("testdata/results-v1.json")
	if err != nil {
		tb.Fatal(err)
	}
	results.Shard = nil
	return results
}

// awkwardResults has awkward in every text that comes from a user.
func awkwardResults() *Results {
	texts := []string{awkward}
	failed := Scenario{
		File: awkward, Feature: awkward, Rule: awkward, Name: awkward, Line: 3, Example: awkward, Tags: texts, API: "v0",
		Backends: texts, Variants: texts, Caught: texts, Installed: texts, Status: Failed, Duration: time.Millisecond,
		Failure: &Failure{
			Cause: FalseClaim, Line: 4, Step: awkward, Backend: awkward, Message: awkward, Expected: texts, Found: []string{"::" + awkward},
			Alternative: texts, Explanation: texts, Trace: texts, Artifacts: awkward,
		},
		Steps: []Step{{
			Keyword: "Then", Text: awkward, Line: 4, Table: [][]string{texts}, DocString: awkward, Status: Failed,
			Timelines: []Timeline{{awkward, texts}},
		}},
		Graphs: []Graph{NewGraph(&catalogs.Package{Name: awkward}, awkward, []string{awkward}, awkward, awkward+"2")},
	}
	passed, skipped := failed, failed
	passed.API, passed.Status, passed.Failure, passed.Steps = awkward, Passed, nil, nil
	skipped.Status, skipped.Failure, skipped.Steps, skipped.SkipReason = Skipped, nil, nil, awkward
	return &Results{Title: awkward, Noun: awkward, Flags: texts, Scenarios: []Scenario{failed, passed, skipped}}
}

// largeResults has count scenarios. The last fails, in a channel of 200 entries that each have a skipRange.
func largeResults(tb testing.TB, count int) *Results {
	tb.Helper()
	results := sample(tb)
	passed, failed := withStatus(results.all(), Passed)[0], *withStatus(results.all(), Failed)[0]
	long, names := &catalogs.Channel{Name: "stable"}, []string{""}
	for i := range 200 {
		names = append(names, fmt.Sprintf("ant.v1.%d.0", i))
		long.Entries = append(long.Entries, catalogs.Entry{Name: names[i+1], Replaces: names[i], SkipRange: fmt.Sprintf(">=1.%d.0 <1.%d.0", i/10*10, i)})
	}
	failed.Graphs = []Graph{NewGraph(&catalogs.Package{Name: "ant", Channels: []*catalogs.Channel{long}}, "stable", names[41:122], "ant.v1.120.0", "ant.v1.199.0")}
	scenarios := make([]Scenario, count)
	for i := range scenarios {
		scenarios[i] = *passed
		scenarios[i].Name, scenarios[i].File, scenarios[i].Line = fmt.Sprintf("Case %05d", i), fmt.Sprintf("features/%d.feature", i/50), i+1
		scenarios[i].Feature = fmt.Sprintf("Topic of %05d", i)
	}
	scenarios[count-1] = failed
	return &Results{Started: results.Started, Duration: 9 * time.Second, Scenarios: scenarios}
}

func written(tb testing.TB, format string, results *Results, style Style) string {
	tb.Helper()
	var text strings.Builder
	if err := Write(&text, format, results, style); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}
