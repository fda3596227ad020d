// Package simulator is a cluster with OLM in process: an object store and small controllers, stepped to a fixed
// point. It has no goroutines, sleeps or clock, so the same scenario always gives the same changes.
package simulator

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/olmv0"
	"github.com/olmspec/olmspec/simulator/internal/olmv1"
	"github.com/olmspec/olmspec/simulator/internal/store"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// KubernetesVersion is the one that simulated clusters have, unless a platform is named.
const KubernetesVersion = "1.34.3"

// Backend opens simulated clusters. The zero value is ready for use.
type Backend struct{}

// Open implements cluster.Backend.
func (Backend) Open(_ context.Context, options cluster.Options) (cluster.Cluster, error) {
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	objects := &store.Store{}
	w := &world.World{
		API:              options.API,
		CatalogNamespace: options.Platform.CatalogNamespace(),
		Store:            objects,
		Server:           kube.NewServer(options.API, options.Platform, objects),
		Variants:         options.Variants,
		Gates:            options.Gates,
		Chooser:          options.Chooser,
		Warn:             options.Warn,
	}
	w.Server.Warn = options.Warn
	s := &simulation{world: w, lastApplied: map[object.Ref]object.Object{}}
	switch options.API {
	case cluster.V0:
		s.olm = olmv0.New(w)
	case cluster.V1:
		s.olm = olmv1.New(w)
	case cluster.April2023, cluster.October2023:
		s.olm = olm2023.New(w)
	default:
		return nil, fmt.Errorf("OLM API %q is not simulated", options.API)
	}
	s.world.Server.EnsureNamespace(metav1.NamespaceDefault)
	s.world.Server.EnsureNamespace(w.CatalogNamespace)
	objects.Drain()
	return s, nil
}

// OLMVersion implements cluster.Backend.
func (Backend) OLMVersion(_ context.Context, api cluster.API) (string, error) {
	switch api {
	case cluster.V0:
		return "0.46.0", nil
	case cluster.V1:
		return "1.11.0", nil
	case cluster.April2023:
		return "0.0.2", nil
	default:
		return "0.6.0", nil
	}
}

// Close implements cluster.Backend.
func (Backend) Close(context.Context) error { return nil }

type simulation struct {
	world       *world.World
	olm         world.OLM
	lastApplied map[object.Ref]object.Object
	history     cluster.History
}

func (s *simulation) Publish(_ context.Context, sources ...cluster.Source) error {
	for _, source := range sources {
		if err := s.olm.Publish(source); err != nil {
			return fmt.Errorf("catalog %q: %w", source.Name, err)
		}
	}
	return nil
}

func (s *simulation) Delete(_ context.Context, ref object.Ref) error {
	return s.world.Server.Delete(ref)
}

func (s *simulation) List(_ context.Context, kind object.Kind, namespace string) ([]object.Object, error) {
	if olm, ok := s.olm.(*olmv0.OLM); ok && kind == object.PackageManifest {
		return olm.PackageManifests(namespace)
	}
	objects, err := s.world.Server.List(kind, kind.Ref(namespace, "").Namespace)
	return slices.DeleteFunc(objects, platform.IsStandIn), err
}

// Serves implements ability.Discoverable.
func (s *simulation) Serves(_ context.Context, gvk schema.GroupVersionKind) (bool, error) {
	return s.world.Server.Serves(gvk), nil
}

// Upgrade implements ability.Upgradable. OLM restarts, and so looks at everything again.
func (s *simulation) Upgrade(_ context.Context, to platform.Platform) error {
	s.world.Server.Upgrade(to)
	s.world.Store.Touch()
	return nil
}

// CompareWith starts to track on which of some other platforms all would go the same from now on.
func (s *simulation) CompareWith(others []platform.Platform) {
	s.world.Server.Alike = slices.Clone(others)
}

// Alike returns those of the compared platforms on which nothing so far would have gone another way.
func (s *simulation) Alike() []platform.Platform { return slices.Clone(s.world.Server.Alike) }

func (s *simulation) Site() cluster.Site { return site{s.world.CatalogNamespace} }

func (s *simulation) Close(context.Context) error { return nil }

type site struct{ catalogNamespace string }

func (site) Namespace(name string) string { return "olmspec-" + name }

func (s site) CatalogNamespace() string { return s.catalogNamespace }

func (site) BundleImage(_ string, bundle *catalogs.Bundle) string { return bundle.Image }
