package olmv0

import (
	"encoding/json"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/object"
)

// step is one object for a plan to apply. The object is a template, which is copied for each attempt.
type step struct {
	bundle   *unpackedBundle
	template object.Object
}

// stepsOf lists a bundle's CSV, its other manifests, and the RBAC that the CSV asks for.
//
// Upstream: pkg/controller/registry/resolver/steps.go, NewStepResourceFromBundle.
func stepsOf(bundle *unpackedBundle) []step {
	steps := []step{{bundle, bundle.csv}}
	for _, crd := range bundle.manifests.CRDs {
		steps = append(steps, step{bundle, crd})
	}
	accounts := sets.New(defaultAccount)
	for _, manifest := range bundle.manifests.Others {
		steps = append(steps, step{bundle, manifest})
		if manifest.GetKind() == object.ServiceAccount.Kind {
			accounts.Insert(manifest.GetName())
		}
	}
	for _, obj := range rbacFor(bundle.csv, accounts) {
		steps = append(steps, step{bundle, obj})
	}
	if !bundle.inline() {
		useFirstCopies(steps)
	}
	return steps
}

// useFirstCopies is for an object that is in two files. A step finds its manifest by kind and name, so both get the first.
//
// Upstream: pkg/controller/operators/catalog/manifests.go, ManifestForStep.
func useFirstCopies(steps []step) {
	first := make(map[object.Ref]step, len(steps))
	for i, s := range steps {
		ref := object.Ref{Kind: object.Kind{GroupVersionKind: s.kind()}, Name: s.template.GetName()}
		if earlier, found := first[ref]; found {
			steps[i] = earlier
		}
		first[ref] = steps[i]
	}
}

func (s step) kind() schema.GroupVersionKind {
	if manifest, ok := s.template.(*unstructured.Unstructured); ok {
		return manifest.GroupVersionKind()
	}
	return object.KindOf(s.template).GroupVersionKind
}

func (s step) rank() int {
	switch s.kind().Kind {
	case object.ClusterServiceVersion.Kind:
		return 0
	case object.CustomResourceDefinition.Kind:
		return 1
	default:
		return 2
	}
}

// listing is the step as a plan's status shows it. Of all manifests it carries only an inline bundle's CSV, which
// is the one place where such a plan names its packages and versions.
func (s step) listing() *v1alpha1.Step {
	kind := s.kind()
	resource := v1alpha1.StepResource{
		CatalogSource: s.bundle.Catalog.Name, CatalogSourceNamespace: s.bundle.Catalog.Namespace,
		Group: kind.Group, Version: kind.Version, Kind: kind.Kind, Name: s.template.GetName(),
	}
	if csv, ok := s.template.(*serviceVersion); ok && s.bundle.inline() {
		manifest, _ := json.Marshal(csv) // It was decoded from JSON.
		resource.Manifest = string(manifest)
	}
	if kind.Kind == "Secret" {
		resource.Kind = "BundleSecret"
	}
	return &v1alpha1.Step{Resolving: s.bundle.csv.Name, Resource: resource, Status: v1alpha1.StepStatusUnknown}
}
