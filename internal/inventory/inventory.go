// Package inventory reads what an administrator holds of a cluster: manifests, folders of them, kustomizations, ACM
// policies and dumps. It keeps the objects that bear on OLM's decisions, and says what it passed over.
package inventory

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Document is an object with its Go type, and with only the fields that are read later. So two clusters that are set
// up alike have equal ones.
type Document struct {
	Object object.Object
	// Stored says that it comes from an API server, or has a status.
	Stored bool
	// ByPolicy says that an OperatorPolicy makes it, and fills in what is left out.
	ByPolicy bool
	// Line is 0 for what a kustomization builds.
	File string `json:"-"`
	Line int    `json:"-"`
}

// Fault puts an error at the document's place.
func (d Document) Fault(err error) error {
	return &usertext.Error{File: d.File, Line: d.Line, Err: err}
}

func (d Document) place() string {
	if d.Line == 0 {
		return d.File
	}
	return fmt.Sprintf("%s:%d", d.File, d.Line)
}

// Part is what one kustomization builds, or else all the other files below a path.
type Part struct {
	// Kustomization is its folder, and empty for the other files.
	Kustomization string
	Documents     []Document
	// OpenShiftVersion is empty unless a dump tells it.
	OpenShiftVersion string
	// Fault is why a kustomization that was found in a folder could not be built.
	Fault error
}

// RivalsError says that one object is stated twice, in ways that cannot both hold.
type RivalsError struct{ First, Second Document }

func (e *RivalsError) Error() string {
	return e.Second.Fault(fmt.Errorf("%s is also at %s, and differs; if they are of two clusters, give each with --cluster",
		object.RefTo(e.Second.Object), e.First.place())).Error()
}

// Merge lists each object of one cluster once. Where there is both a manifest and what the cluster has, the result is
// what applying the manifest would give.
func Merge(parts []*Part) ([]Document, error) {
	var merged []Document
	at := map[object.Ref]int{}
	for _, part := range parts {
		for _, d := range part.Documents {
			ref := object.RefTo(d.Object)
			i, known := at[ref]
			switch {
			case !known:
				at[ref], merged = len(merged), append(merged, d)
			case reflect.DeepEqual(merged[i].Object, d.Object), ref.Kind == object.Namespace:
			case merged[i].Stored == d.Stored:
				return nil, &RivalsError{merged[i], d}
			case d.Stored:
				merged[i] = applied(merged[i], d)
			default:
				merged[i] = applied(d, merged[i])
			}
		}
	}
	return withoutSpareGroups(merged), nil
}

func applied(manifest, stored Document) Document {
	switch obj := object.ShallowCopy(manifest.Object).(type) {
	case *v1alpha1.Subscription:
		obj.Status = stored.Object.(*v1alpha1.Subscription).Status
		manifest.Object = obj
	case *ocv1.ClusterExtension:
		obj.Status = stored.Object.(*ocv1.ClusterExtension).Status
		manifest.Object = obj
	case *v1alpha1.ClusterServiceVersion:
		return stored
	}
	return manifest
}

// withoutSpareGroups leaves out a policy's default OperatorGroup where the namespace has another.
func withoutSpareGroups(documents []Document) []Document {
	isDefault := func(d Document) bool { return d.ByPolicy && d.Object.GetName() == defaultGroup }
	hasOwn := map[string]bool{}
	for _, d := range documents {
		if group, ok := d.Object.(*operatorsv1.OperatorGroup); ok {
			hasOwn[group.Namespace] = cmp.Or(hasOwn[group.Namespace], !isDefault(d))
		}
	}
	return slices.DeleteFunc(documents, func(d Document) bool {
		return object.KindOf(d.Object) == object.OperatorGroup && isDefault(d) && hasOwn[d.Object.GetNamespace()]
	})
}
