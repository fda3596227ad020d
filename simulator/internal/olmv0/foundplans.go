package olmv0

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olmv0"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// adoptPlan gives an unfinished plan that was found its steps. Those that carry their manifests are run as they
// are. A dump lacks the manifests of bundle images, which OLM keeps in ConfigMaps, so those come from the catalogs.
//
// Upstream: pkg/controller/operators/catalog/manifests.go, ManifestForStep.
func (o *OLM) adoptPlan(plan *v1alpha1.InstallPlan) error {
	var serial int
	if _, err := fmt.Sscanf(plan.Name, "install-%d", &serial); err == nil {
		o.plans = max(o.plans, serial)
	}
	if phase := plan.Status.Phase; phase != v1alpha1.InstallPlanPhaseInstalling && phase != v1alpha1.InstallPlanPhaseRequiresApproval {
		return nil // OLM moves a plan on from no other phase.
	}
	given, lacking, err := givenSteps(plan)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", object.RefTo(plan), err)
	case len(given) > 0 && len(lacking) == 0:
		o.work[plan.UID] = given
		return nil
	default:
		return o.rebuildPlan(plan, given, lacking)
	}
}

// givenSteps has an entry for each of a plan's steps, without a template if it is done or has no manifest. It also
// names the bundles whose manifests are lacking.
func givenSteps(plan *v1alpha1.InstallPlan) (steps []step, lacking []string, _ error) {
	for i, listed := range plan.Status.Plan {
		if listed == nil {
			return nil, nil, fmt.Errorf("status.plan[%d] is empty", i)
		}
		csv := &serviceVersion{ObjectMeta: metav1.ObjectMeta{Namespace: plan.Namespace, Name: listed.Resolving}}
		csv.SetGroupVersionKind(object.ClusterServiceVersion.GroupVersionKind)
		s := step{bundle: &unpackedBundle{csv: csv, manifests: &catalogs.Manifests{}}}
		s.bundle.Install = resolver.Install{Bundle: &catalogs.Bundle{}, Catalog: types.NamespacedName{Namespace: listed.Resource.CatalogSourceNamespace, Name: listed.Resource.CatalogSource}}
		if listed.Status != v1alpha1.StepStatusCreated && listed.Status != v1alpha1.StepStatusPresent {
			var err error
			if s.template, err = templateOf(listed.Resource, plan.Name); err != nil {
				return nil, nil, fmt.Errorf("status.plan[%d].resource.manifest: %w", i, err)
			} else if s.template == nil {
				lacking = append(lacking, listed.Resolving)
			}
		}
		steps = append(steps, s)
	}
	return steps, lacking, nil
}

// templateOf reads a step's manifest. It is nil if there is none, or only a reference to an unpacked bundle.
func templateOf(resource v1alpha1.StepResource, planName string) (object.Object, error) {
	if resource.Manifest == "" {
		return nil, nil
	}
	manifest := &unstructured.Unstructured{}
	if err := utiljson.Unmarshal([]byte(resource.Manifest), &manifest.Object); err != nil {
		return nil, fmt.Errorf("it is not a JSON object: %w", err)
	}
	if manifest.Object == nil || manifest.Object["catalogSourceName"] != nil {
		return nil, nil
	}
	// OLM goes by the step's kind, whatever the manifest says.
	manifest.SetKind(strings.Replace(resource.Kind, "BundleSecret", "Secret", 1))
	if manifest.GetAPIVersion() == "" {
		manifest.SetAPIVersion(schema.GroupVersion{Group: resource.Group, Version: resource.Version}.String())
	}
	switch resource.Kind {
	case object.ClusterServiceVersion.Kind:
		manifest.SetGroupVersionKind(object.ClusterServiceVersion.GroupVersionKind)
		manifest.SetAnnotations(labels.Merge(labels.Set{cluster.CatalogAnnotation: resource.CatalogSource}, manifest.GetAnnotations()))
	case object.Subscription.Kind:
		if manifest.Object["spec"] == nil {
			return nil, errors.New("the Subscription has no spec")
		}
		manifest.SetGroupVersionKind(object.Subscription.GroupVersionKind)
		manifest.SetAnnotations(labels.Merge(manifest.GetAnnotations(), labels.Set{generatedByAnnotation: planName}))
	case object.CustomResourceDefinition.Kind:
	default:
		return manifest, nil
	}
	delete(manifest.Object, "status")
	return object.Typed(manifest)
}

// rebuildPlan makes a plan's steps from its bundles. A given step takes the place of the one for the same object.
func (o *OLM) rebuildPlan(plan *v1alpha1.InstallPlan, given []step, lacking []string) error {
	names := slices.Clone(plan.Spec.ClusterServiceVersionNames)
	for _, name := range lacking {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil // OLM ignores a plan with nothing to do.
	}
	installs, ok := o.installsOf(plan, names)
	if !ok {
		o.Warn(fmt.Sprintf("%s is not run, since neither its steps nor any catalog have the manifests of all of %q", object.RefTo(plan), names))
		return nil
	}
	bundles, err := o.unpack(plan.Namespace, installs)
	if err != nil {
		return err
	}
	steps := o.orderSteps(bundles, plan.Name)
	for _, s := range given {
		if s.template == nil {
			continue
		}
		same := func(made step) bool {
			return made.kind().Kind == s.kind().Kind && made.template.GetName() == s.template.GetName()
		}
		if i := slices.IndexFunc(steps, same); i >= 0 {
			steps[i].template = s.template
		} else {
			steps = append(steps, s)
		}
	}
	o.storePlan(object.ShallowCopy(plan), steps)
	return nil
}

// installsOf takes the named bundles from a resolution, or from a plan's lookups where the catalogs have moved on.
func (o *OLM) installsOf(plan *v1alpha1.InstallPlan, names []string) ([]resolver.Install, bool) {
	var resolved, installs []resolver.Install
	if group := o.soleGroup(plan.Namespace); group != nil {
		problem := o.problemOf(group, store.List[*v1alpha1.Subscription](o.Store, plan.Namespace))
		problem.Chooser = nil
		decision, _ := resolver.Resolve(problem) // If it fails, the plan's lookups may still name the bundles.
		resolved = decision.Installs
	}
	for _, lookup := range plan.Status.BundleLookups {
		if install, ok := o.lookUp(lookup); ok {
			resolved = append(resolved, install)
		}
	}
	for _, name := range names {
		at := slices.IndexFunc(resolved, func(i resolver.Install) bool { return i.Bundle.Name == name })
		if at < 0 {
			return nil, false
		}
		installs = append(installs, resolved[at])
	}
	return installs, true
}

func (o *OLM) lookUp(lookup v1alpha1.BundleLookup) (resolver.Install, bool) {
	ref := lookup.CatalogSourceRef
	if ref == nil {
		return resolver.Install{}, false
	}
	catalog := store.Get[*v1alpha1.CatalogSource](o.Store, ref.Namespace, ref.Name)
	if catalog == nil || o.published[catalog.UID].Content == nil {
		return resolver.Install{}, false
	}
	for _, p := range o.published[catalog.UID].Content.Packages() {
		if bundle := p.Bundle(lookup.Identifier); bundle != nil {
			source := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
			return resolver.Install{Bundle: bundle, Catalog: source, Replaces: lookup.Replaces, Properties: lookup.Properties}, true
		}
	}
	return resolver.Install{}, false
}
