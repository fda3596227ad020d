// Package recent remembers the results of costly pure functions for the inputs that were used last.
package recent

import (
	"sync"

	"k8s.io/utils/lru"
)

// Results is safe for many goroutines.
type Results[V any] struct{ cache *lru.Cache }

// New keeps at most size results.
func New[V any](size int) Results[V] { return Results[V]{lru.New(size)} }

// Get returns what compute gave for the key, error included, and calls it if that is not known.
func (r Results[V]) Get(key string, compute func() (V, error)) (V, error) {
	result, known := r.cache.Get(key)
	if !known {
		result = sync.OnceValues(compute)
		r.cache.Add(key, result)
	}
	return result.(func() (V, error))()
}
