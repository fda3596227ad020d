// Package store is the simulator's object database. Objects in it are immutable: a controller reads one, edits a
// copy, and writes that back. Every write is recorded as a change.
package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// Store holds objects by kind, in order of namespace and name. The zero value is empty and ready for use.
type Store struct {
	kinds    []*shelf
	changes  []cluster.Change
	revision int
}

type shelf struct {
	kind     schema.GroupKind
	objects  []object.Object
	revision int
}

// Revision counts the writes so far.
func (s *Store) Revision() int { return s.revision }

// RevisionOf is the revision of the latest write to any of the kinds. A controller that has seen it has nothing
// new to read.
func (s *Store) RevisionOf(kinds ...object.Kind) int {
	latest := 0
	for _, kind := range kinds {
		latest = max(latest, s.shelf(kind).revision)
	}
	return latest
}

// Touch counts as a write to every kind, and changes no object.
func (s *Store) Touch() {
	s.revision++
	for _, shelf := range s.kinds {
		shelf.revision = s.revision
	}
}

// Drain returns the changes since the last call.
func (s *Store) Drain() []cluster.Change {
	changes := s.changes
	s.changes = nil
	return changes
}

// Find returns the named object, or nil.
func (s *Store) Find(ref object.Ref) object.Object {
	shelf := s.shelf(ref.Kind)
	if i, found := shelf.search(ref.Namespace, ref.Name); found {
		return shelf.objects[i]
	}
	return nil
}

// List returns a kind's objects. An empty namespace stands for all.
func (s *Store) List(kind object.Kind, namespace string) []object.Object {
	return slices.Clone(s.shelf(kind).within(namespace))
}

// All returns every object.
func (s *Store) All() []object.Object {
	var all []object.Object
	for _, shelf := range s.kinds {
		all = append(all, shelf.objects...)
	}
	return all
}

// Get returns the named object of Go type T, or nil.
func Get[T object.Object](s *Store, namespace, name string) T {
	obj, _ := s.Find(object.KindFor[T]().Ref(namespace, name)).(T)
	return obj
}

// List returns the objects of Go type T. An empty namespace stands for all.
func List[T object.Object](s *Store, namespace string) []T {
	objects := s.shelf(object.KindFor[T]()).within(namespace)
	typed := make([]T, len(objects))
	for i, obj := range objects {
		typed[i] = obj.(T)
	}
	return typed
}

// Put creates or replaces an object, unchecked, and takes it over: it sets the UID, generation, apiVersion and
// kind, and from then on obj must not be edited. Writing an equal object does nothing.
func (s *Store) Put(obj object.Object) {
	ref := object.RefTo(obj)
	if _, isUnstructured := obj.(*unstructured.Unstructured); !isUnstructured {
		obj.GetObjectKind().SetGroupVersionKind(ref.Kind.GroupVersionKind)
	}
	obj.SetNamespace(ref.Namespace)
	shelf := s.shelf(ref.Kind)
	i, found := shelf.search(ref.Namespace, ref.Name)
	if !found {
		obj.SetUID(types.UID("uid-" + strconv.Itoa(s.revision+1)))
		obj.SetGeneration(1)
		shelf.objects = slices.Insert(shelf.objects, i, obj)
		s.record(shelf, cluster.Change{After: obj})
		return
	}
	old := shelf.objects[i]
	obj.SetUID(old.GetUID())
	obj.SetGeneration(old.GetGeneration())
	if !sameSpec(old, obj) {
		obj.SetGeneration(old.GetGeneration() + 1)
	} else if sameBesideSpec(old, obj) {
		return
	}
	shelf.objects[i] = obj
	s.record(shelf, cluster.Change{Before: old, After: obj})
}

// Remove takes out one object and nothing else, and returns it, or nil if there was none.
func (s *Store) Remove(ref object.Ref) object.Object {
	shelf := s.shelf(ref.Kind)
	i, found := shelf.search(ref.Namespace, ref.Name)
	if !found {
		return nil
	}
	old := shelf.objects[i]
	shelf.objects = slices.Delete(shelf.objects, i, i+1)
	s.record(shelf, cluster.Change{Before: old})
	return old
}

func (s *Store) record(shelf *shelf, change cluster.Change) {
	s.revision++
	shelf.revision = s.revision
	s.changes = append(s.changes, change)
}

func (s *Store) shelf(kind object.Kind) *shelf {
	for _, shelf := range s.kinds {
		if shelf.kind.Kind == kind.Kind && shelf.kind.Group == kind.Group {
			return shelf
		}
	}
	added := &shelf{kind: kind.GroupKind()}
	s.kinds = append(s.kinds, added)
	return added
}

func (s *shelf) search(namespace, name string) (int, bool) {
	return slices.BinarySearchFunc(s.objects, name, func(obj object.Object, name string) int {
		return cmp.Or(strings.Compare(obj.GetNamespace(), namespace), strings.Compare(obj.GetName(), name))
	})
}

func (s *shelf) within(namespace string) []object.Object {
	if namespace == "" {
		return s.objects
	}
	start, _ := s.search(namespace, "")
	end, _ := s.search(namespace+"\x00", "")
	return s.objects[start:end]
}
