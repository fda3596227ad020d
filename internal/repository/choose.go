package repository

import (
	"cmp"
	"strings"
)

// best returns the items with the highest score that is not negative.
func best[T any](items []T, score func(T) int) (top []T) {
	highest := 0
	for _, item := range items {
		if s := score(item); s > highest {
			top, highest = []T{item}, s
		} else if s == highest {
			top = append(top, item)
		}
	}
	return top
}

// firstOf is the first item of a list, or else the zero value.
func firstOf[T comparable](items []T) T { return cmp.Or(items...) }

// mostDepth outscores any two paths.
const mostDepth = 1 << 16

// commonDepth counts the folders that two paths start with alike.
func commonDepth(a, b string) (depth int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for depth < min(len(as), len(bs)) && as[depth] == bs[depth] {
		depth++
	}
	return depth
}
