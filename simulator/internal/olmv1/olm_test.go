package olmv1_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/simulator"
)

// These tests cover what a scenario cannot say, or what no real back end could show. The rest is in features/extensions.

// rig is a simulated cluster that settles after each write.
type rig struct {
	testing.TB
	cluster cluster.Cluster
}

func newRig(tb testing.TB, chooser *chance.Chooser) rig {
	c, err := simulator.Backend{}.Open(tb.Context(), cluster.Options{API: cluster.V1, Chooser: chooser})
	must(tb, err)
	return rig{tb, c}
}

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func (r rig) settle() []cluster.Change {
	changes, err := r.cluster.Settle(r.Context())
	must(r, err)
	return changes
}

func (r rig) publish(content *catalogs.Catalog, err error) {
	must(r, err)
	must(r, r.cluster.Publish(r.Context(), cluster.Source{Name: "main", Content: content}))
	r.settle()
}

func (r rig) request(name, pkg, version string) {
	_, err := r.cluster.Apply(r.Context(), &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: ocv1.ClusterExtensionSpec{
		Namespace: metav1.NamespaceDefault,
		Source:    ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: &ocv1.CatalogFilter{PackageName: pkg, Version: version}},
	}})
	must(r, err)
}

func (r rig) install(pkg, version string) {
	r.request(pkg, pkg, version)
	r.settle()
}

// state is "<installed version> <reason>: <message>" of an extension's Progressing condition.
func (r rig) state(name string) string {
	obj, _, err := cluster.Find(r.Context(), r.cluster, object.ClusterExtension.Ref("", name))
	must(r, err)
	bundle, _ := cluster.InstalledBy(obj)
	progressing := meta.FindStatusCondition(obj.(*ocv1.ClusterExtension).Status.Conditions, ocv1.TypeProgressing)
	return fmt.Sprintf("%s %s: %s", bundle.Version, progressing.Reason, progressing.Message)
}

func (r rig) expect(name, start string) {
	r.Helper()
	if got := r.state(name); !strings.HasPrefix(got, start) {
		r.Errorf("extension %q:\n got %s\nwant %s", name, got, start)
	}
}

func chain(versions ...string) []catalogs.Row {
	rows := make([]catalogs.Row, len(versions))
	for i, version := range versions {
		rows[i] = catalogs.Row{Package: "app", Version: version, Provides: "app.example.com/v1/Widget"}
		if i > 0 {
			rows[i].Replaces = versions[i-1]
		}
	}
	return rows
}

func TestRivalsGoInOrderOfCreationUnlessTheyWaited(t *testing.T) {
	for waited, want := range map[bool][]string{false: {"zulu"}, true: {"zulu", "alfa"}} {
		var winners []string
		for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = scripts[1:] {
			chooser := chance.Replay(scripts[0])
			r := newRig(t, chooser)
			r.request("zulu", "app", "")
			r.request("alfa", "app", "")
			if waited {
				r.settle()
			}
			r.publish(catalogs.FromRows(chain("1.0.0")))
			for _, name := range []string{"zulu", "alfa"} {
				if !strings.HasSuffix(r.state(name), "cannot be managed by operator-controller") {
					r.expect(name, "1.0.0 Succeeded")
					winners = append(winners, name)
				}
			}
			scripts = append(scripts, chooser.Untried()...)
		}
		if !slices.Equal(winners, want) {
			t.Errorf("waited %v: the alternatives' winners are %v, want %v", waited, winners, want)
		}
	}
}

func TestABundleThatRendersTheSameObjectsIsShownButNotUpgradedFrom(t *testing.T) {
	content, err := catalogs.FromRows(chain("1.0.0", "1.1.0", "1.2.0"))
	for _, version := range []string{"1.0.0", "1.1.0"} {
		must(t, err)
		content, err = content.WithCSVPatch("app", version, []byte(`spec: {install: {spec: {deployments: [], permissions: []}}}`))
	}
	r := newRig(t, nil)
	r.publish(content, err)
	r.install("app", "1.0.0")
	r.install("app", "")
	r.expect("app", "1.1.0 Succeeded")
}

func bundleBlob(version, image, apiVersion string) string {
	return fmt.Sprintf(`{"schema": "olm.bundle", "package": "app", "name": "app.v%s", "image": %q, "properties": [
		{"type": "olm.package", "value": {"packageName": "app", "version": %[1]q}},
		{"type": "olm.gvk", "value": {"group": "app.example.com", "kind": "Widget", "version": %[3]q}}]}`, version, image, apiVersion)
}

