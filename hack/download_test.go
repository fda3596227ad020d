//go:build unix

// Package hack_test tests the scripts that users depend on.
package hack_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
)

// release lays out one version as GitHub serves it. The program in it is a line of text.
func release(t *testing.T, root, version, platform string, tampered bool) {
	t.Helper()
	dir, name := filepath.Join(root, "download", version), "olmspec_"+version+"_"+platform
	pack := exec.Command("sh", "-ec", `mkdir -p "$1/$2" && cd "$1" && echo "$2" >"$2/olmspec" && tar -czf "$2.tar.gz" "$2" && cat "$2.tar.gz"`, "sh", dir, name)
	archive, err := pack.Output()
	if tampered {
		archive = append(archive, 0)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "checksums.txt"), fmt.Appendf(nil, "%x  %s.tar.gz\n", sha256.Sum256(archive), name), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyASoundReleaseIsDownloaded(t *testing.T) {
	for _, program := range []string{"curl", "openssl"} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Missing(t, program+" is not installed")
		}
	}
	root, here := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	release(t, root, "v1.0.0", here, false)
	release(t, root, "v1.1.0", here, true)
	release(t, root, "v1.2.0", "plan9_386", false)
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()
	t.Setenv("no_proxy", "127.0.0.1")

	const notReleased = 3
	for version, want := range map[string]int{"v1.0.0": 0, "v1.1.0": 1, "v1.2.0": notReleased, "v9.0.0": notReleased, "main": notReleased, "": notReleased} {
		folder := t.TempDir()
		download := exec.Command("./download.sh", server.URL, version, folder)
		said, _ := download.CombinedOutput()
		program, _ := os.ReadFile(filepath.Join(folder, "olmspec"))
		if got := download.ProcessState.ExitCode(); got != want || strings.Contains(string(program), "olmspec_v") != (want == 0) {
			t.Errorf("%q: exit code %d, want %d; the program is %q\n%s", version, got, want, program, said)
		}
	}
}
