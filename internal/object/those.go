package object

// Those lists the objects that have the Go type T.
func Those[T Object](objects []Object) []T {
	var typed []T
	for _, obj := range objects {
		if t, ok := obj.(T); ok {
			typed = append(typed, t)
		}
	}
	return typed
}
