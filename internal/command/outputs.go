// Package command holds what the subcommands decide: where reports go, what they say was asked, and whether a
// result is a failure. cmd/olmspec only turns flags into calls, and errors into exit codes.
package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/reports"
)

// ErrFailed ends a command whose report says what failed.
var ErrFailed = errors.New("failed")

// Report writes a command's result in a format.
type Report func(w io.Writer, format string, style reports.Style) error

// Outputs are the reports that a user asked for.
type Outputs struct {
	// Trace is the style's.
	Trace bool
	list  []reports.Output
}

// Parse reads each NAME[:FILE]. Standard output gets text unless another format takes it.
func (o *Outputs) Parse(specs, formats []string) error {
	for _, spec := range specs {
		output, err := reports.ParseOutput(spec, formats...)
		if err != nil {
			return err
		}
		if output.File != "" && slices.ContainsFunc(o.list, func(other reports.Output) bool { return other.File == output.File }) {
			return fmt.Errorf("two reports would be written to %s", output.File)
		}
		o.list = append(o.list, output)
	}
	onStdout := slices.DeleteFunc(slices.Clone(o.list), func(output reports.Output) bool { return output.File != "" })
	if i := slices.IndexFunc(onStdout, isDocumentOnStdout); i >= 0 && len(onStdout) > 1 {
		return fmt.Errorf("the %s report cannot share standard output with another; write %[1]s:FILE", onStdout[i].Format)
	}
	if len(onStdout) == 0 {
		o.list = append(o.list, reports.Output{Format: "text"})
	}
	return nil
}

// isDocumentOnStdout is true of a report that any other text there would spoil.
func isDocumentOnStdout(o reports.Output) bool {
	return o.File == "" && o.Format != "text" && o.Format != "github"
}

// TakeStdout says that nothing but a report may go to standard output.
func (o *Outputs) TakeStdout() bool { return slices.ContainsFunc(o.list, isDocumentOnStdout) }

// NeedTimelines says whether a report shows the timelines and graphs of scenarios that passed.
func (o *Outputs) NeedTimelines() bool {
	return o.Trace || slices.ContainsFunc(o.list, reports.Output.NeedsTimelines)
}

// Write writes every report, even after one has failed.
func (o *Outputs) Write(stdout io.Writer, report Report) error {
	var errs []error
	for _, output := range o.list {
		if output.File == "" {
			style := reports.StyleFor(stdout)
			style.Trace, style.Bare = o.Trace, true
			errs = append(errs, report(stdout, output.Format, style))
		} else {
			errs = append(errs, o.writeFile(output, report))
		}
	}
	return errors.Join(errs...)
}

func (o *Outputs) writeFile(output reports.Output, report Report) error {
	if err := os.MkdirAll(filepath.Dir(output.File), 0o777); err != nil {
		return err
	}
	file, err := os.Create(output.File)
	if err != nil {
		return err
	}
	return errors.Join(report(file, output.Format, reports.Style{Trace: o.Trace}), file.Close())
}
