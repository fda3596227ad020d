// Command olmspec runs Gherkin scenarios about Operator Lifecycle Manager on a simulator or on real OLM.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/reports"
)

// The exit codes besides 0.
const (
	exitFailed   = 1
	exitUnusable = 2
)

func main() {
	collectLessOften()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A later Ctrl-C ends the program without waiting for clean-up. One at once does not: timeout(1) signals twice.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	// With this, a write to a closed pipe is an error, and does not end the program before its reports are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "olmspec",
		Short:         "Test what Operator Lifecycle Manager installs, in a simulator or on a real cluster",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		checkCommand(),
		runCommand(),
		auditCommand(),
		resolveCommand(),
		mirrorCommand(),
		doctorCommand(),
		importCommand(),
		initCommand(),
		stepsCommand(),
		lintCommand(),
		lspCommand(),
		versionCommand(),
		reportCommand(),
		catalogCommand(),
	)
	root.SetArgs(args)
	root.SetIn(stdin)
	out := &command.Stdout{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	switch err := out.After(root.ExecuteContext(command.WithLine(ctx, args))); {
	case err == nil:
		return 0
	case errors.Is(err, command.ErrFailed):
		return exitFailed
	case err == syscall.EPIPE: //nolint:errorlint // Alone, it only means that the reader had seen enough.
		return exitUnusable
	default:
		reports.WriteMessage(stderr, "olmspec: "+err.Error())
		return exitUnusable
	}
}
