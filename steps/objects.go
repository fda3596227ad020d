package steps

import (
	"cmp"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/usertext"
)

func objectSteps() []Step {
	return []Step{{
		Phrase: phrase.Apply,
		Help:   `Applies one or more YAML documents, as "kubectl apply" does. An object that names no namespace goes into ${NAMESPACE}.`,
		Example: `When I apply:
  """
  apiVersion: operators.coreos.com/v1
  kind: OperatorGroup
  metadata: {name: surplus}
  """
And I subscribe to "app"
Then nothing is installed`,
		APIs: everyAPI, takes: aDocString, check: checkDocuments, run: applyDocuments,
	}, {
		Phrase: `I apply "PATH"`,
		Help:   "Applies the documents in a file. Variables expand in it.",
		Example: `When I apply "app-subscription.yaml"
Then "app" is installed at "1.1.0"`,
		APIs: everyAPI, check: checkDocuments, run: applyDocuments,
	}, {
		Phrase: string(phrase.Patch),
		Help: "Edits an object with a YAML merge patch. As with kubectl, the patch does not reach a status that is a subresource, " +
			"so one that changes nothing else fails.",
		Example: `Given I subscribe to "app"
When I patch Subscription "app" with:
  """
  spec: {channel: fast}
  """
Then "app" is installed at "2.0.0"`,
		APIs: everyAPI, takes: aDocString, check: checkMapping,
		run: onObject(func(c *call, obj object.Object, kind object.Kind) error {
			patch, err := c.mapping()
			if err != nil {
				return err
			}
			if err := c.refuseStatusPatch(obj, kind, patch); err != nil {
				return err
			}
			return c.patch(kind.Ref(obj.GetNamespace(), obj.GetName()), patch)
		}),
	}, {
		Phrase: string(phrase.Delete),
		Help:   "KIND is a Kubernetes kind, with its capital letter.",
		Example: `Given I subscribe to "app"
When I delete ClusterServiceVersion "app.v1.1.0"
Then nothing is installed`,
		APIs: everyAPI,
		check: func(c *call) error {
			if source := c.shelf.lookUp(c.arg("NAME")); source != nil && source.Ref(c.API).Kind.Kind == c.arg("KIND") {
				c.shelf.forget(source.Name)
			}
			return nil
		},
		run: onObject(func(c *call, obj object.Object, kind object.Kind) error {
			ref := kind.Ref(obj.GetNamespace(), obj.GetName())
			if source := c.shelf.lookUp(ref.Name); source != nil && source.Ref(c.API) == ref {
				c.shelf.forget(ref.Name)
			}
			return deleteObject(c, ref)
		}),
	}}
}

// mapping returns the doc string, a YAML mapping, as JSON.
func (c *call) mapping() ([]byte, error) {
	document, err := documents.FromYAML([]byte(c.doc), 1)
	if err == nil {
		err = document.RefuseRepeatedKeys()
	}
	if err != nil {
		return nil, err
	}
	encoded := document.JSON
	if encoded[0] != '{' || string(encoded) == "{}" {
		return nil, errors.New("the doc string must be a YAML mapping with at least one field")
	}
	return encoded, nil
}

func checkMapping(c *call) error {
	_, err := c.mapping()
	return err
}

// manifests reads the step's file, or else its doc string.
func (c *call) manifests() (file string, manifests []manifest.Document, err error) {
	text := c.doc
	if path, named := c.optional("PATH"); named {
		file = c.path(path)
		c.aboutToRead(file)
		content, err := c.Overlay.ReadFile(file, manifest.MaxFileSize)
		if err != nil {
			return file, nil, err
		}
		c.doubtUnset(string(content))
		if text, err = c.variables.Before(c.Expand)(string(content)); err != nil {
			return file, nil, &usertext.Error{File: file, Err: err}
		}
	}
	manifests, err = manifest.Parse(file, []byte(text))
	return file, manifests, err
}

func checkDocuments(c *call) error {
	_, _, err := c.manifests()
	return err
}

func applyDocuments(c *call) error {
	var grouped, subscribed []string
	err := c.eachDocument(func(obj *unstructured.Unstructured, kind object.Kind) error {
		status, _ := obj.Object["status"].(map[string]any)
		if len(status) > 0 && (kind == c.API.RequestKind() || kind.Group == object.Subscription.Group) {
			c.warnf(`the API server drops the status of %s %q when it is applied; "OLM finds these objects:" keeps it`, kind.Kind, obj.GetName())
		}
		if kind == object.OperatorGroup && obj.GetName() != operatorGroupName {
			grouped = append(grouped, obj.GetNamespace())
		} else if kind == object.Subscription {
			subscribed = append(subscribed, obj.GetNamespace())
		}
		return c.apply(obj)
	})
	// Manifests from a repository bring their own OperatorGroup, and their author may not know of the scenario's.
	for _, namespace := range grouped {
		if _, exists, _ := cluster.Find(c.ctx, c.cluster, object.OperatorGroup.Ref(namespace, operatorGroupName)); exists && slices.Contains(subscribed, namespace) {
			c.warnf(`the namespace has an OperatorGroup already, and with two OLM resolves nothing; say "%s" first`, phrase.DeleteOperatorGroup)
		}
	}
	return err
}

// eachDocument hands on the step's objects in order, each in the current namespace unless it names one. As
// kubectl does, it goes on after one that the API server refuses, and returns the first such refusal at the end.
func (c *call) eachDocument(use func(*unstructured.Unstructured, object.Kind) error) error {
	file, manifests, err := c.manifests()
	if err != nil {
		return err
	}
	var refusal error
	for _, document := range manifests {
		obj := document.Object
		kind, err := c.kindOfDocument(obj)
		if err == nil {
			if kind.Namespaced && obj.GetNamespace() == "" {
				obj.SetNamespace(c.namespace)
			}
			c.applied = append(c.applied, kind.Ref(obj.GetNamespace(), obj.GetName()))
			err = use(obj, kind)
		}
		if placed := (&usertext.Error{File: file, Line: document.Line, Err: err}); isRejection(err) {
			refusal = cmp.Or(refusal, error(placed))
		} else if err != nil {
			return placed
		}
	}
	return refusal
}