func fileCatalog(bundles ...string) (*catalogs.Catalog, error) {
	return catalogs.FromContent([]byte(`{"schema": "olm.package", "name": "app", "defaultChannel": "stable"}
		{"schema": "olm.channel", "package": "app", "name": "stable", "entries": [{"name": "app.v1.0.0"}, {"name": "app.v2.0.0", "replaces": "app.v1.0.0"}]}
		` + strings.Join(bundles, "\n")))
}

func TestCRDsMadeFromPropertiesNeverHoldAnUpgradeBack(t *testing.T) {
	r := newRig(t, nil)
	r.publish(fileCatalog(bundleBlob("1.0.0", "example.com/app:v1", "v1alpha1"), bundleBlob("2.0.0", "example.com/app:v2", "v2")))
	r.install("app", "1.0.0")
	r.install("app", "")
	r.expect("app", "2.0.0 Succeeded")
}

func TestAMalformedImageReferenceBlocks(t *testing.T) {
	r := newRig(t, nil)
	r.publish(fileCatalog(bundleBlob("1.0.0", "example.com/app:v1", "v1"), bundleBlob("2.0.0", "app:v2", "v1")))
	r.install("app", "")
	r.expect("app", ` Blocked: error for resolved bundle "app.v2.0.0" with version "2.0.0": error parsing image reference "app:v2": repository name must be canonical`)
}

func TestAnInstalledBundleNeedsNoImage(t *testing.T) {
	r := newRig(t, nil)
	r.publish(fileCatalog(bundleBlob("1.0.0", "example.com/app:v1", "v1"), bundleBlob("2.0.0", "example.com/app:v2", "v1")))
	r.install("app", "")
	r.publish(fileCatalog(bundleBlob("1.0.0", "app:v1", "v1"), bundleBlob("2.0.0", "app:v2", "v1")))
	r.expect("app", "2.0.0 Succeeded")
}

func TestRealBundles(t *testing.T) {
	var library catalogs.Library
	content, err := library.Load(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "")
	for _, test := range []struct{ pkg, from, to, want string }{
		{"argocd-operator", "0.5.0", "", "0.7.0 Succeeded"},
		{"rabbitmq-cluster-operator", "2.0.0", "", "2.1.0 Succeeded"},
		{"rabbitmq-messaging-topology-operator", "1.14.2", "", "1.14.2 Retrying: validating bundle"},
		{"prometheus", "0.37.0", "0.37.0", ` Retrying: error for resolved bundle "prometheusoperator.0.37.0" with version "0.37.0": ` +
			`failed to get release state using server-side dry-run: error while running post render on files`},
	} {
		r := newRig(t, nil)
		r.publish(content, err)
		r.install(test.pkg, test.from)
		r.install(test.pkg, test.to)
		r.expect(test.pkg, test.want)
	}
}

func TestACatalogAppliedByHandCannotBePulled(t *testing.T) {
	r := newRig(t, nil)
	_, err := r.cluster.Apply(t.Context(), &ocv1.ClusterCatalog{ObjectMeta: metav1.ObjectMeta{Name: "own"}, Spec: ocv1.ClusterCatalogSpec{
		Source: ocv1.CatalogSource{Type: ocv1.SourceTypeImage, Image: &ocv1.ImageSource{Ref: "example.com/index:v1"}},
	}})
	must(t, err)
	r.install("app", "")
	r.expect("app", ` Retrying: error walking catalogs: error getting package "app" from catalog "own": catalog "own" is not being served`)
}

func TestRetriesWriteNothing(t *testing.T) {
	r := newRig(t, nil)
	r.publish(catalogs.FromRows(chain("1.0.0")))
	r.install("app", "")
	r.request("twin", "app", "")
	r.install("missing", "")
	_, err := r.cluster.Patch(t.Context(), object.Namespace.Ref("", metav1.NamespaceDefault), []byte(`{"metadata": {"labels": {"touched": "yes"}}}`))
	must(t, err)
	if changes := r.settle(); len(changes) != 1 {
		t.Errorf("an unrelated write led to %d changes", len(changes))
	}
}

// BenchmarkPinMoveUnpin is a scenario of six steps, without the steps.
func BenchmarkPinMoveUnpin(b *testing.B) {
	content, err := catalogs.FromRows(chain("1.0.0", "1.1.0", "1.2.0"))
	b.ReportAllocs()
	for b.Loop() {
		r := newRig(b, nil)
		r.publish(content, err)
		r.install("app", "1.0.0")
		r.expect("app", "1.0.0 Succeeded")
		_, err := r.cluster.Patch(b.Context(), object.ClusterExtension.Ref("", "app"), []byte(`{"spec": {"source": {"catalog": {"version": null}}}}`))
		must(b, err)
		r.settle()
		r.expect("app", "1.2.0 Succeeded")
	}
}
