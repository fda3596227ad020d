package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/report"
)

// withEveryFormat asks a command for each of its formats, as out/FORMAT.
func withEveryFormat(line string) (args, formats []string) {
	args, formats = strings.Fields(line), report.Formats()
	switch args[0] {
	case "run", "report":
		formats = command.Scenarios.Formats
	case "resolve":
		formats = command.Resolutions.Formats
	}
	for _, format := range formats {
		args = append(args, "--format", format+":out/"+format)
	}
	return args, formats
}

func TestACommandThatBreaksLeavesNoEarlierReport(t *testing.T) {
	for _, line := range commandsAboutShop {
		for name, breaks := range map[string]func(args []string) []string{
			"an unknown flag":   func(args []string) []string { return slices.Insert(args, 1, "--fast") },
			"an unknown format": func(args []string) []string { return slices.Insert(args, 1, "-o", "yaml") },
			"a syntax error": func(args []string) []string {
				writeFile(t, "shop.json", "{")
				writeFile(t, "features/a.feature", "Scenario: no feature")
				return args
			},
		} {
			t.Run(line+", "+name, func(t *testing.T) {
				inShop(t)
				args, formats := withEveryFormat(line)
				olmspec(t, args...)
				if args = breaks(args); args[0] == "lint" { // To lint, a syntax error is a finding.
					args = append(args, "--dialect", "none")
				}
				olmspec(t, args...).expect(t, exitUnusable)
				for _, format := range formats {
					if text := contentOf(t, "out/"+format); !strings.Contains(strings.ToLower(text), "error") || strings.Contains(text, "sha256:") {
						t.Errorf("the %s report is:\n%s", format, text)
					}
				}
				invocation{output: contentOf(t, "out/junit")}.expect(t, 0, `errors="1"`, "<error message=")
			})
		}
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestABrokenShardCannotBeMerged(t *testing.T) {
	shardedSuite(t, false)
	olmspec(t, "run", ".", "--shard", "1/2", "-o", "json:1.json").expect(t, 0)
	second := runShard(t, "2/2", ".")
	writeFile(t, "a.feature", "Feature: f\nScenario: s\nthen nothing is installed")
	olmspec(t, "run", ".", "--shard", "1/2", "-o", "json:1.json").expect(t, exitUnusable)
	olmspec(t, "report", "1.json").expect(t, exitUnusable, "a.feature:3")
	olmspec(t, "report", "1.json", second).expect(t, exitUnusable, "1.json is of a run that ended with an error")
}

func TestShardsOfDifferentCatalogsCannotBeMerged(t *testing.T) {
	inShop(t)
	writeFile(t, "features/b.feature", shopFeature)
	first := runShard(t, "1/2")
	olmspec(t, "report", first, runShard(t, "2/2")).expect(t, 0)
	writeFile(t, "shop.json", strings.ReplaceAll(contentOf(t, "shop.json"), "later", "latest"))
	olmspec(t, "report", first, runShard(t, "2/2")).expect(t, exitUnusable, "from another run", "the catalog from shop.json is sha256:")
}

// readerFunc lets a test act while a command waits for its catalog.
type readerFunc func() error

func (f readerFunc) Read([]byte) (int, error) { return 0, f() }

func TestAReportIsAnErrorFromTheStartAndAfterASignal(t *testing.T) {
	inFolderWith(t, "junit.xml", "<testsuites/>")
	ctx, interrupt := context.WithCancelCause(t.Context())
	var whileRunning string
	// The input may be read again after the command has ended.
	stdin := readerFunc(sync.OnceValue(func() error {
		whileRunning = contentOf(t, "junit.xml")
		interrupt(errors.New("terminated signal received"))
		return ctx.Err()
	}))
	code := execute(ctx, strings.Fields("audit - -o junit:junit.xml"), stdin, io.Discard, io.Discard)
	invocation{code, whileRunning}.expect(t, exitUnusable, "<error", "still running, or it was killed")
	invocation{output: contentOf(t, "junit.xml")}.expect(t, 0, `<error message="terminated signal received"`)

	inShop(t)
	code = execute(ctx, strings.Fields("run -o junit:junit.xml -o cucumber:c.json"), nil, io.Discard, io.Discard)
	invocation{code, contentOf(t, "junit.xml") + contentOf(t, "c.json")}.expect(t, exitUnusable, `errors="1"`, `"status": "failed"`)
}

func TestAReportOverwritesNoInputAndNoOtherOutput(t *testing.T) {
	inShop(t)
	olmspec(t, "run", "-o", "json:results.json").expect(t, 0)
	olmspec(t, "audit", "shop.json", "--write-baseline", "baseline.json").expect(t, 0)
	if err := errors.Join(os.Symlink("shop.json", "link"), os.Symlink("new.xml", "dangling"), os.Link("results.json", "hard")); err != nil {
		t.Skip(err)
	}
	kept := map[string]string{}
	for _, path := range []string{"shop.json", "cluster.yaml", "features/a.feature", "results.json", "baseline.json"} {
		kept[path] = contentOf(t, path)
	}
	for line, want := range map[string]string{
		"audit shop.json -o json:shop.json":                                      "which this command reads or writes",
		"audit shop=shop.json -o json:./features/../link":                        "which this command reads or writes",
		"audit shop.json --fast -o json:shop.json":                               "unknown flag",
		"audit shop.json --write-baseline b.json -o json:./b.json":               "which this command reads or writes",
		"audit shop.json -o json:baseline.json":                                  "a baseline",
		"audit shop.json -o junit:new.xml -o html:dangling":                      "two reports would be written",
		"report results.json -o html:hard":                                       "which this command reads or writes",
		"run -o json:shop.json":                                                  "holds a catalog",
		"run -o text:cluster.yaml":                                               "a manifest",
		"lint -o text:features/a.feature":                                        "a feature file",
		"run -o html:features":                                                   "a folder",
		"resolve --catalog=shop.json --install wiki -ofeature:link":              "which this command reads or writes",
		"import cluster.yaml --catalog shop.json --out o -o json:o/docs.feature": "a feature file",
	} {
		olmspec(t, strings.Fields(line)...).expect(t, exitUnusable, want)
		for path, text := range kept {
			if contentOf(t, path) != text {
				t.Fatalf("%s changed %s", line, path)
			}
		}
	}
	invocation{output: contentOf(t, "o/docs.feature")}.expect(t, 0, "Feature: A dump")
}

func TestEveryReportCanReplaceItsLast(t *testing.T) {
	for _, line := range commandsAboutShop {
		inShop(t)
		args, _ := withEveryFormat(line)
		first := olmspec(t, args...)
		os.RemoveAll("case")
		olmspec(t, args...).expect(t, first.code)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestAFailedWriteToStandardOutputIsAnErrorAndCostsNoFile(t *testing.T) {
	for _, line := range append(slices.Clone(commandsAboutShop), "steps", "version", "doctor sim", "init", "catalog render shop.json") {
		inShop(t)
		args := strings.Fields(line)
		if slices.Contains(commandsAboutShop, line) {
			args = append(args, "-o", "text", "-o", "junit:junit.xml")
		}
		var stderr strings.Builder
		code := execute(t.Context(), args, nil, failingWriter{syscall.ENOSPC}, &stderr)
		invocation{code, stderr.String()}.expect(t, exitUnusable, "standard output is incomplete")
		if slices.Contains(commandsAboutShop, line) {
			invocation{output: contentOf(t, "junit.xml")}.expect(t, 0, `tests="1"`, `errors="0"`)
		}
	}
	var stderr strings.Builder
	if code := execute(t.Context(), []string{"steps"}, nil, failingWriter{syscall.EPIPE}, &stderr); code != exitUnusable || stderr.Len() > 0 {
		t.Errorf("a closed pipe gives exit %d and %q", code, &stderr)
	}
}

func TestWarningsShowInEveryFormat(t *testing.T) {
	const warning = "was not checked for wiki"
	inShop(t)
	writeFile(t, "shop.json", contentOf(t, "shop.json")+`
{"schema": "olm.package", "name": "ant", "defaultChannel": "later"}
{"schema": "olm.channel", "package": "ant", "name": "later", "entries": [{"name": "ant.v1.0.0"}]}
{"schema": "olm.channel", "package": "ant", "name": "old", "entries": [{"name": "ant.v1.0.0"}]}
{"schema": "olm.bundle", "package": "ant", "name": "ant.v1.0.0", "image": "example.com/ant:1",
 "properties": [{"type": "olm.package", "value": {"packageName": "ant", "version": "1.0.0"}}]}`)
	writeFile(t, "results.json", `{"kind": "olmspec-results", "version": 1, "scenarios": [
 {"file": "a.feature", "name": "s", "status": "passed", "warnings": [{"file": "a.feature", "line": 3, "message": "`+warning+`"}]}]}`)
	for _, line := range []string{"audit shop.json --switch old:later", "report results.json"} {
		args, formats := withEveryFormat(line)
		olmspec(t, args...).expect(t, 0, "warning: ", warning, "; 1 warning")
		for _, format := range formats {
			invocation{output: contentOf(t, "out/"+format)}.expect(t, 0, warning)
		}
	}
	olmspec(t, strings.Fields("audit shop.json --switch old:later --strict -o junit")...).expect(t, exitFailed, `failures="1"`, warning)
}

func TestARemedysRiskShowsInEveryFormat(t *testing.T) {
	inShop(t)
	for _, line := range []string{"resolve --catalog shop.json --install wiki:early", "import cluster.yaml --catalog shop.json --out o"} {
		args, _ := withEveryFormat(line)
		olmspec(t, args...)
		for _, format := range report.Formats() {
			invocation{output: contentOf(t, "out/"+format)}.expect(t, 0, "reconfigures")
		}
	}
}

func TestARunOfOnlySkipsIsAnErrorInItsReportToo(t *testing.T) {
	inFolderWith(t, "r.json", `{"kind": "olmspec-results", "version": 1, "scenarios": [{"name": "s", "status": "skipped"}]}`)
	olmspec(t, "report", "r.json", "-o", "junit").expect(t, exitUnusable, `<error message="no scenario ran`)
}

func TestStrictFailsWhatWarns(t *testing.T) {
	inShop(t)
	writeFile(t, "features/empty.feature", "")
	for _, name := range []string{"run", "lint"} {
		olmspec(t, name).expect(t, 0, "features/empty.feature: warning: ", "; 1 warning")
		olmspec(t, name, "--strict").expect(t, exitFailed, "features/empty.feature")
	}
}
