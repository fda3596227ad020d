package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/runner"
)

const (
	// typingPause is how long a text has to stay as it is before it is checked.
	typingPause = 150 * time.Millisecond
	// mostBrokenLines is how many lines that stop the parser are set aside, to see what is behind them.
	mostBrokenLines = 8
)

// checks makes sure that the last word on a document is about its last version.
type checks struct {
	mu      sync.Mutex
	cancels map[string]context.CancelFunc
}

// restart ends the check of a document, and returns the context of its next.
func (c *checks) restart(ctx context.Context, uri string) context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[uri]; cancel != nil {
		cancel()
	}
	if c.cancels == nil {
		c.cancels = map[string]context.CancelFunc{}
	}
	ctx, c.cancels[uri] = context.WithCancel(ctx)
	return ctx
}

func (c *checks) publish(ctx context.Context, conn *jsonrpc2.Conn, found published) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() == nil {
		_ = conn.Notify(ctx, "textDocument/publishDiagnostics", found) // It fails only when the editor has left.
	}
}

// check publishes a document's faults after a pause, unless it has changed by then.
func (s *server) check(ctx context.Context, conn *jsonrpc2.Conn, d *document, pause time.Duration) {
	ctx = s.checks.restart(ctx, d.uri)
	time.AfterFunc(pause, func() {
		if ctx.Err() == nil {
			s.checks.publish(ctx, conn, published{URI: d.uri, Version: d.version, Diagnostics: s.diagnose(ctx, d)})
		}
	})
}

func (s *server) diagnose(ctx context.Context, d *document) []diagnostic {
	found := []diagnostic{}
	lines := slices.Clone(d.lines)
	for range mostBrokenLines {
		checked, err := s.lint(ctx, d.path, strings.Join(lines, "\n"))
		if err != nil && !errors.Is(err, runner.ErrNoScenario) {
			checked.Faults = []*usertext.Error{{File: d.path, Err: err}}
		}
		if s.options.Strict {
			checked.Faults, checked.Warnings = append(checked.Faults, checked.Warnings...), nil
		}
		for _, fault := range checked.Faults {
			if next := d.diagnostic(fault, severityError); !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
		for _, warning := range checked.Warnings {
			found = append(found, d.diagnostic(warning, severityWarning))
		}
		if checked.Scenarios > 0 || len(checked.Faults) == 0 || !setAside(lines, checked.Faults[0].Line-1) {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b diagnostic) int { return a.Range.Start.Line - b.Range.Start.Line })
	return found
}

// setAside blanks a broken line. It leaves what may be a heading, without which two scenarios would be read as one.
func setAside(lines []string, number int) bool {
	if number < 0 || number >= len(lines) {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimSpace(lines[number]), " ")
	if first == "" || strings.HasSuffix(first, ":") || strings.HasPrefix(strings.ToLower(first), "sc") {
		return false
	}
	lines[number] = ""
	return true
}

// lint checks a text as if it were the file at a path.
func (s *server) lint(ctx context.Context, path, text string) (runner.Checked, error) {
	options := s.options
	options.Paths, options.Overlay = []string{path}, usertext.Overlay{path: []byte(text)}
	var done func()
	options.Library, done = s.catalogs.use()
	defer done()
	return runner.Check(ctx, options)
}

func (d *document) diagnostic(fault *usertext.Error, severity int) diagnostic {
	line, message := min(max(fault.Line-1, 0), len(d.lines)-1), fault.Err.Error()
	if fault.File != d.path {
		line, message = 0, fault.Error()
	}
	return diagnostic{Range: d.spanOfLine(line), Severity: severity, Source: "olmspec", Message: message}
}
