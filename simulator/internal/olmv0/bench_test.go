package olmv0_test

import (
	"fmt"
	"testing"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator"
)

// rig drives a simulated cluster without steps, so that benchmarks measure the controllers.
type rig struct {
	testing.TB
	cluster.Cluster
}

const namespace = "work"

func newRig(tb testing.TB, content *catalogs.Catalog) rig {
	c, err := simulator.Backend{}.Open(tb.Context(), cluster.Options{API: cluster.V0})
	r := rig{tb, c}
	r.must(err)
	r.apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	r.apply(&operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "group", Namespace: namespace}})
	r.publish(content)
	return r
}

func (r rig) must(err error) {
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) settle(err error) {
	r.must(err)
	_, err = r.Settle(r.Context())
	r.must(err)
}

func (r rig) apply(obj object.Object) {
	_, err := r.Apply(r.Context(), obj)
	r.settle(err)
}

func (r rig) publish(content *catalogs.Catalog) {
	r.settle(r.Publish(r.Context(), cluster.Source{Name: "main", Namespace: r.Site().CatalogNamespace(), Content: content}))
}

func (r rig) subscribe(pkg, startingCSV string) {
	r.apply(&v1alpha1.Subscription{
		ObjectMeta: metav1.ObjectMeta{Name: pkg, Namespace: namespace},
		Spec: &v1alpha1.SubscriptionSpec{
			Package: pkg, Channel: "stable", StartingCSV: startingCSV,
			CatalogSource: "main", CatalogSourceNamespace: r.Site().CatalogNamespace(),
		},
	})
}

func (r rig) expectInstalled(name string) {
	csv, _, err := cluster.Find(r.Context(), r, object.ClusterServiceVersion.Ref(namespace, name))
	r.must(err)
	if _, installed := cluster.InstalledBy(csv); !installed {
		r.Fatalf("%s is not installed", name)
	}
}

func catalogOf(tb testing.TB, rows ...catalogs.Row) *catalogs.Catalog {
	content, err := catalogs.FromRows(rows)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func BenchmarkInstallThenUpgrade(b *testing.B) {
	app := catalogs.Row{Package: "app", Version: "1.0.0", Requires: "db"}
	db := catalogs.Row{Package: "db", Version: "1.0.0", Provides: "db.example.com/v1/Cluster"}
	before, after := catalogOf(b, app, db), catalogOf(b, app, db, catalogs.Row{Package: "app", Version: "1.1.0", Replaces: "1.0.0", Requires: "db"})
	for b.Loop() {
		r := newRig(b, before)
		r.subscribe("app", "")
		r.publish(after)
		r.expectInstalled("app.v1.1.0")
	}
}

func Benchmark198Upgrades(b *testing.B) {
	var rows []catalogs.Row
	for i := 1; i <= 199; i++ {
		rows = append(rows, catalogs.Row{Package: "app", Version: fmt.Sprintf("1.%d.0", i), Replaces: fmt.Sprintf("1.%d.0", i-1), Provides: "example.com/v1/App"})
	}
	content := catalogOf(b, rows...)
	for b.Loop() {
		r := newRig(b, content)
		r.subscribe("app", "app.v1.1.0")
		r.expectInstalled("app.v1.199.0")
	}
}

func Benchmark100Subscriptions(b *testing.B) {
	var rows []catalogs.Row
	for i := range 100 {
		rows = append(rows, catalogs.Row{Package: fmt.Sprint("app", i), Version: "1.0.0", Provides: fmt.Sprintf("app%d.example.com/v1/App", i)})
	}
	content := catalogOf(b, rows...)
	for b.Loop() {
		r := newRig(b, content)
		for _, row := range rows {
			r.subscribe(row.Package, "")
		}
		r.expectInstalled("app99.v1.0.0")
	}
}
