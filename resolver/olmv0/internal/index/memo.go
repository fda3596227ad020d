// Package index reads catalogs and CSVs as OLM v0's resolver does: what each bundle offers and requires, the order
// of a channel, and which entries meet a requirement. Each of these is worked out once, when it is first asked for.
package index

import (
	"runtime"
	"sync"
	"weak"
)

// attached keeps a value for as long as its key is in use elsewhere. The value must not point to the key.
type attached[K, V any] struct{ values sync.Map }

func (a *attached[K, V]) get(key *K, build func(*K) *V) *V {
	ref := weak.Make(key)
	value, known := a.values.Load(ref)
	if !known {
		if value, known = a.values.LoadOrStore(ref, build(key)); !known {
			runtime.AddCleanup(key, func(ref weak.Pointer[K]) { a.values.Delete(ref) }, ref)
		}
	}
	return value.(*V)
}

// recent remembers the results for some texts, and starts afresh when it is full.
type recent[V any] struct {
	mutex  sync.Mutex
	values map[string]V
}

const recentTexts = 1024

func (r *recent[V]) get(text string, build func() (V, error)) (V, error) {
	r.mutex.Lock()
	value, known := r.values[text]
	r.mutex.Unlock()
	if known {
		return value, nil
	}
	value, err := build()
	if err != nil {
		return value, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.values == nil || len(r.values) >= recentTexts {
		r.values = map[string]V{}
	}
	r.values[text] = value
	return value, nil
}
