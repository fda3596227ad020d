package reports

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "results.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// The sample is never edited: every release must open it, and lose nothing of it.
func TestVersion1OpensWhole(t *testing.T) {
	original, err := os.ReadFile("testdata/results-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	// Windows PowerShell saves redirected output so.
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(string(original))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(original), utf16} {
		results, err := readResults(saved(t, text))
		if err != nil {
			t.Fatal(err)
		}
		var want, got any
		if json.Unmarshal(original, &want) != nil || json.Unmarshal([]byte(written(t, "json", results, Style{})), &got) != nil {
			t.Fatal("not JSON")
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnusableResultsAreRefused(t *testing.T) {
	const header = `{"kind":"olmspec-results","version":1`
	for text, want := range map[string]string{
		``:                            "results.json:1: not a whole results file",
		header + ",\n\"scenarios\":[": "results.json:2: not a whole results file",
		`[{"uri":"a.feature"}]`:       "not a results file; write one with --format json:FILE",
		`{"findings":[]}`:             "not a results file",
		header + `}`:                  `"scenarios" is missing`,
		header + `,"scenarios":3}`:    `"scenarios" cannot be a JSON number`,

		`{"kind":"olmspec-results","version":2,"scenarios":3}`:                       "version 2 of the format, and this olmspec reads up to version 1",
		header + `,"scenarios":[{"name":"a","status":"broken"}]}`:                    `"a" has the unknown status "broken"`,
		header + `,"scenarios":[{"status":"passed","failure":{"line":1}}]}`:          `has a failure, and the status "passed"`,
		header + `,"scenarios":[{"status":"passed","steps":[{"status":"failed"}]}]}`: `has a failure, and the status`,
		header + `,"scenarios":[],"shard":{"index":3,"count":2}}`:                    "there is no shard 3/2",
	} {
		_, err := Merge(saved(t, text))
		wantError(t, err, want)
	}
}

func shardFile(t *testing.T, index, count int, run string, lines ...int) string {
	t.Helper()
	results := &Results{Shard: &Shard{index, count, 3, run}, Duration: time.Duration(index) * time.Second}
	for _, line := range lines {
		results.Scenarios = append(results.Scenarios, Scenario{File: "a.feature", Line: line, Status: Passed})
	}
	return saved(t, written(t, "json", results, Style{}))
}

func TestMergeRestoresTheOrderOfTheFiles(t *testing.T) {
	whole, err := Merge(shardFile(t, 3, 3, "a"), shardFile(t, 2, 3, "a", 20), shardFile(t, 1, 3, "a", 10, 30))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, s := range whole.Scenarios {
		fmt.Fprint(&got, s.Line, " ")
	}
	if got.WriteString(whole.summary()); got.String() != "10 20 30 3 scenarios: 3 passed, 0 failed, 0 skipped (3s)" {
		t.Errorf("got %q", &got)
	}
}

func TestMergeRefusesWhatIsNotOneWholeRun(t *testing.T) {
	first, second := shardFile(t, 1, 2, "a", 10, 30), shardFile(t, 2, 2, "a", 20)
	for want, paths := range map[string][]string{
		"shard 2/2 is missing":                    {first},
		"shards 1/3, 3/3 are missing":             {shardFile(t, 2, 3, "a")},
		"11/50 and 39 more are missing":           {shardFile(t, 1, 50, "a")},
		"shard 1/2 is repeated":                   {first, second, first},
		"scenarios, flags or OLMSPEC_RUN_ID":      {first, shardFile(t, 2, 2, "b", 20)},
		"they are shards 2/3 and 1/2":             {first, shardFile(t, 2, 3, "a", 20)},
		"holds a whole run":                       {first, second, saved(t, written(t, "json", &Results{}, Style{}))},
		"hold 2 results, and their run had 3":     {first, shardFile(t, 2, 2, "a")},
		"no results file":                         {},
		filepath.Join("no-such-folder", "a.json"): {filepath.Join("no-such-folder", "a.json")},
	} {
		_, err := Merge(paths...)
		wantError(t, err, want)
	}
}

func TestParseShard(t *testing.T) {
	if got, err := ParseShard("2/4"); err != nil || got != (Shard{Index: 2, Count: 4}) {
		t.Errorf("got %v, %v", got, err)
	}
	for spec, want := range map[string]string{
		"0/4": "shards count from 1 to 4", "5/4": "no shard 5/4", "1/0": "number of shards", "2": "written I/N", "1/2/3": "written I/N",
	} {
		_, err := ParseShard(spec)
		wantError(t, err, want)
	}
}

func FuzzResults(f *testing.F) {
	sample, err := os.ReadFile("testdata/results-v1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte(`{"kind":"olmspec-results","version":1,"scenarios":[{"status":"failed"},{"status":"failed","failure":{},"steps":[{}],"graphs":[{}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		results, err := parseResults(text)
		if err != nil {
			return
		}
		for _, format := range []string{"text", "junit", "cucumber", "github", "html"} {
			written(t, format, results, Style{})
		}
		again, err := parseResults([]byte(written(t, "json", results, Style{})))
		if err != nil || again.Count(Failed) != results.Count(Failed) {
			t.Errorf("saving the results changes them: %v", err)
		}
	})
}
