package olmv0

import (
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Publish implements world.OLM. Each publication has a new address, as it must on a real cluster for OLM to drop
// what it has cached.
func (o *OLM) Publish(source cluster.Source) error {
	if err := source.Content.ValidateModel(); err != nil {
		return err
	}
	o.publications++
	catalog := &v1alpha1.CatalogSource{
		ObjectMeta: metav1.ObjectMeta{Name: source.Name, Namespace: source.Namespace, Labels: maps.Clone(source.Labels)},
		Spec: v1alpha1.CatalogSourceSpec{
			SourceType: v1alpha1.SourceTypeGrpc,
			Address:    "registry-" + strconv.Itoa(o.publications) + ".invalid:50051",
			Priority:   source.Priority,
		},
	}
	catalog.Status = connectedStatus(catalog, "READY")
	if err := o.Server.Write(catalog); err != nil {
		return err
	}
	o.published[catalog.UID] = publication{source, catalog.Spec.Address}
	return nil
}

// publication is content, and the address at which it is served.
type publication struct {
	cluster.Source
	address string
}

// Upstream: pkg/controller/operators/catalog/operator.go, syncCatalogSources.
func (o *OLM) syncCatalogSources() error {
	for _, catalog := range store.List[*v1alpha1.CatalogSource](o.Store, "") {
		synced := object.ShallowCopy(catalog)
		if fault := specFault(catalog.Spec); fault != "" {
			synced.Status = v1alpha1.CatalogSourceStatus{Reason: v1alpha1.CatalogSourceSpecInvalidError, Message: fault}
		} else if _, served := o.publicationOf(catalog); served {
			synced.Status = connectedStatus(catalog, "READY")
		} else if catalog.Spec.SourceType == v1alpha1.SourceTypeGrpc {
			synced.Status = connectedStatus(catalog, "TRANSIENT_FAILURE")
		} else {
			synced.Status = v1alpha1.CatalogSourceStatus{
				Reason:  v1alpha1.CatalogSourceConfigMapError,
				Message: fmt.Sprintf("failed to get catalog config map %s: configmap %[1]q not found", catalog.Spec.ConfigMap),
			}
			if o.Store.Find(object.ConfigMap.Ref(catalog.Namespace, catalog.Spec.ConfigMap)) != nil {
				return fmt.Errorf("CatalogSource %q: catalogs in ConfigMaps are not simulated", catalog.Name)
			}
		}
		o.Store.Put(synced)
	}
	return nil
}

func connectedStatus(catalog *v1alpha1.CatalogSource, state string) v1alpha1.CatalogSourceStatus {
	return v1alpha1.CatalogSourceStatus{
		RegistryServiceStatus: &v1alpha1.RegistryServiceStatus{Protocol: "grpc"},
		GRPCConnectionState:   &v1alpha1.GRPCConnectionState{Address: catalog.Spec.Address, LastObservedState: state},
	}
}

// Upstream: pkg/controller/operators/catalog/operator.go, validateSourceType.
func specFault(spec v1alpha1.CatalogSourceSpec) string {
	switch spec.SourceType {
	case v1alpha1.SourceTypeInternal, v1alpha1.SourceTypeConfigmap:
		if spec.ConfigMap == "" {
			return "configmap name unset: must be set for sourcetype: " + string(spec.SourceType)
		}
	case v1alpha1.SourceTypeGrpc:
		if spec.Image == "" && spec.Address == "" {
			return "image and address unset: at least one must be set for sourcetype: grpc"
		}
	default:
		return "unknown sourcetype: " + string(spec.SourceType)
	}
	return ""
}

// publicationOf finds what is served for a CatalogSource, unless a user has pointed it elsewhere.
func (o *OLM) publicationOf(catalog *v1alpha1.CatalogSource) (publication, bool) {
	published, ok := o.published[catalog.UID]
	return published, ok && catalog.Spec.Address == published.address && catalog.Spec.Image == ""
}

// contentOf returns what OLM gets when it lists a catalog.
//
// Upstream: pkg/controller/registry/resolver/source_registry.go, Snapshot.
func (o *OLM) contentOf(catalog *v1alpha1.CatalogSource) (*catalogs.Catalog, error) {
	published, served := o.publicationOf(catalog)
	switch {
	case catalog.Status.GRPCConnectionState == nil:
		return nil, fmt.Errorf("no registry client established for catalogsource %s/%s", catalog.Namespace, catalog.Name)
	case !served:
		return nil, errors.New("failed to list bundles: rpc error: code = Unavailable desc = connection error")
	case published.Reach != cluster.Reachable:
		return nil, errors.New("error encountered while listing bundles: rpc error: code = Unimplemented desc = unknown service api.Registry")
	default:
		return published.Content, nil
	}
}

// catalogsNear lists a namespace's own CatalogSources, then the global ones.
func (o *OLM) catalogsNear(namespace string) []*v1alpha1.CatalogSource {
	near := store.List[*v1alpha1.CatalogSource](o.Store, namespace)
	if namespace != o.CatalogNamespace {
		near = append(near, store.List[*v1alpha1.CatalogSource](o.Store, o.CatalogNamespace)...)
	}
	return near
}
