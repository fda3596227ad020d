package olmv1

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/olmv1/internal/admission"
	"github.com/olmspec/olmspec/simulator/internal/store"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

const (
	catalogRepository = "catalogs.olmspec.invalid/"
	catalogFinalizer  = "olm.operatorframework.io/delete-server-cache"
)

// catalogd pulls and serves ClusterCatalogs.
type catalogd struct {
	world *world.World
	// stored is what it holds for each ClusterCatalog.
	stored map[types.UID]storedCatalog
	// view is the catalogs as resolution sees them.
	view []cluster.Source
	// events counts the changes that wake extensions. An edit of priority or labels alone is not among them.
	events   int
	revision int
}

type storedCatalog struct {
	// published is the only image that can be pulled for the catalog, and served is the last one that was.
	published, served image
	reconciled        bool
	// unpullable names the bundles whose images the registry lacks.
	unpullable []string
}

type image struct {
	ref     string
	serial  int
	content *catalogs.Catalog
}

// publish gives the catalog a new image each time, so that every change wakes the extensions.
func (c *catalogd) publish(source cluster.Source) error {
	if source.Priority < math.MinInt32 || source.Priority > math.MaxInt32 {
		return fmt.Errorf("the priority %d does not fit in a ClusterCatalog's 32 bits", source.Priority)
	}
	catalog := &ocv1.ClusterCatalog{ObjectMeta: metav1.ObjectMeta{Name: source.Name}}
	if old := store.Get[*ocv1.ClusterCatalog](c.world.Store, "", source.Name); old != nil {
		catalog = object.ShallowCopy(old)
	}
	serial := c.world.Store.Revision()
	pushed := image{ref: catalogRepository + source.Name + ":r" + strconv.Itoa(serial), serial: serial, content: source.Content}
	catalog.Labels = source.Labels
	catalog.Spec = ocv1.ClusterCatalogSpec{
		Priority: int32(source.Priority),
		Source:   ocv1.CatalogSource{Type: ocv1.SourceTypeImage, Image: &ocv1.ImageSource{Ref: pushed.ref}},
	}
	if source.Unavailable {
		catalog.Spec.AvailabilityMode = ocv1.AvailabilityModeUnavailable
	}
	admission.DefaultCatalog(catalog)
	if source.Reach == cluster.Unreachable {
		catalog.Status = ocv1.ClusterCatalogStatus{}
	}
	if err := c.world.Server.Write(catalog); err != nil {
		return err
	}
	stored := c.stored[catalog.UID]
	switch source.Reach {
	case cluster.Reachable:
		stored.published = pushed
	case cluster.RefreshFails:
		stored.published = image{}
	case cluster.Unreachable:
		stored = storedCatalog{}
	}
	stored.unpullable = source.Unpullable
	c.stored[catalog.UID] = stored
	return nil
}

// Upstream: internal/operator-controller/controllers/clusterextension_controller.go, SetupWithManager.
func (c *catalogd) reconcile() {
	if c.revision == c.world.Store.RevisionOf(object.ClusterCatalog) {
		return
	}
	before, present := c.view, store.List[*ocv1.ClusterCatalog](c.world.Store, "")
	c.view = make([]cluster.Source, len(present))
	woken := len(before) != len(present)
	for i, catalog := range present {
		was := c.stored[catalog.UID]
		now := c.serve(catalog, was)
		c.stored[catalog.UID] = now
		woken = woken || !was.reconciled || now.served != was.served
		c.view[i] = cluster.Source{
			Name: catalog.Name, Priority: int(catalog.Spec.Priority), Labels: catalog.Labels, Content: now.served.content,
			Unavailable: catalog.Spec.AvailabilityMode == ocv1.AvailabilityModeUnavailable, Unpullable: now.unpullable,
		}
		// Any edit of a catalog that serves nothing wakes them too.
		woken = woken || now.served.content == nil && !slices.ContainsFunc(before, func(old cluster.Source) bool { return reflect.DeepEqual(old, c.view[i]) })
	}
	if woken {
		c.events++
	}
	c.revision = c.world.Store.RevisionOf(object.ClusterCatalog)
}

// serve pulls a catalog and writes its status. After a failed pull it goes on serving what it has.
//
// Upstream: internal/catalogd/controllers/core/clustercatalog_controller.go, reconcile.
func (c *catalogd) serve(catalog *ocv1.ClusterCatalog, stored storedCatalog) storedCatalog {
	catalog = object.ShallowCopy(catalog)
	status := conditionsOf(catalog, catalog.Status.Conditions)
	unavailable := catalog.Spec.AvailabilityMode == ocv1.AvailabilityModeUnavailable
	switch ref := catalog.Spec.Source.Image.Ref; {
	case unavailable:
		const message = "Catalog availability mode is set to Unavailable"
		stored.served, catalog.Status = image{}, ocv1.ClusterCatalogStatus{}
		status.set(ocv1.TypeProgressing, metav1.ConditionTrue, ocv1.ReasonSucceeded, message)
		status.set(ocv1.TypeServing, metav1.ConditionFalse, ocv1.ReasonUserSpecifiedUnavailable, message)
	case ref == stored.published.ref:
		stored.served, catalog.Status = stored.published, servingStatus(catalog.Name, stored.published)
		status.set(ocv1.TypeProgressing, metav1.ConditionTrue, ocv1.ReasonSucceeded, "Successfully unpacked and stored content from resolved source")
		status.set(ocv1.TypeServing, metav1.ConditionTrue, ocv1.ReasonAvailable, "Serving desired content from resolved source")
	default:
		if err := checkReference(ref); err != nil {
			status.set(ocv1.TypeProgressing, metav1.ConditionFalse, ocv1.ReasonBlocked, "source catalog content: terminal error: "+err.Error())
		} else {
			status.set(ocv1.TypeProgressing, metav1.ConditionTrue, ocv1.ReasonRetrying, "source catalog content: error creating image source: "+ref+" cannot be pulled")
		}
	}
	catalog.Status.Conditions = status.list
	catalog.Finalizers = slices.DeleteFunc(slices.Clone(catalog.Finalizers), func(name string) bool { return unavailable && name == catalogFinalizer })
	if !unavailable {
		catalog.Finalizers = withFinalizers(catalog.Finalizers, catalogFinalizer)
	}
	c.world.Store.Put(catalog)
	stored.reconciled = true
	return stored
}

// Upstream: internal/catalogd/controllers/core/clustercatalog_controller.go, updateStatusServing.
func servingStatus(name string, served image) ocv1.ClusterCatalogStatus {
	return ocv1.ClusterCatalogStatus{
		ResolvedSource: &ocv1.ResolvedCatalogSource{
			Type:  ocv1.SourceTypeImage,
			Image: &ocv1.ResolvedImageSource{Ref: fmt.Sprintf("%s%s@sha256:%064x", catalogRepository, name, served.serial)},
		},
		URLs:         &ocv1.ClusterCatalogURLs{Base: "https://catalogd-service.olmv1-system.svc/catalogs/" + name},
		LastUnpacked: new(epoch()),
	}
}
