package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestTheManualOfCheck(t *testing.T) { followManual(t, "check.md", "../../fixtures/audit") }

func TestCheckListsWhatItWouldRead(t *testing.T) {
	inFolderWith(t, "v4.21/app/catalog.yaml", firstRelease, "testdata/catalog.yaml", firstRelease)
	olmspec(t, "check", "--list").expect(t, 0, "v4.21/app  file-based catalog  OpenShift 4.21", "Passed over:\n  testdata", "1 package found")
	olmspec(t, "check", "--list", "--format", "json").expect(t, 0, `"openshift:4.21"`)
	olmspec(t, "check", "--list", "--format", "sarif").expect(t, 2, "--list has the formats text and json")
}

func TestACheckThatBreaksIsNoPassInAnyReport(t *testing.T) {
	inFolderWith(t, "catalog.yaml", firstRelease, "olmspec.yaml", "olm: v0\nswitch: a:b")
	olmspec(t, "check", "--base=").expect(t, 2, "--base is empty")
	olmspec(t, "check", "-o", "sarif:r.sarif", "-o", "json:r.json", "-o", "markdown:r.md").expect(t, 2, `olmspec.yaml:2: unknown setting "switch"; did you mean "switches"?`)
	for file, text := range map[string]string{"r.sarif": `"executionSuccessful": false`, "r.json": `"severity": "error"`, "r.md": "ended with an error"} {
		if written := contentOf(t, file); !strings.Contains(written, text) || file != "r.md" && !json.Valid([]byte(written)) {
			t.Errorf("%s lacks %s:\n%s", file, text, written)
		}
	}
}

// The action's last step is run with a program that prints its arguments, and fails a check.
func TestTheActionRunsWhatItsInputsAskFor(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for olmspec is a shell script")
	}
	type step struct{ Name, Run string }
	var action struct{ Runs struct{ Steps []step } }
	if err := yaml.Unmarshal([]byte(contentOf(t, "../../action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	script := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s step) bool { return s.Name == "Run olmspec" })].Run
	inFolderWith(t, "olmspec/olmspec", "#!/bin/sh\nIFS='|'; echo \"$*\"; [ \"$1\" != check ]\n")
	temp, _ := filepath.Abs(".")
	if err := os.Chmod("olmspec/olmspec", 0o700); err != nil {
		t.Fatal(err)
	}
	for inputs, want := range map[string]string{
		"BASE=origin/main,CHECK_ARGUMENTS=--package\n$(a b)": "check|--package|$(a b)|--base=origin/main|--|.\n",
		"PATHS=a b\nc":                "lint|--|a b|c\nrun|--backend|sim|--|a b|c\n",
		"ARGUMENTS=--strict":          "lint|--|features\nrun|--backend|sim|--strict|--|features\n",
		"CHECK=true,BACKEND=sim+kind": "check|--|.\nlint|--|features\nrun|--backend|sim+kind|--|features\n",
	} {
		shell := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
		shell.Env = slices.Concat(os.Environ(), []string{"RUNNER_TEMP=" + temp, "DIRECTORY=.", "BACKEND=sim", "CHECK=", "BASE="}, strings.Split(inputs, ","))
		output, err := shell.Output()
		if got := strings.ReplaceAll(string(output), "|--format|text|--format|github", ""); got != want || (err != nil) != strings.HasPrefix(want, "check") {
			t.Errorf("%q runs\n%s(%v), want\n%s", inputs, got, err, want)
		}
	}
}
