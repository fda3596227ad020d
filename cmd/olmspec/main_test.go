package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// invocation is how a command ended.
type invocation struct {
	code   int
	output string
}

func olmspec(t *testing.T, args ...string) invocation {
	t.Helper()
	var output strings.Builder
	code := execute(t.Context(), args, strings.NewReader(""), &output, &output)
	return invocation{code, output.String()}
}

func (i invocation) expect(t *testing.T, code int, texts ...string) {
	t.Helper()
	if i.code != code {
		t.Errorf("exit %d, want %d:\n%s", i.code, code, i.output)
	}
	for _, text := range texts {
		if !strings.Contains(i.output, text) {
			t.Errorf("the output lacks %q:\n%s", text, i.output)
		}
	}
}

// inFolderWith moves the test into a new folder with files, given as a path and a text in turn.
func inFolderWith(t *testing.T, pathsAndTexts ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(pathsAndTexts); i += 2 {
		save(t, pathsAndTexts[i], pathsAndTexts[i+1])
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVersionNamesWhatIsModelled(t *testing.T) {
	olmspec(t, "version").expect(t, 0, "operator-lifecycle-manager v0.46.0", "operator-controller v1.11.0", "Kubernetes 1.34.3")
}

func TestCompletion(t *testing.T) {
	olmspec(t, "completion", "bash").expect(t, 0, "__start_olmspec")
}

// withoutAsked leaves out what was asked, as the manual's examples do.
func (i invocation) withoutAsked() string {
	return regexp.MustCompile(`(?m)^\n(# )?Asked:\n(#?  .*\n)+\z|^Asked:\n(  .*\n)+`).ReplaceAllString(i.output, "")
}
