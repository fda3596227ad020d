// Package testenv finds what some tests need beyond the repository. Without it they skip, except in CI.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Missing skips the test for the given reason. In CI, where nothing may be missing, it fails the test.
func Missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("OLMSPEC_REQUIRE_ALL") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Root returns the repository's folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "internal", "testenv")); err == nil {
			return dir
		}
	}
	tb.Fatal("the test is not running inside the repository")
	return ""
}

// Shared returns a path in the folder "shared" beside the repository, which holds real catalogs and the
// acceptance features.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	full := filepath.Join(Root(tb), "..", "shared", filepath.FromSlash(path))
	if _, err := os.Stat(full); err != nil {
		Missing(tb, "needs "+path+" in the folder \"shared\" beside the repository")
	}
	return full
}
