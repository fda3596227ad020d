package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// Cluster is one scenario's view of a real cluster. It is for one goroutine at a time.
type Cluster struct {
	config  Config
	site    site
	client  client.Client
	dynamic dynamic.Interface
	olm     generation
	feed    *feed
	journal journal

	// foreign holds the objects of the watched kinds that were there before the scenario.
	foreign sets.Set[types.UID]
	// namespaces holds those that the scenario has written into.
	namespaces sets.Set[string]
	// made is what the scenario created, in order, and began is the API server's time of the first.
	made        []object.Ref
	began       metav1.Time
	lastApplied map[object.Ref][]byte
	published   []cluster.Source
	nudges      int
	// issuesCertificates says that the harness stands in for cert-manager.
	issuesCertificates bool
	// closing says that only removals are waited for.
	closing bool
}

var (
	_ cluster.Cluster      = (*Cluster)(nil)
	_ ability.Discoverable = (*Cluster)(nil)
	_ cluster.Inspectable  = (*Cluster)(nil)
)

// generation is what differs between OLM v0 and v1.
type generation interface {
	// kinds are those of OLM's own whose changes show its progress.
	kinds() []object.Kind
	publish(ctx context.Context, sources []cluster.Source) error
	// adapt edits an object that is about to be applied, to suit the cluster's release of OLM.
	adapt(ctx context.Context, obj *unstructured.Unstructured) error
	// annotate adds what the harness knows to an object that was read.
	annotate(obj object.Object)
	// unreported returns the states that an object went through, between two that it showed. Before may be nil.
	unreported(ctx context.Context, before, after object.Object) ([]object.Object, error)
	// awaited says what OLM is certain to do next with an object, or is empty. Settling waits for it.
	awaited(obj object.Object) string
	// nudge forces a reconcile. With hurrying, it touches only objects that OLM would soon retry anyway.
	nudge(ctx context.Context, hurrying bool) error
	// installed lists what OLM may have made for the scenario, beyond what goes with its namespaces.
	installed(ctx context.Context) ([]object.Ref, error)
}

// Open starts a scenario on a cluster. It watches from here on, so no change is missed.
func Open(ctx context.Context, config Config) (*Cluster, error) {
	config.CatalogNamespace = cmp.Or(config.CatalogNamespace, "olm")
	config.REST = rest.CopyConfig(config.REST)
	config.REST.QPS = -1
	config.REST.WarningHandlerWithContext = warningCollector{}
	c := &Cluster{
		config:      config,
		site:        site{id: rand.String(5), catalogNamespace: config.CatalogNamespace, host: config.Host},
		journal:     newJournal(),
		foreign:     sets.New[types.UID](),
		namespaces:  sets.New[string](),
		lastApplied: map[object.Ref][]byte{},
	}
	switch config.API {
	case cluster.V0:
		c.olm = &olmV0{Cluster: c}
	case cluster.V1:
		c.olm = &olmV1{Cluster: c, reported: map[types.UID]int{}}
	default:
		return nil, fmt.Errorf("OLM API %q runs on the simulator only", config.API)
	}
	var err error
	if c.client, err = client.New(config.REST, client.Options{}); err != nil {
		return nil, err
	}
	if c.dynamic, err = dynamic.NewForConfig(config.REST); err != nil {
		return nil, err
	}
	if err := c.watch(ctx); err != nil {
		return nil, fmt.Errorf("cannot use OLM %s on the cluster at %s: %w", config.API, config.REST.Host, err)
	}
	return c, nil
}

// List implements cluster.Cluster. It leaves out OLM's objects and the CRDs that were there before the scenario.
func (c *Cluster) List(ctx context.Context, kind object.Kind, namespace string) ([]object.Object, error) {
	items, err := c.list(ctx, kind, namespace)
	if err != nil {
		return nil, err
	}
	objects := make([]object.Object, len(items))
	for i, item := range items {
		if failed := c.journal.retried[item.GetUID()]; failed != nil {
			objects[i] = failed
		} else if objects[i], err = c.typed(item); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (c *Cluster) list(ctx context.Context, kind object.Kind, namespace string) ([]*unstructured.Unstructured, error) {
	list, err := c.resource(kind.Ref(namespace, "")).List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil // no CRD defines the kind
	} else if err != nil {
		return nil, fmt.Errorf("listing %s: %w", kind.Plural, err)
	}
	var items []*unstructured.Unstructured
	for i := range list.Items {
		if c.sees(&list.Items[i]) {
			items = append(items, &list.Items[i])
		}
	}
	slices.SortFunc(items, func(a, b *unstructured.Unstructured) int { return byName(a, b) })
	return items, nil
}

// sees reports whether an object belongs to the scenario's view.
func (c *Cluster) sees(obj *unstructured.Unstructured) bool {
	namespace := obj.GetNamespace()
	switch _, copied := obj.GetLabels()[v1alpha1.CopiedLabelKey]; {
	case object.KindOf(obj) == object.Namespace:
		return c.namespaces.Has(obj.GetName())
	case c.foreign.Has(obj.GetUID()), platform.IsStandIn(obj), namespace == "" && slices.ContainsFunc(obj.GetOwnerReferences(), c.isForeignOwner):
		return false
	case copied:
		return c.madeNamespace(namespace)
	default:
		return namespace == "" || c.namespaces.Has(namespace)
	}
}

func (c *Cluster) isForeignOwner(owner metav1.OwnerReference) bool { return c.foreign.Has(owner.UID) }

func (c *Cluster) madeNamespace(name string) bool {
	return slices.Contains(c.made, object.Namespace.Ref("", name))
}

func (c *Cluster) typed(item *unstructured.Unstructured) (object.Object, error) {
	item.SetManagedFields(nil)
	obj, err := object.Typed(item)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", object.RefTo(item), err)
	}
	c.olm.annotate(obj)
	return obj, nil
}

func (c *Cluster) resource(ref object.Ref) dynamic.ResourceInterface {
	return c.dynamic.Resource(ref.Kind.Resource()).Namespace(ref.Namespace)
}

// read fetches an object into its Go type.
func read[T object.Object](ctx context.Context, c *Cluster, ref object.Ref) (none T, _ error) {
	item, err := c.resource(ref).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return none, err
	}
	obj, err := c.typed(item)
	if err != nil {
		return none, err
	}
	return obj.(T), nil
}

func byName(a, b metav1.Object) int {
	return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
}

// Publish implements cluster.Cluster. It returns once OLM has taken note of every source.
func (c *Cluster) Publish(ctx context.Context, sources ...cluster.Source) error {
	for _, source := range sources {
		if err := errors.Join(c.standInForCatalog(ctx, source), c.standInForCertManager(ctx, source)); err != nil {
			return err
		}
	}
	c.published = append(c.published, sources...)
	return c.olm.publish(ctx, sources)
}

// Site implements cluster.Cluster.
func (c *Cluster) Site() cluster.Site { return c.site }

type site struct {
	id, catalogNamespace string
	host                 Host
}

// Namespace names differ from one scenario to the next, so nobody waits for the old ones to go.
func (s site) Namespace(name string) string { return "olmspec-" + s.id + "-" + name }

func (s site) CatalogNamespace() string { return s.catalogNamespace }

func (s site) BundleImage(catalog string, bundle *catalogs.Bundle) string {
	return s.host.BundleImage(catalog, bundle)
}
