// Package memo computes a value once for each key, and can forget those that were not asked for lately.
package memo

import (
	"container/list"
	"sync"
)

// Memo is safe for concurrent use: callers with the same key share one computation, and other keys do not wait for it.
// The zero value never forgets.
type Memo[K comparable, V any] struct {
	// Limit, if set, is the most that the values may weigh together.
	Limit int
	// Weigh gives a value's weight. One that weighs nothing is never forgotten. The default is 1 for all.
	Weigh func(V) int

	mu      sync.Mutex
	entries map[K]*entry[K, V]
	// recent has the entries that weigh something, the last asked for in front.
	recent list.List
	weight int
}

type entry[K comparable, V any] struct {
	key    K
	result func() (V, error)
	weight int
	place  *list.Element
}

// Get returns what compute returned for the key, which it calls unless that is still known. An error is kept too.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	m.mu.Lock()
	e, known := m.entries[key]
	if !known {
		e = &entry[K, V]{key: key, result: sync.OnceValues(compute)}
		if m.entries == nil {
			m.entries = map[K]*entry[K, V]{}
		}
		m.entries[key] = e
	} else if e.place != nil {
		m.recent.MoveToFront(e.place)
	}
	m.mu.Unlock()
	value, err := e.result()
	if !known && m.Limit > 0 {
		weight := 1
		if m.Weigh != nil && err == nil {
			weight = m.Weigh(value)
		}
		m.admit(e, weight)
	}
	return value, err
}

// Value is Get for a computation that cannot fail.
func (m *Memo[K, V]) Value(key K, compute func() V) V {
	value, _ := m.Get(key, func() (V, error) { return compute(), nil })
	return value
}

func (m *Memo[K, V]) admit(e *entry[K, V], weight int) {
	if weight == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	e.weight, e.place = weight, m.recent.PushFront(e)
	for m.weight += weight; m.weight > m.Limit; {
		oldest := m.recent.Remove(m.recent.Back()).(*entry[K, V])
		delete(m.entries, oldest.key)
		m.weight -= oldest.weight
	}
}
