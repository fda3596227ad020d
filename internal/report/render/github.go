package render

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/usertext"
)

// summaryBudget keeps a job summary under the 1 MiB above which GitHub drops it whole.
const summaryBudget = 900 << 10

func writeGitHub(w io.Writer, r *Report) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := func(text string) string {
		return strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(usertext.Printable(text))
	}
	at := func(file string, line int) string {
		if line == 0 && !r.Tests || file == "" {
			return ""
		}
		return fmt.Sprintf("file=%s,line=%d,", property(InWorkspace(file)), max(line, 1))
	}
	for _, e := range append(r.with(broken), r.with(Failed)...) {
		fmt.Fprintf(w, "::error %stitle=%s::%s\n", at(e.File, e.FaultLine), property(e.title()), data.Replace(e.Text))
	}
	for _, e := range r.with(Warned) {
		fmt.Fprintf(w, "::warning %stitle=%s::%s\n", at(e.File, e.FaultLine), property(e.title()), data.Replace(e.Text))
	}
	for _, skipped := range grouping.By(r.with(Skipped), func(e Entry) string { return e.Note }) {
		fmt.Fprintf(w, "::notice title=%s skipped::%s\n", property(english.Count(len(skipped), r.Noun)), data.Replace(usertext.Printable(skipped[0].Note)))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(w, "::warning %stitle=olmspec::%s\n", at(warning.File, warning.Line), data.Replace(usertext.PrintableLines(warning.Message)))
	}
	Printer{W: w}.Asked(r.Asked)
	Printer{W: w}.Line(0, Plain.On(r.Summary))

	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	_, err = file.WriteString(jobSummary(r))
	return errors.Join(err, file.Close())
}

// InWorkspace gives a path from the repository's root, which GitHub needs to put an annotation beside its line.
func InWorkspace(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(file)
}

// jobSummary is made of HTML blocks of one line each, inside which Markdown interprets nothing.
func jobSummary(r *Report) string {
	var summary strings.Builder
	leftOut := 0
	add := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = strings.ReplaceAll(html.EscapeString(usertext.PrintableLines(text)), "\n", "&#10;")
		}
		if block := fmt.Sprintf(format+"\n\n", escaped...); summary.Len()+len(block) <= summaryBudget {
			summary.WriteString(block)
		} else {
			leftOut++
		}
	}
	add("<h3>%s</h3>", r.Title)
	add("<p>%s</p>", r.Summary)
	for _, s := range r.sections() {
		add("<details><summary>%s</summary><pre>%s</pre></details>", s.Heading, strings.Join(s.Lines, "\n"))
	}
	if leftOut > 0 {
		fmt.Fprintf(&summary, "<p>%d more did not fit in a job summary. The html format has them all.</p>\n\n", leftOut)
	}
	return summary.String()
}
