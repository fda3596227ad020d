package olm2023

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/helm"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// releaseNamespace is where rukpak runs, and where a manifest without a namespace goes.
const releaseNamespace = "rukpak-system"

// provisioner is rukpak's plain provisioner: it installs each BundleDeployment as a Helm release of the same name.
type provisioner struct {
	setting
	installs map[types.UID]*install
	// undone counts the writes of the attempts that failed and were taken back.
	undone int
}

// install is what rukpak remembers of one BundleDeployment.
type install struct {
	release *helm.Release
	bundle  *unpacked
	// triedAt is progress() at the last attempt. Until that grows, another attempt would end the same way.
	triedAt int
}

// progress counts the changes to the cluster and its catalogs, without the writes that were rolled back.
func (p *provisioner) progress() int {
	return p.world.Store.Revision() - p.undone + len(p.catalogs.published)
}

func (p *provisioner) reconcileAll() error {
	for _, deployment := range store.List[*bundleDeployment](p.world.Store, "") {
		if deployment.Spec.ProvisionerClassName != plainProvisioner {
			continue
		}
		state := p.installs[deployment.UID]
		if state == nil {
			state = &install{release: helm.NewRelease(p.world, deployment.Name, releaseNamespace)}
			p.installs[deployment.UID] = state
		}
		if state.triedAt == p.progress() {
			continue
		}
		if err := p.reconcile(deployment, state); err != nil {
			return fmt.Errorf("%s: %w", object.RefTo(deployment), err)
		}
		state.triedAt = p.progress()
	}
	return nil
}

// reconcile leaves Installed as it was until the template's bundle has been unpacked.
//
// Upstream: internal/controllers/bundledeployment/bundledeployment.go, reconcile.
func (p *provisioner) reconcile(deployment *bundleDeployment, state *install) error {
	if state.bundle == nil || state.bundle.source != sourceOf(deployment) || state.bundle.waiting() {
		var err error
		if state.bundle, err = p.unpack(deployment); err != nil {
			return err
		}
	}
	bundle := state.bundle
	updated := object.ShallowCopy(deployment)
	status := &updated.Status
	status.ObservedGeneration = deployment.Generation
	status.Conditions = kube.WithCondition(status.Conditions, bundle.validity().as(typeHasValidBundle, 0))
	if bundle.manifest != nil {
		installed := p.deploy(state.release, bundle, status.ActiveBundle == "")
		status.Conditions = kube.WithCondition(status.Conditions, installed.as(typeInstalled, 0))
		if installed.status == metav1.ConditionTrue {
			status.ActiveBundle = bundle.name
		}
	}
	// The annotations name the bundle that runs. Until one does, they name the one that is being installed.
	if origin := bundle.origin; origin.Bundle != nil && (status.ActiveBundle == "" || status.ActiveBundle == bundle.name) {
		updated.Annotations = labels.Merge(updated.Annotations, labels.Set{
			cluster.CatalogAnnotation: origin.Catalog,
			cluster.PackageAnnotation: origin.Bundle.Package,
			cluster.BundleAnnotation:  origin.Bundle.Name,
			cluster.VersionAnnotation: origin.Bundle.Version,
		})
	}
	p.world.Store.Put(updated)
	return nil
}

// deploy installs, upgrades or repairs the release, and returns the BundleDeployment's Installed.
//
// Upstream: internal/controllers/bundledeployment/bundledeployment.go, getReleaseState.
func (p *provisioner) deploy(release *helm.Release, bundle *unpacked, first bool) reading {
	revision, err := release.DryRun(bundle.manifest)
	switch {
	case err != nil && first:
		return failure("InstallFailed", refusedByHelm(err, "release manifest"))
	case err != nil:
		return fails("ErrorGettingReleaseState", refusedByHelm(err, "new release manifest").Error())
	case release.Unchanged(revision):
		if err := release.Repair(); err != nil {
			return failure("ReconcileFailed", err)
		}
	default:
		if err := p.applyOrUndo(release, revision); err != nil && first {
			return failure("InstallFailed", err)
		} else if err != nil {
			return failure("UpgradeFailed", err)
		}
	}
	if p.profile == resolver.April {
		return holds("InstallationSucceeded", fmt.Sprintf("instantiated bundle %s successfully", bundle.name))
	}
	return holds("InstallationSucceeded", fmt.Sprintf("Instantiated bundle %s successfully", bundle.name))
}

func (p *provisioner) applyOrUndo(release *helm.Release, revision *helm.Revision) error {
	p.world.Server.RollOut()
	before := p.world.Store.Revision()
	err := release.Apply(revision)
	if err == nil {
		return nil
	}
	if undoErr := release.Undo(); undoErr != nil {
		err = fmt.Errorf("rollback failed: %w: original upgrade error: %w", undoErr, err)
	}
	p.world.Server.RollOut()
	p.undone += p.world.Store.Revision() - before
	return err
}

// refusedByHelm words a failed dry run as Helm 3.9 to 3.11 did.
func refusedByHelm(err error, manifest string) error {
	if _, conflict := errors.AsType[*helm.ConflictError](err); conflict {
		return fmt.Errorf("rendered manifests contain a resource that already exists. %w", err)
	}
	return fmt.Errorf("unable to build kubernetes objects from %s: %w", manifest, err)
}

// Upstream: internal/controllers/bundledeployment/bundledeployment.go, isResourceNotFoundErr.
func failure(reason string, err error) reading {
	message := err.Error()
	if reason == "InstallFailed" {
		message = strings.TrimPrefix(message, "failed to create resource: ")
	}
	if apierrors.IsNotFound(err) || strings.Contains(message, "no matches for kind") {
		message = "required resource not found: " + message
	}
	return fails(reason, message)
}
