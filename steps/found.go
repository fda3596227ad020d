package steps

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func foundSteps() []Step {
	return []Step{{
		Phrase: `OLM finds these objects:`,
		Help: "Puts objects on the cluster all at once and with their status, as in a dump, and OLM carries on from there. " +
			"What a status takes for granted is made up: CRDs, RBAC and Deployments. OperatorGroups among them replace the one that " +
			`the namespace started with. Global catalogs are in the platform's namespace for them, "olm" by default. Simulator only: a real back end skips the scenario.`,
		Example: `When OLM finds these objects:
  """
  apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  metadata: {name: app}
  spec: {name: app, channel: stable, source: main, sourceNamespace: olm}
  status:
    state: UpgradePending
    currentCSV: app.v1.1.0
    installPlanRef: {name: install-gone, namespace: "${NAMESPACE}"}
  """
Then nothing is installed`,
		APIs: todaysAPIs, takes: aDocString, seeds: true, check: checkDocuments, run: seedDocuments,
	}, {
		Phrase: string(phrase.FindsObjectsIn),
		Help:   `The same, for the documents in a file, such as one that "olmspec import" wrote. Variables expand in it.`,
		Example: `When OLM finds the objects in "app-subscription.yaml"
Then "app" is installed at "1.1.0"`,
		APIs: todaysAPIs, seeds: true, check: checkDocuments, run: seedDocuments,
	}}
}

// Seeds reports whether the step needs a cluster.Seedable.
func (s *Step) Seeds() bool { return s.seeds }

func seedDocuments(c *call) error {
	seedable, ok := c.cluster.(cluster.Seedable)
	if !ok {
		return errors.New("this back end cannot be given objects with their status")
	}
	objects, err := c.foundObjects()
	if err != nil {
		return err
	}
	for _, obj := range objects {
		c.seen.note(obj)
		if ref := object.RefTo(obj); ref.Kind == object.OperatorGroup {
			if err := c.cluster.Delete(c.ctx, object.OperatorGroup.Ref(ref.Namespace, operatorGroupName)); err != nil && !apierrors.IsNotFound(err) {
				return err
			}
		}
	}
	return seedable.Seed(c.ctx, cluster.Found{Objects: objects})
}

func (c *call) foundObjects() (objects []object.Object, err error) {
	err = c.eachDocument(func(written *unstructured.Unstructured, kind object.Kind) error {
		// A misspelt field of a status would otherwise go unnoticed.
		written.SetGroupVersionKind(kind.GroupVersionKind)
		obj, err := object.TypedStrictly(written)
		objects = append(objects, obj)
		return err
	})
	return objects, err
}
