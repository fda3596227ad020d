package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/olmspec/olmspec/reports"
)

// outputFlags say which reports to write, and where.
type outputFlags struct {
	specs   []string
	trace   bool
	outputs []reports.Output
}

func (f *outputFlags) addTo(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.specs, "format", nil, "a report, as NAME or NAME:FILE; repeatable: text, junit, cucumber, github, html, json")
	flags.BoolVar(&f.trace, "trace", false, "print every transition of every scenario")
}

// parse checks the formats, which are those of a run unless others are named. The terminal gets text unless another
// format takes it.
func (f *outputFlags) parse(formats ...string) error {
	for _, spec := range f.specs {
		output, err := reports.ParseOutput(spec, formats...)
		if err != nil {
			return err
		}
		if output.File != "" && slices.ContainsFunc(f.outputs, func(o reports.Output) bool { return o.File == output.File }) {
			return fmt.Errorf("two reports would be written to %s", output.File)
		}
		f.outputs = append(f.outputs, output)
	}
	onStdout := slices.DeleteFunc(slices.Clone(f.outputs), func(o reports.Output) bool { return o.File != "" })
	if i := slices.IndexFunc(onStdout, isDocumentOnStdout); i >= 0 && len(onStdout) > 1 {
		return fmt.Errorf("the %s report cannot share standard output with another; write %[1]s:FILE", onStdout[i].Format)
	}
	if len(onStdout) == 0 {
		f.outputs = append(f.outputs, reports.Output{Format: "text"})
	}
	return nil
}

// isDocumentOnStdout is true of a report that any other text there would spoil.
func isDocumentOnStdout(o reports.Output) bool {
	return o.File == "" && o.Format != "text" && o.Format != "github"
}

// logOf is where a command writes what is not a report.
func (f *outputFlags) logOf(cmd *cobra.Command) io.Writer {
	if slices.ContainsFunc(f.outputs, isDocumentOnStdout) {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func (f *outputFlags) needTimelines() bool {
	return f.trace || slices.ContainsFunc(f.outputs, reports.Output.NeedsTimelines)
}

func (f *outputFlags) write(stdout io.Writer, results *reports.Results) error {
	return f.writeEach(stdout, func(w io.Writer, format string, style reports.Style) error {
		return reports.Write(w, format, results, style)
	})
}

// reportWriter writes one format.
type reportWriter func(w io.Writer, format string, style reports.Style) error

func (f *outputFlags) writeEach(stdout io.Writer, write reportWriter) error {
	var faults []error
	for _, output := range f.outputs {
		if output.File == "" {
			faults = append(faults, f.writeTo(stdout, output, write))
		} else {
			faults = append(faults, f.writeFile(output, write))
		}
	}
	return errors.Join(faults...)
}

func (f *outputFlags) writeFile(output reports.Output, write reportWriter) error {
	if err := os.MkdirAll(filepath.Dir(output.File), 0o777); err != nil {
		return err
	}
	file, err := os.Create(output.File)
	if err != nil {
		return err
	}
	return errors.Join(f.writeTo(file, output, write), file.Close())
}

func (f *outputFlags) writeTo(w io.Writer, output reports.Output, write reportWriter) error {
	style := reports.StyleFor(w)
	style.Trace = f.trace
	buffered := bufio.NewWriter(w)
	return errors.Join(write(buffered, output.Format, style), buffered.Flush())
}
