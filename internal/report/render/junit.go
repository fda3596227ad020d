package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"time"

	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/usertext"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	File       string      `xml:"file,attr"`
	Timestamp  string      `xml:"timestamp,attr"`
	Properties []Fact      `xml:"properties>property"`
	Cases      []junitCase `xml:"testcase"`
	Warnings   string      `xml:"system-err,omitempty"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Time      string        `xml:"time,attr"`
	Failure   *junitMessage `xml:"failure"`
	Error     *junitMessage `xml:"error"`
	Skipped   *junitMessage `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

// junitMessage says why a test case did not pass.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, r *Report) error {
	report := junitReport{junitTotals: totals(r.Title, r.Entries, r.Duration)}
	for _, entries := range grouping.By(r.Entries, func(e Entry) string { return e.File }) {
		report.Suites = append(report.Suites, junitSuiteOf(r, entries[0].File, entries[0].Suite, entries))
	}
	if len(report.Suites) == 0 {
		report.Suites = []junitSuite{junitSuiteOf(r, "", "", nil)}
	}
	suiteOf := map[string]int{}
	for i, suite := range report.Suites {
		suiteOf[suite.File] = i
	}
	// Those of a file with no suite go to the first.
	for _, same := range grouping.By(r.Warnings, func(w Warning) int { return suiteOf[Place(w.File, 0)] }) {
		report.Suites[suiteOf[Place(same[0].File, 0)]].Warnings = usertext.PrintableLines(linesOf(same)...)
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(report); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func junitSuiteOf(r *Report, file, name string, entries []Entry) junitSuite {
	file = usertext.Printable(cmp.Or(Place(file, 0), r.Title))
	suite := junitSuite{File: file, Timestamp: r.Started.UTC().Format("2006-01-02T15:04:05"), Properties: r.Asked.Facts()}
	var duration time.Duration
	names := UniqueNames{}
	for _, e := range entries {
		duration += e.Duration
		testCase := junitCase{Name: names.Next(e.title()), Classname: file, File: file, Line: e.Line, Time: seconds(e.Duration), Output: e.Text}
		switch e.Status {
		case Failed:
			testCase.Failure, testCase.Output = &junitMessage{Message: usertext.Printable(cmp.Or(e.Note, e.Name)), Type: e.Cause, Text: e.Text}, ""
		case broken:
			testCase.Error, testCase.Output = &junitMessage{Message: usertext.Printable(e.Note), Type: "error", Text: e.Text}, ""
		case Skipped:
			testCase.Skipped = &junitMessage{Message: usertext.Printable(e.Note)}
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	suite.junitTotals = totals(cmp.Or(name, file), entries, duration)
	return suite
}

// UniqueNames numbers repeated names, since CI systems fold test cases of one name into one. Line numbers stay out
// of a name, so that its history survives an edit.
type UniqueNames map[string]int

// Next returns the name, with a number if it was given out before.
func (uses UniqueNames) Next(name string) string {
	base := usertext.Printable(name)
	for name = base; uses[name] > 0; name = fmt.Sprintf("%s #%d", base, uses[base]) {
		uses[base]++
	}
	uses[name]++
	return name
}

func totals(name string, entries []Entry, duration time.Duration) junitTotals {
	r := Report{Entries: entries}
	return junitTotals{
		Name: usertext.Printable(name), Tests: len(entries), Failures: r.Count(Failed), Errors: r.Count(broken),
		Skipped: r.Count(Skipped), Time: seconds(duration),
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
