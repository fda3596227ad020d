package testenv

import (
	"os/exec"
	"testing"
)

// SharedTree unpacks a .tar.gz of the shared folder into a temporary folder, and returns that.
func SharedTree(tb testing.TB, archive string) string {
	tb.Helper()
	source, dir := Shared(tb, archive), tb.TempDir()
	if out, err := exec.CommandContext(tb.Context(), "tar", "-xzf", source, "-C", dir).CombinedOutput(); err != nil {
		tb.Fatalf("unpacking %s: %v\n%s", archive, err, out)
	}
	return dir
}
