package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

func dialectResourceSteps() []Step {
	const resource = `resource "(?P<RESOURCE>[^"]*)" `
	return []Step{{
		Phrase: `resource "RESOURCE" is removed`,
		Help:   "Deletes it. RESOURCE is kind/name, in ${TEST_NAMESPACE}.",
		run:    on((*call).resource, (*call).removeResource),
	}, {
		Phrase:  `resource "RESOURCE" exists`,
		Help:    `Also "is installed" and "is available". None of them checks readiness.`,
		pattern: anyOf(resource + `(?:exists|is installed|is available)`),
		role:    assertion,
		run: on((*call).resource, func(c *call, ref object.Ref) error {
			_, err := c.existing(ref)
			return err
		}),
	}, {
		Phrase:  `resource "RESOURCE" is not found`,
		Help:    `Also "is eventually not found" and "is not installed".`,
		pattern: anyOf(resource + `is (?:(?:eventually )?not found|not installed)`),
		role:    assertion, run: on((*call).resource, (*call).expectAbsent),
	}, {
		Phrase: `resource "RESOURCE" is eventually restored`,
		Help:   "A new object has taken the place of the removed one, with the same spec or data.",
		role:   assertion, run: on((*call).resource, expectRestored),
	}, {
		Phrase: `resource "RESOURCE" matches`,
		Help:   "Merging the doc string into the object changes nothing, so lists must be whole.",
		role:   assertion, takes: aDocString, check: checkMapping, run: on((*call).resource, expectMergeChangesNothing),
	}, {
		Phrase: `operator "NAME" target namespace is "VALUE"`,
		Help:   "The annotation olm.targetNamespaces of the Deployment's pods.",
		role:   assertion,
		run: func(c *call) error {
			deployment, err := c.existing(object.Deployment.Ref(c.testNamespace(), c.arg("NAME")))
			if err != nil {
				return err
			}
			if found := deployment.(*appsv1.Deployment).Spec.Template.Annotations["olm.targetNamespaces"]; found != c.arg("VALUE") {
				return mismatchf("the operator targets %q, not %q", found, c.arg("VALUE"))
			}
			return nil
		},
	}}
}

// resource reads the step's kind/name as kubectl does, except that short names are not known.
func (c *call) resource() (object.Ref, error) {
	written, name, _ := strings.Cut(c.arg("RESOURCE"), "/")
	if name == "" {
		return object.Ref{}, fmt.Errorf("%q is not kind/name", c.arg("RESOURCE"))
	}
	if strings.Contains(name, "${") {
		return object.Ref{}, fmt.Errorf("%q holds a variable that has no value", name)
	}
	word, qualifier, _ := strings.Cut(written, ".")
	kind, _, err := c.findKind(func(kind object.Kind) bool {
		return (strings.EqualFold(word, kind.Kind) || strings.EqualFold(word, kind.Plural)) &&
			slices.Contains([]string{"", kind.Group, kind.Version + "." + kind.Group}, qualifier)
	})
	if err == nil && kind.Kind == "" {
		err = c.unknownKind(written)
	}
	return kind.Ref(c.testNamespace(), name), err
}

func (c *call) existing(ref object.Ref) (object.Object, error) {
	obj, exists, err := cluster.Find(c.ctx, c.cluster, ref)
	if err == nil && !exists {
		err = c.absent("%s does not exist", ref)
	}
	return obj, err
}

func (c *call) expectAbsent(ref object.Ref) error {
	_, exists, err := cluster.Find(c.ctx, c.cluster, ref)
	if exists {
		return mismatchf("%s exists", ref)
	} else if err != nil {
		return err
	}
	return c.checkObjectName(ref.Kind, ref.Name)
}

func (c *call) removeResource(ref object.Ref) error {
	obj, err := c.existing(ref)
	if err != nil {
		return err
	}
	if c.dialect.removed == nil {
		c.dialect.removed = map[object.Ref]object.Object{}
	}
	c.dialect.removed[ref] = obj
	return c.cluster.Delete(c.ctx, ref)
}

func expectRestored(c *call, ref object.Ref) error {
	removed := c.dialect.removed[ref]
	if removed == nil {
		return mismatchf("%s was never removed", ref)
	}
	restored, err := c.existing(ref)
	if err != nil {
		return err
	}
	if restored.GetUID() == removed.GetUID() {
		return mismatchf("%s is still the object that was to be removed", ref)
	}
	before, errBefore := object.Unstructured(removed)
	after, errAfter := object.Unstructured(restored)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	for _, field := range []string{"spec", "data"} {
		if !reflect.DeepEqual(before.Object[field], after.Object[field]) {
			mismatch := mismatchf("%s is back with another %s", ref, field)
			mismatch.Expected, mismatch.Found = yamlLines(before.Object[field]), yamlLines(after.Object[field])
			return mismatch
		}
	}
	return nil
}

func expectMergeChangesNothing(c *call, ref object.Ref) error {
	obj, err := c.existing(ref)
	if err != nil {
		return err
	}
	return c.expectMatch(obj, ref.String(), func(want, have map[string]any) (bool, error) {
		// Decoded JSON always encodes.
		before, _ := json.Marshal(have)
		patch, _ := json.Marshal(want)
		after, err := jsonpatch.MergePatch(before, patch)
		return err == nil && jsonpatch.Equal(before, after), nil
	})
}
