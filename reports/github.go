package reports

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
)

// summaryBudget keeps a job summary under the 1 MiB above which GitHub drops it whole.
const summaryBudget = 900 << 10

func writeGitHub(w io.Writer, results *Results, _ Style) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, s := range withStatus(results.all(), Failed) {
		fmt.Fprintf(w, "::error file=%s,line=%d,title=%s::%s\n",
			property.Replace(printable(inWorkspace(s.File))), max(s.faultLine(), 1),
			property.Replace(printable(s.titleWithAPI())), data.Replace(failureText(results, s)))
	}
	for _, skipped := range results.skipsByReason() {
		fmt.Fprintf(w, "::notice title=%s skipped::%s\n",
			property.Replace(printable(english.Count(len(skipped), results.noun()))), data.Replace(printable(skipped[0].SkipReason)))
	}
	printer{w: w}.line(0, span{plain, results.summary()})

	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	_, err = file.WriteString(jobSummary(results))
	return errors.Join(err, file.Close())
}

// inWorkspace gives a path from the repository's root, which GitHub needs to put an annotation beside its line.
func inWorkspace(file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(file)
}

// jobSummary is made of HTML blocks of one line each, inside which Markdown interprets nothing.
func jobSummary(results *Results) string {
	var summary strings.Builder
	leftOut := 0
	add := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = strings.ReplaceAll(html.EscapeString(printableLines(text)), "\n", "&#10;")
		}
		if block := fmt.Sprintf(format+"\n\n", escaped...); summary.Len()+len(block) <= summaryBudget {
			summary.WriteString(block)
		} else {
			leftOut++
		}
	}
	add("<h3>%s</h3>", results.title())
	add("<p>%s</p>", results.summary())
	for _, s := range withStatus(results.all(), Failed) {
		add("<details><summary><b>Failed:</b> %s</summary><pre>%s</pre></details>", s.titleWithAPI(), failureText(results, s))
	}
	if differences := results.apiDifferences(); len(differences) > 0 {
		var text strings.Builder
		printer{w: &text}.apiDifferences(differences)
		add("<details><summary><b>The APIs differ</b> on %s</summary><pre>%s</pre></details>",
			english.Count(len(differences), results.noun()), text.String())
	}
	for _, skipped := range results.skipsByReason() {
		var text strings.Builder
		printer{w: &text}.names(0, skipped)
		add("<details><summary><b>Skipped:</b> %s</summary><pre>%s</pre></details>", skipped[0].SkipReason, text.String())
	}
	if leftOut > 0 {
		fmt.Fprintf(&summary, "<p>%d more did not fit in a job summary. The html format has them all.</p>\n\n", leftOut)
	}
	return summary.String()
}
