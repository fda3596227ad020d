package memo

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestWhatIsForgotten(t *testing.T) {
	// A key weighs as much as it has stars.
	for asked, want := range map[string]string{
		"a* b* a* b*":       "a* b*",
		"a* b* a* c* a* b*": "a* b* c* b*",
		"a* b** a*":         "a* b** a*",
		"a*** a***":         "a*** a***",
		"a b** c** a":       "a b** c**",
	} {
		m := Memo[string, string]{Limit: 2, Weigh: func(key string) int { return strings.Count(key, "*") }}
		var computed []string
		for key := range strings.FieldsSeq(asked) {
			if got := m.Value(key, func() string { computed = append(computed, key); return key }); got != key {
				t.Errorf("%s: got %q for %q", asked, got, key)
			}
		}
		if got := strings.Join(computed, " "); got != want {
			t.Errorf("%s: computed %s, want %s", asked, got, want)
		}
	}
}

func TestCallersShareOneComputation(t *testing.T) {
	var m Memo[int, int32]
	var computations atomic.Int32
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { m.Value(1, func() int32 { return computations.Add(1) }) })
	}
	if callers.Wait(); computations.Load() != 1 {
		t.Errorf("computed %d times", computations.Load())
	}
}
