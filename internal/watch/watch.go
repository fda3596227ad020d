// Package watch waits for files to change. It polls, which works alike for a file that is replaced by a rename, one
// that does not exist yet, one behind a link, and one on a mount that sends no events.
package watch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	shortestPause = 100 * time.Millisecond
	// pauseFactor keeps the polling of a large tree to a small part of one CPU.
	pauseFactor = 10
)

// Watcher remembers how some files and folders were. The zero value is ready, and safe for concurrent use.
type Watcher struct {
	// Ignore, if set, is true of files and folders whose changes do not matter.
	Ignore func(path string, info fs.FileInfo) bool

	mu    sync.Mutex
	roots map[root]snapshot
}

type root struct{ path, ending string }

// snapshot has the files that exist, by path.
type snapshot map[string]fs.FileInfo

// Add notes how a file is, or those below a folder whose names have the ending. Call it before they are read, so
// that no change is missed. Only the first call for a path counts.
func (w *Watcher) Add(path, ending string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.roots == nil {
		w.roots = map[root]snapshot{}
	}
	if r := (root{path, ending}); w.roots[r] == nil {
		w.roots[r] = w.scan(r)
	}
}

// Wait returns a file that has changed since it was added, once all have stayed the same for a moment.
func (w *Watcher) Wait(ctx context.Context) (string, error) {
	var first string
	for {
		began := time.Now()
		changed := w.rescan()
		if changed == "" && first != "" {
			return first, nil
		} else if first == "" {
			first = changed
		}
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-time.After(max(shortestPause, pauseFactor*time.Since(began))):
		}
	}
}

// rescan returns the first by name of the files that differ from the last scan, if any do.
func (w *Watcher) rescan() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var changed []string
	for r, before := range w.roots {
		now := w.scan(r)
		for path, info := range now {
			if old := before[path]; old == nil || !same(old, info) {
				changed = append(changed, path)
			}
		}
		for path := range before {
			if now[path] == nil {
				changed = append(changed, path)
			}
		}
		w.roots[r] = now
	}
	if len(changed) == 0 {
		return ""
	}
	return slices.Min(changed)
}

func same(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}

// scan follows links, but not back into the folders above. What cannot be read counts as absent.
func (w *Watcher) scan(r root) snapshot {
	found := snapshot{}
	var visit func(path string, above []fs.FileInfo)
	visit = func(path string, above []fs.FileInfo) {
		info, err := os.Stat(path)
		switch {
		case err != nil || above != nil && w.Ignore != nil && w.Ignore(path, info):
		case info.Mode().IsRegular() && (above == nil || strings.HasSuffix(strings.ToLower(path), r.ending)):
			found[path] = info
		case info.IsDir() && !slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				visit(filepath.Join(path, entry.Name()), append(above, info))
			}
		}
	}
	visit(r.path, nil)
	return found
}
