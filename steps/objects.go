package steps

import (
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
)

func objectSteps() []Step {
	return []Step{{
		Phrase: `I apply:`,
		Help:   `Applies one or more YAML documents, as "kubectl apply" does. An object that names no namespace goes into ${NAMESPACE}.`,
		Example: `When I apply:
  """
  apiVersion: operators.coreos.com/v1
  kind: OperatorGroup
  metadata: {name: surplus}
  """
And I subscribe to "app"
Then nothing is installed`,
		APIs: everyAPI, takes: aDocString, run: func(c *call) error { return c.applyDocuments("", c.doc) },
	}, {
		Phrase: `I apply "PATH"`,
		Help:   "Applies the documents in a file. Variables expand in it.",
		Example: `When I apply "app-subscription.yaml"
Then "app" is installed at "1.1.0"`,
		APIs: everyAPI, run: applyFile,
	}, {
		Phrase: `I patch KIND "NAME" with:`,
		Help:   "Edits an object with a YAML merge patch.",
		Example: `Given I subscribe to "app"
When I patch Subscription "app" with:
  """
  spec: {channel: fast}
  """
Then "app" is installed at "2.0.0"`,
		APIs: everyAPI, takes: aDocString,
		run: onObject(func(c *call, obj object.Object, kind object.Kind) error {
			patch, err := yaml.YAMLToJSONStrict([]byte(c.doc))
			if err != nil {
				return manifest.Locate("", 0, err)
			}
			return c.patch(kind.Ref(obj.GetNamespace(), obj.GetName()), patch)
		}),
	}, {
		Phrase: `I delete KIND "NAME"`,
		Help:   "KIND is a Kubernetes kind, with its capital letter.",
		Example: `Given I subscribe to "app"
When I delete ClusterServiceVersion "app.v1.1.0"
Then nothing is installed`,
		APIs: everyAPI,
		run: onObject(func(c *call, obj object.Object, kind object.Kind) error {
			ref := kind.Ref(obj.GetNamespace(), obj.GetName())
			if source := c.shelf.lookUp(ref.Name); source != nil && source.Ref(c.API) == ref {
				c.shelf.forget(ref.Name)
			}
			return deleteObject(c, ref)
		}),
	}}
}

func applyFile(c *call) error {
	path := c.path(c.arg("PATH"))
	text, err := usertext.ReadFile(path, manifest.MaxFileSize)
	if err != nil {
		return err
	}
	expanded, err := c.Expand(string(text))
	if err != nil {
		return &usertext.Error{File: path, Err: err}
	}
	return c.applyDocuments(path, expanded)
}

func (c *call) applyDocuments(file, text string) error {
	documents, err := manifest.Parse(file, []byte(text))
	if err != nil {
		return err
	}
	for _, document := range documents {
		obj := document.Object
		kind, err := c.kindOfDocument(obj)
		if err == nil {
			if kind.Namespaced && obj.GetNamespace() == "" {
				obj.SetNamespace(c.namespace)
			}
			c.applied = append(c.applied, kind.Ref(obj.GetNamespace(), obj.GetName()))
			err = c.apply(obj)
		}
		if err != nil {
			return &usertext.Error{File: file, Line: document.Line, Err: err}
		}
	}
	return nil
}
