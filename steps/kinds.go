package steps

import (
	"errors"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/suggest"
)

func (w *World) noteDefinition(obj object.Object) {
	if crd, ok := obj.(*apiextensionsv1.CustomResourceDefinition); ok {
		defined := object.Defined(crd)
		others := slices.DeleteFunc(w.customKinds, func(kind object.Kind) bool { return kind.GroupKind() == defined.GroupKind() })
		w.customKinds = append(others, defined)
	}
}

// findKind returns the first kind that passes a test, among the built-in ones, those that CRDs define or have
// defined, and then the rest of the platform's. It also says whether the cluster serves it now.
func (c *call) findKind(wanted func(object.Kind) bool) (kind object.Kind, served bool, err error) {
	builtIn := slices.IndexFunc(object.KnownKinds(), wanted)
	if builtIn >= 0 {
		if kind = object.KnownKinds()[builtIn]; c.API.Serves(kind) {
			return kind, true, nil
		}
	}
	crds, err := cluster.List[*apiextensionsv1.CustomResourceDefinition](c.ctx, c.cluster, "")
	for _, crd := range crds {
		if defined := object.Defined(crd); wanted(defined) {
			c.noteDefinition(crd)
			return defined, true, nil
		}
	}
	if i := slices.IndexFunc(c.customKinds, wanted); i >= 0 {
		return c.customKinds[i], false, err
	}
	if own, found := c.platformKind(wanted); found {
		return own, true, err
	}
	if builtIn >= 0 && err == nil {
		err = fmt.Errorf("kind %s of %s has no meaning for @olm:%s", kind.Kind, kind.Group, c.API)
	}
	return kind, false, err
}

const experimentalKind = "ClusterObjectSet"

func (c *call) unknownKind(name string) error {
	if name == experimentalKind {
		return fmt.Errorf("kind %s belongs to OLM v1's experimental feature set, which is not simulated", name)
	}
	known := each(slices.Concat(object.KnownKinds(), c.customKinds), func(kind object.Kind) string { return kind.Kind })
	return suggest.Unknown("Kind", name, known)
}

// checkKindSpelling finds a KIND that the API lacks, or that is a slip away from a built-in one. Any other may be
// one that a CRD will define.
func (c *call) checkKindSpelling() error {
	name := c.arg("KIND")
	if name == "" || name == "subscription" || name == "extension" {
		return c.checkSubject()
	}
	kind, _, err := c.findKind(func(kind object.Kind) bool { return kind.Kind == name })
	const shortestSlip = 8
	slip := func(known object.Kind) bool {
		return len(name) >= shortestSlip && suggest.Distance(name, known.Kind) <= 1
	}
	if kind.Kind == "" && slices.ContainsFunc(object.KnownKinds(), slip) {
		return c.unknownKind(name)
	}
	return err
}

func (c *call) checkSubject() error {
	if subject := c.arg("KIND"); (subject == "subscription" && c.API != cluster.V0) || (subject == "extension" && c.API == cluster.V0) {
		return fmt.Errorf("%q has no meaning for @olm:%s", subject, c.API)
	}
	return nil
}

func (c *call) kindOfDocument(obj *unstructured.Unstructured) (object.Kind, error) {
	written := obj.GroupVersionKind()
	kind, served, err := c.findKind(func(kind object.Kind) bool { return kind.GroupKind() == written.GroupKind() })
	if err == nil && !served {
		err = fmt.Errorf("apiVersion %s: %w", obj.GetAPIVersion(), c.unknownKind(written.Kind))
		if platform.Knows(written) {
			err = errors.New(c.Platform.WhereServed(written))
		}
	}
	return kind, err
}
