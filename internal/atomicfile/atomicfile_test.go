package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestWriteGoesThroughALinkToAFileThatIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Symlink("target", "link"), os.Symlink("loop", "loop")); err != nil {
		t.Skip(err)
	}
	if err := Write("link", []byte("text")); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile("target"); string(text) != "text" {
		t.Errorf("got %q, %v", text, err)
	}
	if err := Write("loop", nil); err == nil {
		t.Error("a loop of links was written")
	}
	if err := Write(filepath.Join("absent", "a"), nil); err == nil || strings.Contains(err.Error(), ".olmspec") {
		t.Errorf("got %v, want an error about the user's file", err)
	}
}

func TestLockLosesNoChangeAndLeavesNoFile(t *testing.T) {
	const writers = 8
	dir := t.TempDir()
	path := filepath.Join(dir, "tally")
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			unlock, err := Lock(path)
			if err != nil {
				t.Error(err)
				return
			}
			defer unlock()
			text, _ := os.ReadFile(path)
			if err := Write(path, append(text, '|')); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	files, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(path); len(text) != writers || len(files) != 1 && runtime.GOOS != "windows" {
		t.Errorf("the file has %q, and its folder %v", text, files)
	}
}
