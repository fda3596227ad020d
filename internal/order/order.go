// Package order compares what package cmp does not.
package order

// TrueLast orders false before true.
func TrueLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
