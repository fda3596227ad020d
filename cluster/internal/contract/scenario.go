package contract

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
)

// scenario is an open cluster with a namespace. Its methods fail the test on an error.
type scenario struct {
	*testing.T
	backend   cluster.Backend
	api       cluster.API
	cluster   cluster.Cluster
	namespace string
	history   cluster.History
	close     func()
}

func open(t *testing.T, backend cluster.Backend, api cluster.API) *scenario {
	t.Helper()
	// The test's context ends before its cleanup, which a back end would take for an interruption.
	ctx := context.WithoutCancel(t.Context())
	c, err := backend.Open(ctx, cluster.Options{API: api, Chooser: &chance.Chooser{}})
	if err != nil {
		t.Fatal(err)
	}
	s := &scenario{T: t, backend: backend, api: api, cluster: c, namespace: c.Site().Namespace("main")}
	s.close = sync.OnceFunc(func() {
		if err := c.Close(ctx); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.close)
	s.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, s.namespace)
	if api == cluster.V0 {
		s.apply(`{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: all, namespace: %s}, spec: {}}`, s.namespace)
	}
	return s
}

func (s *scenario) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scenario) tryApply(manifest string, args ...any) error {
	s.Helper()
	obj := &unstructured.Unstructured{}
	s.must(yaml.Unmarshal(fmt.Appendf(nil, manifest, args...), obj))
	_, err := s.cluster.Apply(s.Context(), obj)
	return err
}

func (s *scenario) apply(manifest string, args ...any) {
	s.Helper()
	s.must(s.tryApply(manifest, args...))
}

func (s *scenario) list(kind object.Kind, namespace string) []object.Object {
	s.Helper()
	objects, err := s.cluster.List(s.Context(), kind, namespace)
	s.must(err)
	return objects
}

func (s *scenario) names(kind object.Kind, namespace string) []string {
	s.Helper()
	var names []string
	for _, obj := range s.list(kind, namespace) {
		names = append(names, obj.GetName())
	}
	return names
}

func (s *scenario) source(name string, rows ...catalogs.Row) cluster.Source {
	s.Helper()
	content, err := catalogs.FromRows(rows)
	s.must(err)
	return cluster.Source{Name: name, Namespace: s.cluster.Site().CatalogNamespace(), Content: content}
}

func (s *scenario) publish(sources ...cluster.Source) {
	s.Helper()
	s.must(s.cluster.Publish(s.Context(), sources...))
	s.settle()
}

// request asks for a package: on v0 from the catalog "main", and on v1 from any.
func (s *scenario) request(pkg string) {
	s.Helper()
	if s.api == cluster.V0 {
		s.apply(`{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: %s, namespace: %s},
			spec: {name: %[1]s, channel: stable, source: main, sourceNamespace: %[3]s}}`, pkg, s.namespace, s.cluster.Site().CatalogNamespace())
		return
	}
	s.apply(`{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: %s},
		spec: {namespace: %s, source: {sourceType: Catalog, catalog: {packageName: %[1]s}}}}`, pkg, s.namespace)
}

func (s *scenario) settle() []cluster.Change {
	s.Helper()
	changes, err := s.cluster.Settle(s.Context())
	s.must(err)
	for _, change := range changes {
		_ = s.history.Record(change) // Settle reports loops
	}
	return changes
}

// wantInstalled compares what is installed with bundles written as "catalog/name".
func (s *scenario) wantInstalled(want ...string) {
	s.Helper()
	var got []string
	for _, obj := range s.list(s.api.InstallKind(), "") {
		if bundle, installed := cluster.InstalledBy(obj); installed {
			got = append(got, bundle.Catalog+"/"+bundle.Name)
		}
	}
	slices.Sort(got)
	expect(s, "installed bundles", got, want)
}

func expect[T any](s *scenario, what string, got, want T) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}
