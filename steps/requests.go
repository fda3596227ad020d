package steps

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// requests lists the namespace's Subscriptions, or all extensions.
func (c *call) requests() ([]object.Object, error) {
	kind := c.API.RequestKind()
	requests, err := c.cluster.List(c.ctx, kind, kind.Ref(c.namespace, "").Namespace)
	return c.within(requests), err
}

// requestsFor lists those that ask for a package.
func (c *call) requestsFor(pkg string) ([]object.Object, error) {
	requests, err := c.requests()
	return slices.DeleteFunc(slices.Clone(requests), func(request object.Object) bool { return cluster.RequestedPackage(request) != pkg }), err
}

// request finds a Subscription or extension by name, or else by package.
func (c *call) request(name string) (object.Object, error) {
	requests, err := c.requests()
	if err != nil {
		return nil, err
	}
	var byPackage []object.Object
	for _, request := range requests {
		if request.GetName() == name {
			return request, nil
		}
		if cluster.RequestedPackage(request) == name {
			byPackage = append(byPackage, request)
		}
	}
	kind := c.API.RequestKind().Kind
	switch len(byPackage) {
	case 1:
		return byPackage[0], nil
	case 0:
		return nil, c.absent("%s %q does not exist%s", kind, name, suggest.Hint(name, objectNames(requests)))
	default:
		return nil, fmt.Errorf("package %q has more than one %s; name one of: %s", name, kind, strings.Join(objectNames(byPackage), ", "))
	}
}

// absent says that a step's object is missing, which for an assertion means that its claim is false.
func (c *call) absent(format string, args ...any) error {
	if c.step.Asserts() {
		return mismatchf(format, args...)
	}
	return fmt.Errorf(format, args...)
}

// onRequest acts on the Subscription or extension that an argument names.
func onRequest(argument string, act func(*call, object.Ref) error) func(*call) error {
	return func(c *call) error {
		request, err := c.request(c.arg(argument))
		if err != nil {
			return err
		}
		return act(c, object.RefTo(request))
	}
}

func deleteObject(c *call, ref object.Ref) error { return c.cluster.Delete(c.ctx, ref) }

func (c *call) apply(obj object.Object) error {
	c.seen.note(obj)
	warnings, err := c.cluster.Apply(c.ctx, obj)
	c.last.warnings = append(c.last.warnings, warnings...)
	return err
}

func (c *call) patch(ref object.Ref, mergePatch []byte) error {
	warnings, err := c.cluster.Patch(c.ctx, ref, mergePatch)
	c.last.warnings = append(c.last.warnings, warnings...)
	return err
}

// setField merges a value in at a dotted path. One that is null in JSON removes the field.
func setField[T any](c *call, ref object.Ref, path string, value T) error {
	patch, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.patch(ref, object.PatchAt(path, patch))
}

func unsetField(c *call, ref object.Ref, path string) error {
	return setField(c, ref, path, json.RawMessage("null"))
}

func objectNames(objects []object.Object) []string { return each(objects, object.Object.GetName) }
