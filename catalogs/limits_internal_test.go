package catalogs

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestACatalogKeepsNoMoreThanTheLimits(t *testing.T) {
	const channel = `{"schema": "olm.channel", "package": "kiln", "name": "stable", "entries": [{"name": "kiln.v1"}]}`
	for want, room := range map[string]struct{ items, bytes int }{
		"<nil>":              {1, len(channel)},
		"limit of 2,000,000": {0, len(channel)},
		"limit of 512 MiB":   {1, len(channel) - 1},
	} {
		c := newCollector()
		c.items, c.keptBytes = mostItems-room.items, mostKeptBytes-room.bytes
		if err := c.read(strings.NewReader(channel), "c"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnIndexignorePastTheLimitIsRefused(t *testing.T) {
	_, err := ReadFS(fstest.MapFS{".indexignore": {Data: make([]byte, 1<<20+1)}}, "c")
	if !strings.Contains(fmt.Sprint(err), "limit of 1 MiB") {
		t.Error(err)
	}
}
