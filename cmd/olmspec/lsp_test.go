package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
)

// TestMain lets the test binary be the program, for an editor that starts it under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "olmspec" {
		main()
	}
	m.Run()
}

func TestTheLanguageServerRefusesUnusableOptions(t *testing.T) {
	olmspec(t, "lsp", "--stdio", "--olm", "v7").expect(t, exitUnusable, "v7")
	olmspec(t, "lsp").expect(t, exitFailed)
}

func TestNeovimWithTheManualsSetUp(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		testenv.Missing(t, "needs Neovim 0.11 or later on the PATH")
	}
	root := testenv.Root(t)
	_, setUp, _ := strings.Cut(contentOf(t, filepath.Join(root, "docs", "editors.md")), "```lua\n")
	setUp, _, _ = strings.Cut(setUp, "```")
	inFolderWith(t, "init.lua", setUp, "a.feature", "Feature: f\nScenario: s\nGiven a catalog \"main\" with bundles:\n| package | version |\n| app | 1.2.3 |\n")
	self, err := os.Executable()
	home := t.TempDir()
	if err == nil {
		err = os.Symlink(self, filepath.Join(home, "olmspec"))
	}
	if err != nil {
		t.Skip("links cannot be made here:", err)
	}

	editor := exec.CommandContext(t.Context(), nvim, "--headless", "-u", "init.lua", "-i", "NONE", "-n", "a.feature",
		"-l", filepath.Join(root, "cmd", "olmspec", "testdata", "neovim.lua"))
	editor.Env = []string{"HOME=" + home, "PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH")}
	output, _ := editor.CombinedOutput()
	invocation{editor.ProcessState.ExitCode(), string(output)}.expect(t, 0,
		`fault: When I subscibe to "app" on channel "😀é": undefined step`,
		`fixed: When I subscribe to "app" on channel "😀é".`,
		"Creates a Subscription",
		`completed: Then "app" is installed at "1.2.3"`)
}
