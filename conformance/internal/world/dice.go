package world

import "pgregory.net/rapid"

// dice draws evenly. rapid's numbers lean towards small ones, which would make most worlds trivial, but its
// booleans are fair.
type dice struct{ t *rapid.T }

var coin = rapid.Bool()

// oneIn is true once in n times. n is a power of two.
func (d dice) oneIn(n int) bool {
	for ; n > 1; n /= 2 {
		if !coin.Draw(d.t, "") {
			return false
		}
	}
	return true
}

// below returns a number from 0 to n-1.
func (d dice) below(n int) int {
	number := 0
	for bound := 1; bound < n; bound *= 2 {
		number *= 2
		if d.oneIn(2) {
			number++
		}
	}
	return number % n
}

func pick[T any](d dice, items ...T) T { return items[d.below(len(items))] }
