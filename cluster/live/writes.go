package live

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"github.com/olmspec/olmspec/internal/object"
)

// Apply implements cluster.Cluster. It refuses to change an object that was there before the scenario.
func (c *Cluster) Apply(ctx context.Context, obj object.Object) ([]string, error) {
	wanted, err := object.Unstructured(obj)
	if err != nil {
		return nil, err
	}
	if _, asWritten := obj.(*unstructured.Unstructured); !asWritten {
		delete(wanted.Object, "status")
	}
	if err := c.olm.adapt(ctx, wanted); err != nil {
		return nil, err
	}
	if err := c.standInForKind(ctx, wanted.GroupVersionKind()); err != nil {
		return nil, err
	}
	var warnings []string
	err = c.apply(collectWarnings(ctx, &warnings), wanted)
	return warnings, err
}

func (c *Cluster) apply(ctx context.Context, wanted *unstructured.Unstructured) error {
	gvk := wanted.GroupVersionKind()
	mapping, err := c.client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return err
	}
	kind := object.Kind{GroupVersionKind: gvk, Plural: mapping.Resource.Resource, Namespaced: mapping.Scope.Name() == meta.RESTScopeNameNamespace}
	ref := kind.Ref(wanted.GetNamespace(), wanted.GetName())
	wanted.SetNamespace(ref.Namespace)
	document, err := wanted.MarshalJSON()
	if err != nil {
		return err
	}

	created, err := c.resource(ref).Create(ctx, wanted, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	if err == nil {
		ref.Name = created.GetName()
		c.noteMade(ref, created.GetCreationTimestamp())
	} else if _, applied := c.lastApplied[ref]; applied || apierrors.IsAlreadyExists(err) || apierrors.IsInvalid(err) {
		// A manifest that is too little to create an object may still be enough to edit one.
		if again := c.reapply(ctx, ref, document); !apierrors.IsNotFound(again) {
			err = again
		}
	}
	if err != nil {
		return err
	}
	c.lastApplied[ref] = document
	if kind == object.CustomResourceDefinition {
		return c.awaitDefinition(ctx, ref)
	}
	return nil
}

func (c *Cluster) noteMade(ref object.Ref, at metav1.Time) {
	if len(c.made) == 0 {
		c.began = at
	}
	c.made = append(c.made, ref)
	if ref.Kind == object.Namespace {
		c.namespaces.Insert(ref.Name)
	} else if ref.Namespace != "" {
		c.namespaces.Insert(ref.Namespace)
	}
}

// reapply merges three ways, so that a field dropped since the last apply is removed and others' fields stay.
func (c *Cluster) reapply(ctx context.Context, ref object.Ref, document []byte) error {
	old, err := c.own(ctx, ref)
	if err != nil {
		return err
	}
	current, err := old.MarshalJSON()
	if err != nil {
		return err
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(c.lastApplied[ref], document, current)
	if err != nil {
		return err
	}
	return c.patch(ctx, ref, patch)
}

// awaitDefinition lets the next manifest be of the kind that a CRD defines.
func (c *Cluster) awaitDefinition(ctx context.Context, ref object.Ref) error {
	return c.await(ctx, ref, func(ctx context.Context) (string, error) {
		crd, err := read[*apiextensionsv1.CustomResourceDefinition](ctx, c, ref)
		if err != nil || apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.NamesAccepted) {
			return "", err
		}
		if kind := object.Defined(crd); kind.Version != "" {
			_, err = c.client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
		}
		if meta.IsNoMatchError(err) {
			return "its kind is not served yet", nil
		}
		return "", err
	})
}

// Patch implements cluster.Cluster. It refuses to change an object that was there before the scenario.
func (c *Cluster) Patch(ctx context.Context, ref object.Ref, mergePatch []byte) ([]string, error) {
	if _, err := c.own(ctx, ref); err != nil {
		return nil, err
	}
	var warnings []string
	err := c.patch(collectWarnings(ctx, &warnings), ref, mergePatch)
	return warnings, err
}

func (c *Cluster) patch(ctx context.Context, ref object.Ref, mergePatch []byte, subresource ...string) error {
	options := metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict}
	_, err := c.resource(ref).Patch(ctx, ref.Name, types.MergePatchType, mergePatch, options, subresource...)
	return err
}

// Delete implements cluster.Cluster. It refuses to remove an object that was there before the scenario.
func (c *Cluster) Delete(ctx context.Context, ref object.Ref) error {
	obj, err := c.own(ctx, ref)
	if err != nil {
		return err
	}
	return c.resource(ref).Delete(ctx, ref.Name, metav1.DeleteOptions{
		Preconditions:     metav1.NewUIDPreconditions(string(obj.GetUID())),
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
}

// own fetches an object, provided that the scenario may change it.
func (c *Cluster) own(ctx context.Context, ref object.Ref) (*unstructured.Unstructured, error) {
	obj, err := c.resource(ref).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	isNew := len(c.made) > 0 && !c.foreign.Has(obj.GetUID()) && !obj.GetCreationTimestamp().Time.Before(c.began.Time)
	if !slices.Contains(c.made, ref) && (!isNew || !c.sees(obj)) {
		return nil, &foreignError{ref}
	}
	return obj, nil
}

type foreignError struct{ ref object.Ref }

func (e *foreignError) Error() string {
	return fmt.Sprintf("%s is on the cluster but is not this scenario's, so it is left as it is", e.ref)
}

// touch changes an annotation, which makes OLM reconcile the object.
func (c *Cluster) touch(ctx context.Context, ref object.Ref) error {
	c.nudges++
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"olmspec.dev/nudge": "%d"}}}`, c.nudges)
	if err := c.patch(ctx, ref, patch); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

type warningsKey struct{}

func collectWarnings(ctx context.Context, into *[]string) context.Context {
	return context.WithValue(ctx, warningsKey{}, into)
}

// warningCollector hands the API server's warnings to the call that caused them.
type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(warningsKey{}).(*[]string); ok && !slices.Contains(*warnings, text) {
		*warnings = append(*warnings, text)
	}
}
