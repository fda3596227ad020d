package reports

import (
	"errors"
	"flag"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/usertext"
)

var update = flag.Bool("update", false, "rewrite testdata/report.txt")

func TestTextReport(t *testing.T) {
	got := written(t, "text", sample(t), Style{})
	if *update {
		if err := os.WriteFile("testdata/report.txt", []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile("testdata/report.txt")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Error(diff)
	}
}

func TestTraceShowsTheStepsOfAPass(t *testing.T) {
	const want = "  ok   When I subscribe to \"ant\"\n         Subscription default/ant: created\n"
	if got := written(t, "text", sample(t), Style{Trace: true}); !strings.Contains(got, want) {
		t.Errorf("%q is not in:\n%s", want, got)
	}
}

func TestColorIsOnlyForTerminals(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/report")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if StyleFor(file).Color || StyleFor(io.Discard).Color {
		t.Error("a file gets colour")
	}
	if got := written(t, "text", sample(t), Style{Color: true}); !strings.Contains(got, "\x1b[31mFAIL ") {
		t.Errorf("no red in:\n%s", got)
	}
}

func TestTextCannotDriveATerminalOrALog(t *testing.T) {
	got := written(t, "text", awkwardResults(), Style{Trace: true})
	for _, line := range usertext.Lines(got) {
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\r\x1b\x00\u202e") ||
			strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
			t.Errorf("raw text in %q", line)
		}
	}
	if !strings.Contains(got, `\r\x1b[2J\x00\u202e`) {
		t.Errorf("control characters are not spelled out in:\n%s", got)
	}
}

func TestWideLinesAreInterleaved(t *testing.T) {
	long := strings.Repeat("x", 70)
	failure := &Failure{Expected: []string{"same", long + "a"}, Found: []string{"same", long + "b"}}
	want := "    - expected, + found\n      same\n    - " + long + "a\n    + " + long + "b"
	if got := failureText(&Results{}, &Scenario{Failure: failure}); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s\nwant at its end:\n%s", got, want)
	}
}

func TestComparisonLosesNoLineAndMarksEveryDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", ""}), 0, 6)
		expected, found := lines.Draw(t, "expected"), lines.Draw(t, "found")
		var left, right []string
		differs := false
		for _, row := range compareLines(expected, found) {
			if row.Expected != nil {
				left = append(left, *row.Expected)
			}
			if row.Found != nil {
				right = append(right, *row.Found)
			}
			differs = differs || row.Differs
		}
		if !slices.Equal(left, expected) || !slices.Equal(right, found) || differs == slices.Equal(expected, found) {
			t.Fatalf("got %q beside %q, marked as different: %v", left, right, differs)
		}
	})
}

func TestParseOutput(t *testing.T) {
	for spec, want := range map[string]Output{"text": {"text", ""}, `junit:C:\out\a.xml`: {"junit", `C:\out\a.xml`}} {
		if got, err := ParseOutput(spec); got != want || err != nil {
			t.Errorf("%s: got %v, %v", spec, got, err)
		}
	}
	for spec, want := range map[string]string{"juint:a.xml": `did you mean "junit"?`, "html:": "names no file", "": "known: text, junit"} {
		_, err := ParseOutput(spec)
		wantError(t, err, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestEveryFormatReportsAFailedWrite(t *testing.T) {
	for _, format := range render.ResultFormats() {
		wantError(t, Write(fullDisk{}, format, sample(t), Style{}), "disk full")
		wantError(t, Write(fullDisk{}, format, &Results{}, Style{}), "disk full")
	}
}

func TestProgress(t *testing.T) {
	const bar = eraseLine + "[======                  ] 25/100 scenarios, 2 failed (0s)"
	for name, test := range map[string]struct {
		terminal bool
		lasts    time.Duration
		want     string
	}{
		"a short run is silent":   {true, 450 * time.Millisecond, ""},
		"a bar is drawn in place": {true, 650 * time.Millisecond, bar + bar + eraseLine},
		"a log gets plain lines":  {false, 25 * time.Second, "25/100 scenarios, 2 failed (10s)\n25/100 scenarios, 2 failed (20s)\n"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var got strings.Builder
				progress := newProgress(&got, "scenarios", test.terminal)
				progress.Update(25, 100, 2)
				time.Sleep(test.lasts)
				progress.Finish()
				time.Sleep(time.Minute)
				progress.Finish()
				if got.String() != test.want {
					t.Errorf("got %q, want %q", &got, test.want)
				}
			})
		})
	}
}

func TestMarkdownKeepsAwkwardText(t *testing.T) {
	results := awkwardResults()
	results.Scenarios[0].Failure.Message += "\n```\n# out"
	got := written(t, "markdown", results, Style{})
	blocks := regexp.MustCompile("(?s)\n``````text\n.*?\n``````\n|\n```text\n.*?\n```\n")
	outside := regexp.MustCompile(`\\.|(?m)^#+ |^\*\*|\*\*$`).ReplaceAllString(blocks.ReplaceAllString(got, "\n"), "")
	if strings.ContainsAny(outside, "<>`*#[\r\x1b") || !strings.Contains(got, "``````text\n"+failureText(results, &results.Scenarios[0])) {
		t.Errorf("got:\n%s", got)
	}
}
