package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileComment = regexp.MustCompile(`^# ([\w/-]+\.\w+)\n`)
	timing      = regexp.MustCompile(`(?m) \([\d.]+m?s\)|^(preparing|\d+/\d+) \w+ \(.*\n`)
	elision     = regexp.MustCompile(`(?m)^ *\\\.\\\.\\\.\n`)
)

// followManual does what a page's reader would, in a copy of a folder, or with "" in an empty one. It saves each block
// that starts with a file's name in a comment. Each command of a console block has to print what follows it, apart
// from timings and what was asked; a line of "..." stands for any lines.
func followManual(t *testing.T, page, folder string) {
	t.Helper()
	text := strings.ReplaceAll(contentOf(t, "../../docs/"+page), "\r\n", "\n")
	if !strings.Contains(text, "```console\n$ ") {
		t.Fatal("the page has no command")
	}
	inCopyOf(t, folder)
	var last invocation
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		if name := fileComment.FindStringSubmatch(block[2]); name != nil {
			save(t, name[1], block[2])
		}
		if block[1] != "console" {
			continue
		}
		for _, exchange := range strings.Split("\n"+strings.ReplaceAll(block[2], "\\\n", ""), "\n$ ")[1:] {
			line, want, _ := strings.Cut(exchange, "\n")
			if last = typed(t, line, last); !shows(want, last.withoutAsked()) {
				t.Errorf("%s prints:\n%s\nand %s has:\n%s", line, last.withoutAsked(), page, want)
			}
		}
	}
}

func inCopyOf(t *testing.T, folder string) {
	t.Helper()
	dir := t.TempDir()
	if folder != "" {
		if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// typed runs a command line. Any program but olmspec has to succeed.
func typed(t *testing.T, line string, last invocation) invocation {
	t.Helper()
	words := strings.Fields(strings.ReplaceAll(line, "'", ""))
	switch {
	case line == "echo $?":
		return invocation{output: strconv.Itoa(last.code)}
	case words[0] == "olmspec":
		return olmspec(t, words[1:]...)
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return invocation{output: string(output)}
}

func shows(manual, printed string) bool {
	plain := func(text string) string { return strings.TrimSpace(timing.ReplaceAllString(text, "")) + "\n" }
	pattern := elision.ReplaceAllString(regexp.QuoteMeta(plain(manual)), `(.*\n)+`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(plain(printed))
}

func TestTheManualIsComparedLineByLine(t *testing.T) {
	for printed, want := range map[string]bool{"a (3ms)\nb\nc\nd\n": true, "a\nd\n": false, "a\nb\nd\ne\n": false, "x\nb\nd\n": false} {
		if shows("a (12ms)\n  ...\nd", printed) != want {
			t.Errorf("%q: want %v", printed, want)
		}
	}
}

func TestTheTutorial(t *testing.T) { followManual(t, "tutorial.md", "") }
