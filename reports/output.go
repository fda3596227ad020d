package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Output is one report that a user asked for. Without a File it goes to standard output.
type Output struct{ Format, File string }

// ParseOutput reads NAME[:FILE]. Only the first colon divides, so FILE may have a drive letter. NAME is among the
// given names, or with none one that Write knows.
func ParseOutput(spec string, names ...string) (Output, error) {
	name, file, hasFile := strings.Cut(spec, ":")
	_, err := findFormat(name)
	if len(names) > 0 {
		_, err = suggest.Pick("format", name, names)
	}
	if err != nil {
		return Output{}, err
	}
	if hasFile && file == "" {
		return Output{}, fmt.Errorf("format %q names no file after the colon", spec)
	}
	return Output{Format: name, File: file}, nil
}

// NeedsTimelines says whether the report shows the timelines and graphs of scenarios that passed.
func (o Output) NeedsTimelines() bool {
	format, err := findFormat(o.Format)
	return err == nil && format.timelines
}

// Write writes the results in the named format. Only "text" has a style. The format "github" also appends to the
// file that GITHUB_STEP_SUMMARY names.
func Write(w io.Writer, format string, results *Results, style Style) error {
	found, err := findFormat(format)
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error, so a format need not check each write.
	buffered := bufio.NewWriter(w)
	if err := found.write(buffered, results, style); err != nil {
		return err
	}
	return buffered.Flush()
}

type format struct {
	name      string
	write     func(io.Writer, *Results, Style) error
	timelines bool
}

var formats = []format{
	{name: "text", write: writeText},
	{name: "junit", write: writeJUnit},
	{name: "cucumber", write: writeCucumber},
	{name: "github", write: writeGitHub},
	{name: "html", write: writeHTML, timelines: true},
	{name: "json", write: writeJSON, timelines: true},
}

func findFormat(name string) (format, error) {
	var names []string
	for _, format := range formats {
		if format.name == name {
			return format, nil
		}
		names = append(names, format.name)
	}
	return format{}, suggest.Unknown("format", name, names)
}
