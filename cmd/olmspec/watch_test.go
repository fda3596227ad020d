package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

// watching starts "olmspec run --watch". next returns the output of its next run, and stop its exit code.
func watching(t *testing.T, args ...string) (next func() invocation, stop func() int) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	reader, writer := io.Pipe()
	ended := make(chan int, 1)
	go func() {
		ended <- execute(ctx, append([]string{"run", "--watch"}, args...), nil, writer, writer)
		writer.Close()
	}()
	t.Cleanup(func() { cancel(); reader.Close() })
	lines := bufio.NewScanner(reader)
	next = func() (run invocation) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			run.output += lines.Text() + "\n"
		}
		return run
	}
	return next, func() int { cancel(); next(); return <-ended }
}

// saveByRename writes a file as many editors do.
func saveByRename(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile("saving", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename("saving", path); err != nil {
		t.Fatal(err)
	}
}

func TestWatchRunsAgainWithWhatHasChanged(t *testing.T) {
	const feature = `Feature: F
  Scenario: S
    Given a catalog "main" from "../catalog"
    And I apply "../settings.yaml"
    When I follow "ant" on channel "stable"
    Then "ant" is installed at "1.2.0"
`
	inFolderWith(t, "catalog/ant.yaml", longChannel(1), "catalog/.indexignore", "*.html", "features/a.feature", "Featur: F")
	next, stop := watching(t, "-o", "html:catalog/report.html")
	next().expect(t, 0, "olmspec: features/a.feature:1")
	for _, edit := range []struct{ path, text, want string }{
		{"features/a.feature", feature, "settings.yaml: no such file"},
		{"settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}", "+ ant 1.1.0"},
		{"catalog/ant.yaml", longChannel(2), "1 scenario: 1 passed"},
		{"features/b.feature", strings.Replace(feature, "1.2.0", "1.1.0", 1), "2 scenarios: 1 passed, 1 failed"},
	} {
		saveByRename(t, "features/.a.feature.swp", edit.text)
		saveByRename(t, edit.path, edit.text)
		next().expect(t, 0, edit.path+" has changed", edit.want)
	}
	if code := stop(); code != exitFailed || !strings.Contains(contentOf(t, "catalog/report.html"), "1 passed, 1 failed") {
		t.Errorf("exit %d, or the report is not the last run's", code)
	}
}

func TestWatchEndsAtOnceOnAnUnusableReport(t *testing.T) {
	inFolderWith(t)
	olmspec(t, "run", "--watch", "-o", "htlm").expect(t, 2, "htlm")
}
