package object

import (
	"fmt"
	"slices"
	"strings"
)

// PatchAt is the merge patch that puts a JSON value at a dotted path.
func PatchAt(path string, value []byte) []byte {
	for _, field := range slices.Backward(strings.Split(path, ".")) {
		value = fmt.Appendf(nil, "{%q:%s}", field, value)
	}
	return value
}
