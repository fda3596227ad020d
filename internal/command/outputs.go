// Package command holds what the subcommands decide: where reports go, what they say was asked, and whether a
// result is a failure. cmd/olmspec only turns flags into calls, and errors into exit codes.
package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/reports"
)

// ErrFailed ends a command whose report says what failed.
var ErrFailed = errors.New("failed")

// Report writes a command's result in a format.
type Report func(w io.Writer, format string, style reports.Style) error

// errUnfinished is what a report's file says while its command runs.
var errUnfinished = errors.New("the command has not finished: it is still running, or it was killed")

// Outputs are the reports that a user asked for. Whatever becomes of the command, none is left as an earlier run
// wrote it, unless it cannot be written at all.
type Outputs struct {
	Kind Kind
	// Title names the command. Trace is the style's.
	Title          string
	Trace          bool
	Stdout, Stderr io.Writer

	list []reports.Output
}

// Around does a command's work, and writes the report that it returns, or else one of its error.
func (o *Outputs) Around(ctx context.Context, specs []string, work func() (Report, error)) error {
	if err := o.parse(specs, LineOf(ctx)); err != nil {
		return o.Abandon(ctx, err)
	}
	if err := o.mark(ctx, errUnfinished, isRegular); err != nil {
		return o.Abandon(ctx, err)
	}
	// A second signal ends the program at once, so the first is put on record without waiting for the work.
	marked := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { marked <- o.mark(ctx, context.Cause(ctx), isReplaceable) })
	report, err := work()
	if !stop() {
		<-marked // The writes below meet the same error, if there was one.
	}
	// A signal may have cut the input short too, so the work's report stands only if it tells of an error itself.
	if ctx.Err() != nil && (report == nil || err == nil || errors.Is(err, ErrFailed)) {
		report, err = nil, context.Cause(ctx)
	}
	if report == nil {
		report = o.broken(ctx, err)
	}
	writeErr := o.write(LineOf(ctx), report)
	if writeErr != nil && errors.Is(err, ErrFailed) {
		return writeErr
	}
	return errors.Join(err, writeErr)
}

// Abandon reports an unusable command line, in those of its reports that are usable, and returns the error.
func (o *Outputs) Abandon(ctx context.Context, err error) error {
	_ = o.parse(LineOf(ctx).Specs, LineOf(ctx))  // It keeps the usable ones.
	_ = o.write(LineOf(ctx), o.broken(ctx, err)) // The first error is the one to mend.
	return err
}

// broken writes no text on standard output, since the error goes to standard error.
func (o *Outputs) broken(ctx context.Context, err error) Report {
	report := o.Kind.broken(o.Title, Asked(ctx, nil, nil), err.Error())
	return func(w io.Writer, format string, style reports.Style) error {
		if format == "text" && style.Bare {
			return nil
		}
		return report(w, format, style)
	}
}

// parse reads each NAME[:FILE], and keeps those that are usable. Standard output gets text unless another format
// takes it.
func (o *Outputs) parse(specs []string, line Line) error {
	var errs []error
	o.list = nil
	for _, spec := range specs {
		output, err := reports.ParseOutput(spec, o.Kind.Formats...)
		if isFileOf(o.Stdout, output.File) {
			output.File = ""
		}
		if err == nil {
			err = o.check(output, line)
		}
		if errs = append(errs, err); err == nil {
			o.list = append(o.list, output)
		}
	}
	if !slices.ContainsFunc(o.list, func(output reports.Output) bool { return output.File == "" }) {
		o.list = append(o.list, reports.Output{Format: "text"})
	}
	return cmp.Or(errs...)
}

func (o *Outputs) check(output reports.Output, line Line) error {
	for _, other := range o.list {
		switch pair := []reports.Output{other, output}; {
		case output.File == "" && other.File == "" && slices.ContainsFunc(pair, isDocumentOnStdout):
			return fmt.Errorf("the %s report cannot share standard output with another; write %[1]s:FILE", pair[slices.IndexFunc(pair, isDocumentOnStdout)].Format)
		case output.File != "" && other.File != "" && isReplaceable(output.File) && sameFile(output.File, other.File):
			return fmt.Errorf("two reports would be written to %s", output.File)
		}
	}
	if output.File == "" {
		return nil
	}
	return checkTarget(output, line)
}

// isDocumentOnStdout is true of a report that any other text there would spoil.
func isDocumentOnStdout(o reports.Output) bool {
	return o.File == "" && o.Format != "text" && o.Format != "github"
}

// Has says whether a format was asked for.
func (o *Outputs) Has(format string) bool {
	return slices.ContainsFunc(o.list, func(output reports.Output) bool { return output.Format == format })
}

// TakeStdout says that nothing but a report may go to standard output.
func (o *Outputs) TakeStdout() bool { return slices.ContainsFunc(o.list, isDocumentOnStdout) }

// NeedTimelines says whether a report shows the timelines and graphs of scenarios that passed.
func (o *Outputs) NeedTimelines() bool {
	return o.Trace || slices.ContainsFunc(o.list, reports.Output.NeedsTimelines)
}

// mark writes a report of an error into the files that are chosen.
func (o *Outputs) mark(ctx context.Context, cause error, chosen func(path string) bool) error {
	var errs []error
	for _, output := range o.list {
		if output.Format == "github" {
			output.Format = "text" // The job summary is only ever appended to.
		}
		if output.File != "" && chosen(output.File) && !isFileOf(o.Stderr, output.File) {
			errs = append(errs, o.writeFile(output, o.broken(ctx, cause)))
		}
	}
	return errors.Join(errs...)
}

// write writes every report, even after one has failed. The files come first, since a pipe may block or close.
func (o *Outputs) write(line Line, report Report) error {
	var errs []error
	for _, output := range o.list {
		if output.File == "" {
			continue
		}
		// The work may have written a file of its own there.
		err := checkTarget(output, line)
		if err == nil {
			err = o.writeFile(output, report)
		}
		errs = append(errs, err)
	}
	style := reports.StyleFor(o.Stdout)
	style.Trace, style.Bare = o.Trace, true
	for _, output := range o.list {
		if output.File == "" {
			errs = append(errs, report(o.Stdout, output.Format, style))
		}
	}
	return errors.Join(errs...)
}

func (o *Outputs) writeFile(output reports.Output, report Report) error {
	var text bytes.Buffer
	err := report(&text, output.Format, reports.Style{Trace: o.Trace})
	switch {
	case err != nil:
	case isFileOf(o.Stderr, output.File):
		_, err = text.WriteTo(o.Stderr)
	default:
		err = cmp.Or(os.MkdirAll(filepath.Dir(output.File), 0o777), atomicfile.Write(output.File, text.Bytes()))
	}
	if err != nil && isRegular(output.File) {
		err = fmt.Errorf("%w; the file is left as it was", err)
	}
	if err != nil {
		return fmt.Errorf("the %s report was not written: %w", output.Format, err)
	}
	return nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isReplaceable is false for a device or a pipe, which would get every text that is written to it.
func isReplaceable(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

// isFileOf says that the shell has sent a stream to the file or pipe at path. Replacing that file would cut the
// stream off.
func isFileOf(stream io.Writer, path string) bool {
	file, ok := stream.(interface{ Stat() (fs.FileInfo, error) })
	if !ok {
		return false
	}
	own, ownErr := file.Stat()
	named, err := os.Stat(path)
	return ownErr == nil && err == nil && named.Mode()&fs.ModeDevice == 0 && os.SameFile(own, named)
}
