// Package reports holds the results of a run, and writes them in each format. It decides nothing.
package reports

import "time"

// Results is everything that one run found, in the order of the feature files.
type Results struct {
	// Title heads a page or a job summary. The default is "olmspec run".
	Title string `json:"title,omitempty"`
	// Noun is what one of Scenarios is called, in the singular. The default is "scenario".
	Noun string `json:"noun,omitempty"`
	// Summary, if set, takes the place of the counts of passed, failed and skipped.
	Summary string `json:"summary,omitempty"`
	// Flags are further arguments that "olmspec run" needs to repeat a scenario, such as its dialect.
	Flags []string `json:"flags,omitempty"`
	// Error is what kept the run from ending well, such as an interrupt or a back end that broke.
	Error string `json:"error,omitempty"`
	// Asked is the command, versions and catalogs of the run.
	Asked *Asked `json:"asked,omitempty"`
	// Shard is set when these are only a part of a run's results.
	Shard *Shard `json:"shard,omitempty"`
	// Warnings are those that belong to no scenario, such as that a file is empty. Of shards, the first has them.
	Warnings []Warning `json:"warnings,omitempty"`
	// Coverage is recorded on request.
	Coverage *Coverage `json:"coverage,omitempty"`

	Started   time.Time     `json:"started"`
	Duration  time.Duration `json:"durationNanos"`
	Scenarios []Scenario    `json:"scenarios"`
}

// Status is how a scenario or a step ended.
type Status string

// A skipped scenario never counts as passed. The steps after a failure are skipped.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Scenario is the result of one scenario, or one Examples row, under one OLM API.
type Scenario struct {
	File    string `json:"file"`
	Feature string `json:"feature"`
	Rule    string `json:"rule,omitempty"`
	Name    string `json:"name"`
	// Line is the scenario's, or its Examples row's. With File it selects this scenario in "olmspec run".
	// It is 0 for a result that comes from no feature file.
	Line int `json:"line"`
	// Example is the Examples row, as "priority=10, winner=community".
	Example string   `json:"example,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	API     string   `json:"api"`
	// Backends are those that ran it. Two were compared with each other.
	Backends []string `json:"backends,omitempty"`
	Variants []string `json:"variants,omitempty"`

	Status     Status        `json:"status"`
	SkipReason string        `json:"skipReason,omitempty"`
	Failure    *Failure      `json:"failure,omitempty"`
	Duration   time.Duration `json:"durationNanos"`
	// Warnings are doubts about the scenario. Others that share its Background or outline may have the same.
	Warnings []Warning `json:"warnings,omitempty"`
	// Steps are those of the run that failed, or else of the first run. Background steps come first.
	Steps []Step `json:"steps"`
	// Alternatives is how many ways the simulator ran it, where OLM's outcome depends on chance.
	Alternatives int `json:"alternatives,omitempty"`
	// Caught names the variants under which --prove saw an assertion fail, as it should.
	Caught []string `json:"caught,omitempty"`
	// Installed is what was installed at the end, as "package version". It is recorded for a scenario that runs
	// under several APIs, so that a report can show where they differ.
	Installed []string `json:"installed,omitempty"`
	// Graphs show the channels that were followed. They are recorded for a failure, and otherwise on request.
	Graphs []Graph `json:"graphs,omitempty"`
}

// Step is one step of a scenario.
type Step struct {
	Keyword   string        `json:"keyword"`
	Text      string        `json:"text"`
	Line      int           `json:"line"`
	Table     [][]string    `json:"table,omitempty"`
	DocString string        `json:"docString,omitempty"`
	Status    Status        `json:"status"`
	Duration  time.Duration `json:"durationNanos"`
	// Timelines has one entry for each back end. They are recorded for a failure, and otherwise on request.
	Timelines []Timeline `json:"timelines,omitempty"`
}

// Timeline is what OLM did during one step on one back end, a transition a line.
type Timeline struct {
	Backend     string   `json:"backend"`
	Transitions []string `json:"transitions"`
}

// Cause is the sort of a failure.
type Cause string

// The sorts of failure.
const (
	// FalseClaim is an assertion that does not hold.
	FalseClaim Cause = "assertion"
	// UndefinedStep is a step that the vocabulary lacks.
	UndefinedStep Cause = "undefined"
	// StepError is bad input, or a step that could not be carried out.
	StepError Cause = "error"
	// Difference is a disagreement between two back ends. Expected is the simulator's side.
	Difference Cause = "difference"
	// NotCaught is a variant under which --prove saw no assertion fail.
	NotCaught Cause = "not-caught"
	// Warned is a warning in a strict run.
	Warned Cause = "warning"
)

// Failure says why a scenario failed, fully enough that no second run is needed.
type Failure struct {
	Cause Cause `json:"cause"`
	// Line is the step's, or that of the table row or doc string line at fault.
	Line int `json:"line"`
	// Step is the failing step with its keyword, and empty for a fault of the scenario as a whole.
	Step    string `json:"step,omitempty"`
	Backend string `json:"backend,omitempty"`
	Message string `json:"message"`
	// Hints are the steps that Message offers in place of the failing one, without a keyword.
	Hints []string `json:"hints,omitempty"`
	// Expected and Found are lines of text to be compared, where the failure has two sides.
	Expected []string `json:"expected,omitempty"`
	Found    []string `json:"found,omitempty"`
	// Alternative is the answers to chance under which it failed, as "question: answer".
	Alternative []string `json:"alternative,omitempty"`
	// Explanation says why OLM did what it did, in lines of text.
	Explanation []string `json:"explanation,omitempty"`
	// Trace is the last transitions before the failure.
	Trace []string `json:"trace,omitempty"`
	// Artifacts is the folder with a real cluster's objects, events and logs.
	Artifacts string `json:"artifacts,omitempty"`
}

// Count returns how many scenarios ended with the status.
func (r *Results) Count(status Status) int { return len(withStatus(r.all(), status)) }
