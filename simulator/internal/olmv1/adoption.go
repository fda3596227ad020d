package olmv1

import (
	"fmt"
	"strings"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Adopt takes over objects that were found on another cluster. An extension gets the release that its status
// speaks of.
func (o *olm) Adopt(seeded []object.Ref) error {
	objects := o.catalogd.world.Store
	for _, ref := range seeded {
		if catalog, ok := objects.Find(ref).(*ocv1.ClusterCatalog); ok && catalog.Spec.Source.Image == nil {
			return fmt.Errorf("%s has no spec.source.image", ref)
		}
	}
	o.catalogd.reconcile()
	for _, ref := range seeded {
		ext, ok := objects.Find(ref).(*ocv1.ClusterExtension)
		if !ok {
			continue
		}
		o.catalogd.world.Server.EnsureNamespace(ext.Spec.Namespace)
		if installed, ok := cluster.InstalledBy(ext); ok {
			o.catalogd.world.Server.EnsureNamespace(object.WatchedBy(ext))
			if err := o.adoptRelease(ext, installed); err != nil {
				return fmt.Errorf("%s: %w", ref, err)
			}
		}
	}
	return nil
}

func (o *olm) adoptRelease(ext *ocv1.ClusterExtension, installed cluster.Bundle) error {
	bundle := o.findInstalled(installed)
	madeUp := bundle == nil
	if madeUp {
		standIn, err := catalogs.FromRows([]catalogs.Row{{Package: installed.Package, Version: installed.Version, Name: installed.Name, Provides: o.apisOf(installed.Place)}})
		if err != nil {
			return fmt.Errorf("its installed bundle: %w", err)
		}
		bundle = &choice{Catalog: installed.Catalog, Bundle: standIn.Packages()[0].Bundles[0]}
	}
	p := &pass{world: o.catalogd.world, ext: ext, memory: o.extensions.memoryOf(ext), resolved: bundle}
	p.memory.installed = bundle
	content, err := p.unpack()
	if err != nil {
		return err
	}
	// Errors are dropped here, because the first reconcile meets the same ones and puts them in the status.
	if content.refusal == nil {
		// Its true CRDs are unknown if the bundle was made up.
		content.manifest.Synthesized = content.manifest.Synthesized || madeUp
		if revision, refusal := p.memory.release.DryRun(content.manifest); refusal == nil {
			_ = p.memory.release.Apply(revision)
		}
	}
	return nil
}

// findInstalled looks an installed bundle up in the catalogs, preferring the one that it came from. It may be nil.
func (o *olm) findInstalled(installed cluster.Bundle) *choice {
	var found *choice
	for _, catalog := range o.catalogd.view {
		if catalog.Content == nil || catalog.Content.Package(installed.Package) == nil {
			continue
		}
		if bundle := catalog.Content.Package(installed.Package).Bundle(installed.Name); bundle != nil && (found == nil || catalog.Name == installed.Catalog) {
			found = &choice{Catalog: catalog.Name, Bundle: bundle}
		}
	}
	return found
}

// apisOf lists those of an extension's CRDs that a made-up bundle can own, so that an upgrade can let go of them.
func (o *olm) apisOf(extension string) string {
	var apis []string
	for _, crd := range store.List[*definition](o.catalogd.world.Store, "") {
		if kind := object.Defined(crd); crd.Labels["olm.operatorframework.io/owner-name"] == extension && kind.Version != "" && kind.Plural == strings.ToLower(kind.Kind)+"s" {
			apis = append(apis, kind.Group+"/"+kind.Version+"/"+kind.Kind)
		}
	}
	return strings.Join(apis, ",")
}
