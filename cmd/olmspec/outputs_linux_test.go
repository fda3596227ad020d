package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailedWriteLeavesTheOldReportWhole(t *testing.T) {
	// The limit on file size holds for a whole process, so it would also hit the log that "go test" keeps of this one.
	if os.Getenv("OLMSPEC_TEST_ALONE") == "" {
		alone := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		alone.Env = append(os.Environ(), "OLMSPEC_TEST_ALONE=1")
		if output, err := alone.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, output)
		}
		return
	}
	inShop(t)
	olmspec(t, "run", "-o", "html:r.html").expect(t, 0)
	old := contentOf(t, "r.html")
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	limitErr := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: limit.Max})
	result := olmspec(t, "run", "-o", "html:r.html")
	if err := errors.Join(limitErr, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	result.expect(t, exitUnusable, "write r.html: file too large; the file is left as it was")
	if litter, _ := filepath.Glob(".*"); contentOf(t, "r.html") != old || len(litter) > 0 {
		t.Errorf("the report changed, or these were left: %v", litter)
	}
}
