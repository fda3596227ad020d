package cluster

import (
	"context"

	"github.com/olmspec/olmspec/internal/object"
)

// List returns the objects that have the Go type T. An empty namespace stands for all.
func List[T object.Object](ctx context.Context, c Cluster, namespace string) ([]T, error) {
	objects, err := c.List(ctx, object.KindFor[T](), namespace)
	return object.Those[T](objects), err
}

// Find returns the named object, and whether it exists.
func Find(ctx context.Context, c Cluster, ref object.Ref) (object.Object, bool, error) {
	objects, err := c.List(ctx, ref.Kind, ref.Namespace)
	for _, obj := range objects {
		if obj.GetName() == ref.Name {
			return obj, true, nil
		}
	}
	return nil, false, err
}
