// Package dump reads OLM's objects from what people collect from a cluster: the folders and archives of
// must-gather and "oc adm inspect", and the output of "kubectl get".
package dump

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/object"
)

// Dump is what was found.
type Dump struct {
	// Objects are OLM's own, with their Go types, in order of kind, namespace and name. Copied CSVs are left out.
	Objects []object.Object
	// CatalogImages are the references, by digest, that the pods of CatalogSources were running.
	CatalogImages map[object.Ref]string
	// The versions are empty if the dump does not tell.
	KubernetesVersion, OpenShiftVersion string
	// Warnings name the files that might have held objects, and were not read.
	Warnings []string
}

// Read reads files, folders and archives. Of two copies of an object, the one that is read later counts.
func Read(ctx context.Context, paths ...string) (*Dump, error) {
	r := &reader{ctx: ctx, objects: map[object.Ref]object.Object{}, images: map[object.Ref]string{}}
	for _, path := range paths {
		if err := r.readPath(path); err != nil {
			return nil, err
		}
	}
	if len(r.objects) == 0 {
		return nil, fmt.Errorf("there is no Subscription, ClusterExtension or other object of OLM in %s", strings.Join(paths, ", "))
	}
	objects := slices.SortedFunc(maps.Values(r.objects), func(a, b object.Object) int {
		x, y := object.RefTo(a), object.RefTo(b)
		return cmp.Or(cmp.Compare(x.Kind.Kind, y.Kind.Kind), cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name))
	})
	return &Dump{
		Objects: objects, CatalogImages: r.images, Warnings: r.warnings,
		KubernetesVersion: kubernetesVersion(object.Those[*v1alpha1.ClusterServiceVersion](objects)), OpenShiftVersion: r.openShift,
	}, nil
}

type reader struct {
	ctx       context.Context
	objects   map[object.Ref]object.Object
	images    map[object.Ref]string
	warnings  []string
	openShift string
	// visit, if set, gets each document in place of the fields above.
	visit func(Document) error

	// What has been used of the limits.
	entries, passed, read, kept int64
}
