package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Output is one report that a user asked for. Without a File it goes to standard output.
type Output struct{ Format, File string }

// ParseOutput reads NAME[:FILE]. Only the first colon divides, so FILE may have a drive letter. NAME is among the
// given names, or with none one that Write knows.
func ParseOutput(spec string, names ...string) (Output, error) {
	name, file, hasFile := strings.Cut(spec, ":")
	if len(names) == 0 {
		names = render.ResultFormats()
	}
	if _, err := suggest.Pick("format", name, names); err != nil {
		return Output{}, err
	}
	if hasFile && file == "" {
		return Output{}, fmt.Errorf("format %q names no file after the colon", spec)
	}
	return Output{Format: name, File: file}, nil
}

// NeedsTimelines says whether the report shows the timelines and graphs of scenarios that passed.
func (o Output) NeedsTimelines() bool { return o.Format == "html" || o.Format == "json" }

// Write writes the results in the named format. Only "text" has a style. The format "github" also appends to the
// file that GITHUB_STEP_SUMMARY names.
func Write(w io.Writer, format string, results *Results, style Style) error {
	return render.Buffered(w, func(w io.Writer) error {
		switch format {
		case "text":
			writeText(w, results, style)
			return nil
		case "json":
			return writeJSON(w, results)
		case "cucumber":
			return writeCucumber(w, results)
		}
		if _, err := suggest.Pick("format", format, render.ResultFormats()); err != nil {
			return err
		}
		return results.report().Write(w, format)
	})
}
