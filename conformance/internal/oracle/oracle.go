// Package oracle runs OLM's own step resolver in process, unmodified, on the problems that ours is given.
package oracle

import (
	"context"
	"io"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/clientset/versioned"
	typed "github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/clientset/versioned/typed/operators/v1alpha1"
	v1listers "github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/listers/operators/v1"
	listers "github.com/operator-framework/operator-lifecycle-manager/pkg/api/client/listers/operators/v1alpha1"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry/resolver"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/lib/operatorlister"
	"github.com/operator-framework/operator-registry/pkg/client"
	"github.com/sirupsen/logrus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/olmspec/olmspec/resolver/olmv0"
)

// GlobalNamespace holds the catalogs that every namespace sees.
const GlobalNamespace = "olm"

// Oracle is upstream's resolver with a cluster's worth of listers. It is for one goroutine.
type Oracle struct {
	catalogs, subscriptions, csvs, groups cache.Indexer

	lister  operatorlister.OperatorLister
	api     *apiServer
	servers servers
	// sources is made once, because upstream leaves a goroutine asleep for each catalog that it has listed.
	sources *resolver.RegistrySourceProvider
	steps   resolver.StepResolver
	log     *logrus.Logger
}

// New returns an oracle with no catalogs.
func New() *Oracle {
	newIndexer := func() cache.Indexer {
		return cache.NewIndexer(cache.MetaNamespaceKeyFunc, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	}
	o := &Oracle{
		catalogs: newIndexer(), subscriptions: newIndexer(), csvs: newIndexer(), groups: newIndexer(),
		lister: operatorlister.NewLister(), api: &apiServer{}, servers: servers{}, log: logrus.New(),
	}
	o.log.SetOutput(io.Discard)
	o.log.SetLevel(logrus.PanicLevel)
	alpha := o.lister.OperatorsV1alpha1()
	alpha.RegisterCatalogSourceLister(metav1.NamespaceAll, listers.NewCatalogSourceLister(o.catalogs))
	alpha.RegisterSubscriptionLister(metav1.NamespaceAll, listers.NewSubscriptionLister(o.subscriptions))
	alpha.RegisterClusterServiceVersionLister(metav1.NamespaceAll, listers.NewClusterServiceVersionLister(o.csvs))
	o.lister.OperatorsV1().RegisterOperatorGroupLister(metav1.NamespaceAll, v1listers.NewOperatorGroupLister(o.groups))
	o.sources = resolver.SourceProviderFromRegistryClientProvider(o.servers, alpha.CatalogSourceLister(), o.log)
	return o
}

// Publish replaces the catalogs. Upstream's time grows with all that they hold, so keep, unless it is nil, says
// which packages to serve. A catalog with an error gets no connection: see Unconnected.
func (o *Oracle) Publish(catalogs []olmv0.Catalog, keep func(pkg string) bool) {
	clear(o.servers)
	var sources []*v1alpha1.CatalogSource
	for _, c := range catalogs {
		sources = append(sources, &v1alpha1.CatalogSource{
			ObjectMeta: metav1.ObjectMeta{Name: c.Name, Namespace: c.Namespace},
			Spec:       v1alpha1.CatalogSourceSpec{Priority: c.Priority},
		})
		if c.Err == nil {
			o.servers[registry.CatalogKey{Name: c.Name, Namespace: c.Namespace}] = server{content: c.Content, keep: keep}
		}
	}
	fill(o.catalogs, sources)
	provider := resolver.NewOperatorCacheProvider(o.lister, o.api, o.sources, o.log)
	o.steps = resolver.NewOperatorStepResolver(o.lister, o.api, GlobalNamespace, provider, o.log)
}

// Unconnected is upstream's error for a catalog that it has no connection to.
func Unconnected(namespace, name string) string {
	return "no registry client established for catalogsource " + namespace + "/" + name
}

// Resolve resolves the problem's namespace against the published catalogs.
func (o *Oracle) Resolve(p olmv0.Problem) Outcome {
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "group", Namespace: p.Namespace}}
	if p.FailForward {
		group.Spec.UpgradeStrategy = operatorsv1.UpgradeStrategyUnsafeFailForward
	}
	fill(o.groups, []*operatorsv1.OperatorGroup{group})
	fill(o.subscriptions, p.Subscriptions)
	fill(o.csvs, p.CSVs)
	o.api.subscriptions = p.Subscriptions
	steps, lookups, moved, err := o.steps.ResolveSteps(p.Namespace)
	return fromSteps(p, steps, lookups, moved, err)
}

func fill[T metav1.Object](indexer cache.Indexer, objects []T) {
	items := make([]any, len(objects))
	for i, object := range objects {
		items[i] = object
	}
	if err := indexer.Replace(items, ""); err != nil {
		panic(err) // Only an object without metadata has no key.
	}
}

type servers map[registry.CatalogKey]client.Interface

func (s servers) ClientsForNamespaces(...string) map[registry.CatalogKey]client.Interface { return s }

// apiServer answers the one request that the resolver makes: it lists Subscriptions, in the order given. It
// stands for each of the three clients on the way to that request.
type apiServer struct {
	versioned.Interface
	typed.OperatorsV1alpha1Interface
	typed.SubscriptionInterface
	subscriptions []*v1alpha1.Subscription
}

func (s *apiServer) OperatorsV1alpha1() typed.OperatorsV1alpha1Interface { return s }

func (s *apiServer) Subscriptions(string) typed.SubscriptionInterface { return s }

func (s *apiServer) List(context.Context, metav1.ListOptions) (*v1alpha1.SubscriptionList, error) {
	list := &v1alpha1.SubscriptionList{}
	for _, subscription := range s.subscriptions {
		list.Items = append(list.Items, *subscription.DeepCopy())
	}
	return list, nil
}
