package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func TestWhatCountsAsAChange(t *testing.T) {
	for want, change := range map[string]func() error{
		"tree/deep/new.txt": func() error { return write("tree/deep/new.txt", "a") },
		"tree/gone.txt":     func() error { return os.Remove("tree/gone.txt") },
		"tree/link.txt":     func() error { return write("target", "longer") },
		"absent":            func() error { return write("absent", "a") },
		"tree/kept.txt": func() error { // By another file of the same size and time.
			old, _ := os.Stat("tree/kept.txt")
			return errors.Join(write("new", "b"), os.Chtimes("new", time.Time{}, old.ModTime()), os.Rename("new", "tree/kept.txt"))
		},
		"": func() error { return errors.Join(write("tree/other.md", "a"), write("tree/ignored/a.txt", "a")) },
	} {
		t.Chdir(t.TempDir())
		if err := errors.Join(write("tree/gone.txt", "a"), write("tree/kept.txt", "a"), write("target", "a"),
			os.Symlink("../target", "tree/link.txt"), os.Symlink(".", "tree/loop")); err != nil {
			t.Fatal(err)
		}
		w := &Watcher{Ignore: func(_ string, info fs.FileInfo) bool { return info.Name() == "ignored" }}
		w.Add("tree", ".txt")
		w.Add("absent", "")
		if err := change(); err != nil {
			t.Fatal(err)
		}
		w.Add("tree", ".txt") // As a later scenario does, which reads what was cached.
		if got := filepath.ToSlash(w.rescan()); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := new(Watcher).Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
