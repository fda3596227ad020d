package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"time"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	File      string      `xml:"file,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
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
	Failure   *junitVerdict `xml:"failure"`
	Skipped   *junitVerdict `xml:"skipped"`
}

type junitVerdict struct {
	Message string `xml:"message,attr"`
	Type    Cause  `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, results *Results, _ Style) error {
	report := junitReport{junitTotals: totals(results.title(), results.all(), results.Duration)}
	for _, scenarios := range results.byFile() {
		report.Suites = append(report.Suites, junitSuiteOf(results, scenarios))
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

func junitSuiteOf(results *Results, scenarios []*Scenario) junitSuite {
	file := printable(place(scenarios[0].File, 0))
	suite := junitSuite{File: file, Timestamp: results.Started.UTC().Format("2006-01-02T15:04:05")}
	var duration time.Duration
	for i, name := range uniqueNames(scenarios) {
		s := scenarios[i]
		duration += s.Duration
		testCase := junitCase{Name: name, Classname: file, File: file, Line: s.Line, Time: seconds(s.Duration)}
		switch s.Status {
		case Failed:
			testCase.Failure = &junitVerdict{Message: s.headline(), Text: failureText(results, s)}
			if s.Failure != nil {
				testCase.Failure.Type = s.Failure.Cause
			}
		case Skipped:
			testCase.Skipped = &junitVerdict{Message: printable(s.SkipReason)}
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	suite.junitTotals = totals(cmp.Or(scenarios[0].Feature, file), scenarios, duration)
	return suite
}

// uniqueNames numbers repeated names, since CI systems fold test cases of one name into one. Line numbers stay out
// of a name, so that its history survives an edit.
func uniqueNames(scenarios []*Scenario) []string {
	names := make([]string, len(scenarios))
	uses := map[string]int{}
	for i, s := range scenarios {
		base := printable(s.titleWithAPI())
		name := base
		for uses[name] > 0 {
			uses[base]++
			name = fmt.Sprintf("%s #%d", base, uses[base])
		}
		uses[name]++
		names[i] = name
	}
	return names
}

func totals(name string, scenarios []*Scenario, duration time.Duration) junitTotals {
	return junitTotals{
		Name:     printable(name),
		Tests:    len(scenarios),
		Failures: len(withStatus(scenarios, Failed)),
		Skipped:  len(withStatus(scenarios, Skipped)),
		Time:     seconds(duration),
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
