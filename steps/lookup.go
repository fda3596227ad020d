package steps

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// lookUp finds the object of the step's KIND and NAME. It is nil if there is none.
func (c *call) lookUp() (object.Object, object.Kind, error) {
	kindName, name := c.arg("KIND"), c.arg("NAME")
	kind, served, err := c.findKind(func(kind object.Kind) bool { return kind.Kind == kindName })
	switch {
	case err == nil && kind.Kind == "":
		return nil, kind, c.unknownKind(kindName)
	case err != nil || !served:
		return nil, kind, err
	case c.placed && !kind.Namespaced:
		return nil, kind, fmt.Errorf("a %s is in no namespace", kind.Kind)
	}
	if kind == object.PackageManifest && c.shelf.offers(name) > 1 {
		c.warnf("more than one catalog has %q, and the package server may answer with the PackageManifest of any", name)
	}
	places := c.placesOf(kind, name)
	if c.placed {
		places = places[:1]
	}
	for _, namespace := range places {
		if obj, exists, err := cluster.Find(c.ctx, c.cluster, kind.Ref(namespace, name)); exists || err != nil {
			return obj, kind, err
		}
	}
	return nil, kind, nil
}

// placesOf lists the namespaces to look in: the current one, then those that "I work in namespace" cannot reach.
func (w *World) placesOf(kind object.Kind, name string) []string {
	places := []string{w.namespace}
	for _, ref := range w.applied {
		if ref.Kind == kind && ref.Name == name && !slices.Contains(w.namespaces, ref.Namespace) {
			places = append(places, ref.Namespace)
		}
	}
	switch {
	case kind == object.CatalogSource:
		places = append(places, w.cluster.Site().CatalogNamespace())
	case w.API.Is2023():
		// Each bundle chooses its own namespace.
		places = append(places, "")
	}
	return places
}

// onObject acts on the object that the step names, which must exist.
func onObject(act func(*call, object.Object, object.Kind) error) func(*call) error {
	return func(c *call) error {
		if err := c.checkSubject(); err != nil {
			return err
		}
		if subject := c.arg("KIND"); subject == "subscription" || subject == "extension" {
			request, err := c.request(c.arg("NAME"))
			if err != nil {
				return err
			}
			return act(c, request, c.API.RequestKind())
		}
		obj, kind, err := c.lookUp()
		if err != nil {
			return err
		}
		if obj == nil {
			others, _ := c.cluster.List(c.ctx, kind, kind.Ref(c.namespace, "").Namespace)
			return c.absent("%s %q does not exist%s", kind.Kind, c.arg("NAME"), suggest.Hint(c.arg("NAME"), objectNames(others)))
		}
		return act(c, obj, kind)
	}
}
