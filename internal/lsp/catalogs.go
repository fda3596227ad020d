package lsp

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/steps"
)

// catalogCache keeps what was read from disk for as long as reading it again would be felt. So a small catalog is
// always fresh, and a large one is not read for each key.
type catalogCache struct {
	mu      sync.Mutex
	current *cachedLibrary
}

type cachedLibrary struct {
	catalogs.Library
	made time.Time
	// slowest is the longest that any use took, and users how many are under way.
	slowest time.Duration
	users   int
}

// lifetimes is how many times its slowest use a library is kept for.
const lifetimes = 20

// use returns a library, and what to call when done with it.
func (c *catalogCache) use() (library *catalogs.Library, done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.current; l == nil || l.users == 0 && time.Since(l.made) > lifetimes*l.slowest {
		c.current = &cachedLibrary{made: time.Now()}
	}
	l, began := c.current, time.Now()
	l.users++
	return &l.Library, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		l.users, l.slowest = l.users-1, max(l.slowest, time.Since(began))
	}
}

func (c *catalogCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current = nil
}

// catalogsAt returns a scenario's catalogs as they are before one of its steps. It passes over steps that have faults.
func (s *server) catalogsAt(ctx context.Context, d *document, at *step) []cluster.Source {
	library, done := s.catalogs.use()
	defer done()
	simulated, err := runner.Simulator().Open(ctx, cluster.Options{API: at.apis[0], Chooser: chance.Replay(nil)})
	if err != nil {
		return nil
	}
	world, err := steps.NewWorld(ctx, simulated, steps.Setting{API: at.apis[0], Dir: filepath.Dir(d.path), Library: library})
	if err != nil {
		return nil
	}
	for _, input := range at.earlier() {
		if known := s.vocabulary.Match(input.Text); known != nil && isWhole(input.Table) {
			_ = world.Lint(ctx, known, input, nil)
		}
	}
	return world.Catalogs()
}

// isWhole reports whether each row has all its cells, as steps take for granted.
func isWhole(table [][]string) bool {
	for _, row := range table {
		if len(row) != len(table[0]) {
			return false
		}
	}
	return true
}
