package images_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/olmspec/olmspec/catalogs/images"
)

func TestTheOperatorWaitsUntilItIsStopped(t *testing.T) {
	var b images.Builder
	serve(t, &b, sample())
	image := must(images.Pull(t.Context(), b.Operator().Reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH})))
	operator := exec.CommandContext(t.Context(), filepath.Join(unpack(t, image), must(image.ConfigFile()).Config.Entrypoint[0]))
	must(0, operator.Start())
	for state := ""; state != "S"; time.Sleep(5 * time.Millisecond) {
		if state = strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", operator.Process.Pid)))))[2]; state == "Z" {
			t.Fatalf("it ended by itself: %v", operator.Wait())
		}
	}
	must(0, operator.Process.Signal(syscall.SIGTERM))
	if err := operator.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}
