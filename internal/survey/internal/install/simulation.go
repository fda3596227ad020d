package install

import (
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/whatif"
)

// simulated is what the simulator's clusters can do besides.
type simulated interface {
	ability.Upgradable
	ability.Discoverable
	CompareWith(others []platform.Platform)
	Alike() []platform.Platform
}

// simulation is one cluster that takes steps.
type simulation struct {
	Setting
	bench   *Bench
	chooser *chance.Chooser

	session   *whatif.Session
	cluster   simulated
	platform  platform.Platform
	inventory inventory
	content   Digest
	addOns    []string
	// passed names the bundles of all its steps.
	passed []string
	// unreleased is the last bundle, if OLM v1 wrote no release for it.
	unreleased *catalogs.Bundle
}

// takeAll returns the outcome of the last step, or of the first that does not work.
func (s *simulation) takeAll(ctx context.Context, steps []*Step) *Outcome {
	o := new(Outcome)
	for i := 0; i < len(steps) && o.Works(); i++ {
		o.Failure, o.Unknown = s.take(ctx, steps[i])
	}
	o.content, o.AddOns, o.platforms = s.content, slices.Clone(s.addOns), []platform.Platform{steps[len(steps)-1].Platform}
	if s.session != nil && s.platform == o.platforms[0] {
		o.Doubts, o.platforms = slices.Clone(s.session.Warnings), append(o.platforms, s.cluster.Alike()...)
	}
	if o.Failure != nil {
		o.Failure.Setting, o.Failure.Chance, o.Failure.AddOns, o.Failure.Gist = s.Setting, s.chooser.Answers(), o.AddOns, o.Failure.gist()
	}
	return o
}

func (s *simulation) take(ctx context.Context, step *Step) (*Failure, error) {
	s.bench.Simulated++
	var manifests []*catalogs.Manifests
	for _, bundle := range step.To {
		m, err := bundle.Manifests()
		if err != nil {
			return &Failure{Step: step, Message: err.Error(), Manifest: Manifest{Bundle: bundle}}, nil //nolint:nilerr // OLM could not read it either.
		}
		manifests, s.passed = append(manifests, m), append(s.passed, bundle.Name)
	}
	if err := s.write(ctx, step, manifests); err != nil {
		return nil, err
	}
	changes, err := s.session.Settle(ctx)
	if err != nil {
		return nil, err
	}
	changed := s.inventory.record(changes)
	if failure := s.failureOf(step, changes); failure != nil {
		return failure, nil
	}
	content := join(Empty(s.Setting, step.Platform).Content, s.bench.DigestOf(step.To), s.inventory.digest())
	switch {
	case step.Moves() && s.unreleased != nil:
		content = s.content
	case step.Moves():
	case s.API == cluster.V1 && !changed:
		// The release, which no object shows, is still that of the bundle before.
		s.unreleased, content = step.To[0], join(content, s.content)
	default:
		s.unreleased = nil
	}
	s.content = content
	return nil, nil
}

func (s *simulation) write(ctx context.Context, step *Step, manifests []*catalogs.Manifests) error {
	var request []object.Object
	switch {
	case s.session == nil:
		session, err := whatif.State{API: s.API, Platform: step.Platform, Found: cluster.Found{CatalogNamespace: catalogNamespace}}.Open(ctx, s.chooser)
		if err != nil {
			return err
		}
		s.session, s.cluster, request = session, session.Cluster.(simulated), s.request(session.Site(), step.To[0].Package)
		s.inventory = inventory{objects: map[object.Ref]object.Object{}, digests: map[object.Ref]Digest{}}
		s.standOn(step.Platform)
	case step.Moves():
		s.standOn(step.Platform)
		return s.cluster.Upgrade(ctx, step.Platform)
	}
	addOns, err := s.lackingAddOns(ctx, manifests)
	if err == nil {
		err = s.session.Publish(ctx, cluster.Source{Name: Catalog, Namespace: catalogNamespace, Content: s.bench.offer(step)})
	}
	for _, obj := range append(request, addOns...) {
		if err == nil {
			_, err = s.session.Apply(ctx, obj)
		}
	}
	return err
}

// catalogNamespace is the same on every platform, so that the objects are.
const catalogNamespace = "olm"

// standOn compares only within a distribution, as those differ in more than the simulator asks.
func (s *simulation) standOn(on platform.Platform) {
	s.platform = on
	s.cluster.CompareWith(slices.DeleteFunc(slices.Clone(s.bench.platforms), func(other platform.Platform) bool {
		return other == on || other.IsOpenShift() != on.IsOpenShift()
	}))
}

// request is all that a user creates to follow a package.
func (s *simulation) request(site cluster.Site, pkg string) []object.Object {
	home := site.Namespace(Namespace)
	objects := []object.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}}}
	if s.API == cluster.V1 {
		source := ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: &ocv1.CatalogFilter{PackageName: pkg}}
		// A package's name can be too long for a release.
		return append(objects, &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: "extension"}, Spec: ocv1.ClusterExtensionSpec{Namespace: home, Source: source}})
	}
	group := whatif.Group()
	for _, name := range Targets(s.Mode) {
		if group.Spec.TargetNamespaces = append(group.Spec.TargetNamespaces, site.Namespace(name)); name != Namespace {
			objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: site.Namespace(name)}})
		}
	}
	group.Namespace = home
	return append(objects, group, &v1alpha1.Subscription{
		ObjectMeta: metav1.ObjectMeta{Name: pkg, Namespace: home},
		Spec: &v1alpha1.SubscriptionSpec{
			Package: pkg, Channel: Channel, CatalogSource: Catalog, CatalogSourceNamespace: catalogNamespace, InstallPlanApproval: v1alpha1.ApprovalAutomatic,
		},
	})
}

// lackingAddOns returns a CRD for each add-on's kind that the bundles use, and that neither they nor the cluster serve.
func (s *simulation) lackingAddOns(ctx context.Context, manifests []*catalogs.Manifests) ([]object.Object, error) {
	if !s.AddOns {
		return nil, nil
	}
	var used []schema.GroupVersionKind
	shipped := map[string]bool{}
	for _, m := range manifests {
		for _, other := range m.Others {
			used = append(used, other.GroupVersionKind())
		}
		for _, api := range m.CSV.Spec.NativeAPIs {
			used = append(used, schema.GroupVersionKind(api))
		}
		for _, crd := range m.CRDs {
			shipped[crd.Spec.Group] = true
		}
	}
	var crds []object.Object
	for _, gvk := range used {
		name := fmt.Sprintf("%s/%s", gvk.GroupVersion(), gvk.Kind)
		if !s.isAddOn(gvk) || shipped[gvk.Group] || slices.Contains(s.addOns, name) {
			continue
		}
		if served, err := s.cluster.Serves(ctx, gvk); err != nil {
			return nil, err
		} else if !served {
			s.addOns, crds = append(s.addOns, name), append(crds, platform.OpenCRD(platform.Describe(gvk).Kind, gvk.Version))
		}
	}
	return crds, nil
}

// isAddOn takes what OpenShift comes with for an add-on elsewhere. A version that OpenShift has dropped is no add-on there.
func (s *simulation) isAddOn(gvk schema.GroupVersionKind) bool {
	return gvk.Group == "autoscaling.k8s.io" || !s.platform.IsOpenShift() && platform.Knows(gvk) && platform.Describe(gvk).Server != platform.BuiltIn
}
