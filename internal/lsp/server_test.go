package lsp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/olmspec/olmspec/runner"
)

// background ends on line 11, counted from 0.
const background = `Feature: f
Background:
Given a catalog "main" with bundles:
  | package | version | channel | replaces |
  | app     | 1.9.0   | stable  |          |
  | app     | 1.10.0  | stable  | 1.9.0    |
  | app     | 2.0.0   | fast    |          |
  | db      | 3.0.0   | lts     |          |
Scenario: another
Given catalog "main" gains bundles:
  | package | version |
  | wiki    | 1.0.0   |
Then nothing has failed
`

func TestTheLifeCycle(t *testing.T) {
	e := connect(t, runner.Options{})
	expectCode := func(method string, with params, want int64) {
		t.Helper()
		if refusal, ok := errors.AsType[*jsonrpc2.Error](e.conn.Call(t.Context(), method, with, nil)); !ok || refusal.Code != want {
			t.Errorf("%s: %v, want code %d", method, refusal, want)
		}
	}
	expectCode("textDocument/hover", params{}, codeNotInitialized)
	e.call("initialize", params{"rootUri": nil}, nil)
	e.notify("$/setTrace", params{})
	expectCode("textDocument/rename", params{}, jsonrpc2.CodeMethodNotFound)
	expectCode("textDocument/hover", params{"position": "here"}, jsonrpc2.CodeInvalidParams)
	e.call("shutdown", nil, nil)
	expectCode("textDocument/hover", params{}, jsonrpc2.CodeInvalidRequest)
	e.notify("exit", nil)
	if err := <-e.ended; err != nil {
		t.Error(err)
	}

	e = start(t)
	if e.notify("exit", nil); !errors.Is(<-e.ended, ErrNoShutdown) {
		t.Error("an exit with no shutdown is no error")
	}
}

func TestFaultsFollowTheUnsavedText(t *testing.T) {
	e := start(t)
	const scenario = "Feature: f\nScenario: s\nGiven a catalog \"c\" with bundles:\n| package | version |\n| app | 1.0.0 |\n"
	for _, test := range []struct {
		text string
		// want has "line severity words" for each.
		want []string
	}{
		{"", nil},
		{"Feat", []string{"0 1 Feature:"}},
		{scenario + "When I subscibe to \"app\"\nThen \"app\" is installed at \"1\"", []string{`5 1 the nearest is: I subscribe to "app"`, "6 1 bad version"}},
		{scenario + "| db | 1.\nWhe\nThen \"app\" is instaled", []string{"5 1 no closing |", "6 1 Whe", "7 1 undefined step"}},
		{scenario + "When I apply:\n\"\"\"\nkind: ", []string{"7 1 ends too soon"}},
		{scenario + "Then \"app\" is not installed", []string{"5 2 nothing is requested"}},
		{strings.ReplaceAll("\ufeff"+scenario+"When I follow \"app\"\nThen \"app\" should be installed\n", "\n", "\r\n"), nil},
	} {
		e.write(test.text)
		found := e.faults()
		if !slices.EqualFunc(found, test.want, func(d diagnostic, want string) bool {
			words, placed := strings.CutPrefix(want, fmt.Sprintf("%d %d ", d.Range.Start.Line, d.Severity))
			return placed && strings.Contains(d.Message, words)
		}) {
			t.Errorf("%s\nhas %+v\nwant %q", test.text, found, test.want)
		}
	}
	e.write("Feat")
	e.faults()
	e.notify("textDocument/didClose", params{"textDocument": params{"uri": e.uri}})
	if found := <-e.published; len(found.Diagnostics) > 0 {
		t.Errorf("a closed file has %v", found)
	}
}

func TestValuesComeFromTheScenariosCatalogs(t *testing.T) {
	e := start(t)
	for _, test := range []struct{ typed, want, first string }{
		{`When I subscribe to "‸`, "app db", `When I subscribe to "app"`},
		{`Then "a‸p" is installed`, "app db", `Then "app" is installed`},
		{`Then "‸`, "app db", `Then "app"`},
		{`When I follow "app" on channel "‸"`, "fast stable", `When I follow "app" on channel "fast"`},
		{`When the user installs "db" from the "‸" channel`, "lts", `When the user installs "db" from the "lts" channel`},
		{`When I follow "app" on channel "stable" starting at "‸`, "1.10.0 1.9.0", `When I follow "app" on channel "stable" starting at "1.10.0"`},
		{`When I follow "app" on channel "😀" starting at "1‸"`, "2.0.0 1.10.0 1.9.0", `When I follow "app" on channel "😀" starting at "2.0.0"`},
		{`Then "app" went through "1.9.0, ‸"`, "2.0.0 1.10.0 1.9.0", `Then "app" went through "1.9.0, 2.0.0"`},
		{`When catalog "‸`, "main", `When catalog "main"`},
		{`Then subscription "‸`, "app db", `Then subscription "app"`},
		{"Then the installed bundles are:\n| package | version |\n| db | ‸", "3.0.0", "| db | 3.0.0"},
		{"When I publish \"new\" at \"1.0.0\"\nAnd I install \"‸", "app db new", `And I install "app"`},
		{"When I apply:\n\"\"\"\nWhen I subscribe to \"‸", "", ""},
		{`Then resolution fails with "‸"`, "", ""},
	} {
		e.write(background + "Scenario: s\n" + test.typed + "\nhalf a li")
		labels, items := e.completions()
		if strings.Join(labels, " ") != test.want || len(items) > 0 && e.edited(items[0].TextEdit) != test.first {
			t.Errorf("%s\ngets %+v\nwant %s", test.typed, items, test.want)
		}
	}
}

