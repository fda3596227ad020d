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