func TestStepsAreCompleted(t *testing.T) {
	e := start(t)
	for _, test := range []struct{ typed, has, lacks string }{
		{"Scenario: s\nWhen ‸", `I subscribe to "P"`, `I install extension "P"`},
		{"@olm:v1\nScenario: s\nWhen I ‸", `I install extension "P"`, `I subscribe to "P"`},
		{"Scenario: s\nThen \"app\" is ins‸", `"app" is installed`, `"app" is not installed`},
		{"Scenario: s\nWhen I subscribe to \"app\" ‸", `I subscribe to "app" starting at "V"`, `I subscribe to "P"`},
		{"Scenario: s\nThen ConfigMap \"a\" ‸", `ConfigMap "a" exists`, `ConfigMap "a" is installed`},
		{"Scenario: s\nWhen priority‸", `catalog "C" has priority N`, `I subscribe to "P"`},
		{"# language: de\nSzenario: s\nWenn I unins‸", `I uninstall "P"`, `I subscribe to "P"`},
	} {
		e.write(test.typed)
		if labels, _ := e.completions(); !slices.Contains(labels, test.has) || slices.Contains(labels, test.lacks) {
			t.Errorf("%s\ngets %q", test.typed, labels)
		}
	}
}

func TestASnippetKeepsTheAuthorsTextAsText(t *testing.T) {
	e := connect(t, runner.Options{})
	e.call("initialize", params{"capabilities": params{"textDocument": params{"completion": params{"completionItem": params{"snippetSupport": true}}}}}, nil)
	e.write("Scenario: s\nWhen I set the approval of subscription \"${APP}\" t‸")
	const want = `I set the approval of subscription "\${APP\}" to "${1|Manual,Automatic|}"`
	if _, items := e.completions(); len(items) != 1 || items[0].TextEdit.NewText != want || items[0].InsertTextFormat != formatSnippet {
		t.Errorf("got %+v", items)
	}
}

func TestHoverGivesHelpAndTheReading(t *testing.T) {
	e := start(t)
	e.write("Scenario: s\n  When the user sub‸scribes to \"😀\"")
	var got hover
	e.ask("hover", &got)
	if text := got.Contents.Value; !strings.Contains(text, "Creates a Subscription") || !strings.Contains(text, `I subscribe to "😀"`) || got.Range.End.Character != 34 {
		t.Errorf("got %+v", got)
	}
}

func TestHintsAreQuickFixes(t *testing.T) {
	e := start(t)
	for typed, want := range map[string]string{
		"Scenario: s\r\n\tWhen ‸I subscibe to \"😀\"  \r\n":                         "\tWhen I subscribe to \"😀\"  ",
		"@olm:v1\nScenario: s\nWhen I switch subscription \"a\" to channel \"b\"‸": `When I switch "a" to channel "b"`,
		"Scenario Outline: s\nThen \"app\" is instaled at \"<v>\"‸":                `Then "app" is installed at "<v>"`,
		"Scenario: s\nWhen I subscribe to \"app\"‸":                                "",
	} {
		e.write(typed)
		var actions []codeAction
		e.ask("codeAction", &actions)
		if (len(actions) == 0) != (want == "") || want != "" && e.edited(actions[0].Edit.Changes[e.uri][0]) != want {
			t.Errorf("%s\ngets %+v", typed, actions)
		}
	}
}

func TestACatalogOnDiskIsReadAgainOnSaving(t *testing.T) {
	e := start(t)
	e.write("Feature: f\nScenario: s\nGiven a catalog \"c\" from \"c.yaml\"\nThen \"‸")
	wiki, err := os.ReadFile("../../steps/testdata/wiki-catalog.yaml")
	for _, name := range []string{"wiki", "blog"} {
		if err = errors.Join(err, os.WriteFile(filepath.Join(e.dir, "c.yaml"), []byte(strings.ReplaceAll(string(wiki), "wiki", name)), 0o600)); err != nil {
			t.Fatal(err)
		}
		e.notify("textDocument/didSave", params{"textDocument": params{"uri": e.uri}})
		if labels, _ := e.completions(); !slices.Equal(labels, []string{name}) {
			t.Errorf("got %q, want %s", labels, name)
		}
	}
}

func TestNoImageIsPulled(t *testing.T) {
	registry := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { t.Errorf("asked for %s", request.URL) }))
	defer registry.Close()
	e := start(t)
	e.write(strings.ReplaceAll(background+`Scenario: s
Given a catalog "a" from image "HOST/a:v1"
And a catalog "b" from "docker://HOST/b:v1"
And catalog "main" gains "docker://HOST/c:v1"
And a catalog "d" from "-"
When I follow "app" from catalog "‸a" starting at every version
Then nothing has failed`, "HOST", registry.Listener.Addr().String()))
	if labels, _ := e.completions(); len(labels) != 4 {
		t.Errorf("got %q", labels)
	}
	if found := slices.DeleteFunc(e.faults(), func(d diagnostic) bool { return d.Severity != severityError }); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestEveryStageOfTypingAFileIsServed(t *testing.T) {
	e := start(t)
	const text = "@olm:v0\nFeature: é\nScenario Outline: s\nGiven a catalog \"m\" with bundles:\n| package | version |\n| a | 1.0.0 |\n" +
		"When I follow \"<p>\" starting at \"1.0.0\"\nAnd I apply:\n\"\"\"\nx\n\"\"\"\nThen CSV \"a.v1.0.0\" exists\nExamples:\n| p |\n"
	for end := range text {
		e.write(text[:end] + "‸")
		for _, method := range []string{"completion", "hover", "codeAction"} {
			e.ask(method, nil)
		}
	}
	for _, e.cursor = range []position{{-1, -1}, {3, -1}, {3, 1000}, {1000, 0}} {
		e.completions()
		e.ask("codeAction", nil)
	}
}
