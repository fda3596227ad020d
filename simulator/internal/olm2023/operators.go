package olm2023

import (
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/variant"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// operatorController is operator-controller: it resolves, and writes each Operator's BundleDeployment.
type operatorController struct {
	setting
	resolver *resolution
	// seen is what each Operator's watches showed at its last reconcile, and failed whether that is to be retried.
	seen   map[types.UID]watched
	failed map[types.UID]bool
}

// watched is all that triggers an Operator's reconcile. Other Operators are not among it, although they can make
// the reconcile fail. Stored objects are immutable, so the same pointer means no change.
type watched struct {
	operator        *operator
	owned           *bundleDeployment
	catalogRevision int
}

// Upstream: internal/controllers/operator_controller.go, SetupWithManager.
func (c *operatorController) reconcileTriggered() error {
	for _, op := range store.List[*operator](c.world.Store, "") {
		now := watched{operator: op, owned: ownDeployment(c.world.Store, op)}
		if c.profile == resolver.October {
			now.catalogRevision = c.catalogs.revision()
		}
		if c.seen[op.UID] == now {
			continue
		}
		c.seen[op.UID] = now
		if err := c.reconcile(op); err != nil {
			return err
		}
	}
	return nil
}

func (c *operatorController) retryFailed() error {
	for _, op := range store.List[*operator](c.world.Store, "") {
		if !c.failed[op.UID] {
			continue
		}
		if err := c.reconcile(op); err != nil {
			return err
		}
	}
	return nil
}

// attempt is how far a reconcile got. Each profile words it in its own conditions.
type attempt struct {
	stoppedAt stage
	// err is nil only at the stage deployed.
	err        error
	image      string
	deployment *bundleDeployment
}

type stage int

const (
	checkingSpec stage = iota
	resolving
	findingBundle
	choosingProvisioner
	writingDeployment
	deployed
)

func (c *operatorController) reconcile(op *operator) error {
	result := c.deploy(op)
	if errors.Is(result.err, resolver.ErrCrash) {
		return result.err
	}
	c.failed[op.UID] = result.err != nil && result.stoppedAt != checkingSpec
	updated := object.ShallowCopy(op)
	if c.profile == resolver.April {
		reportReady(updated, result)
	} else {
		reportResolvedAndInstalled(updated, result)
	}
	c.world.Store.Put(updated)
	return nil
}

// Upstream: internal/controllers/operator_controller.go, reconcile.
func (c *operatorController) deploy(op *operator) attempt {
	if err := c.profile.CheckVersion(op.Spec.Version); err != nil {
		return attempt{stoppedAt: checkingSpec, err: fmt.Errorf("invalid .spec.version: %w", err)}
	}
	solution, err := c.resolver.solve()
	if err != nil {
		return attempt{stoppedAt: resolving, err: err}
	}
	selection, found := solution.Of(op.Spec.PackageName)
	if !found {
		missing := "bundle"
		if c.profile == resolver.April {
			missing = "entity"
		}
		return attempt{stoppedAt: findingBundle, err: fmt.Errorf("%s for package %q not found in solution", missing, op.Spec.PackageName)}
	}
	image := selection.Bundle.Image
	if image == "" && c.profile == resolver.April {
		return attempt{stoppedAt: findingBundle, err: fmt.Errorf("error determining bundle path for entity '%s': property 'olm.bundle.path' not found or empty", selection.ID)}
	}
	c.catalogs.resolvedFrom[image] = selection.Catalog
	unpacker, err := provisionerFor(c.profile, selection.Bundle)
	if err != nil {
		return attempt{stoppedAt: choosingProvisioner, err: err, image: image}
	}
	deployment, err := c.ensureDeployment(op, unpacker, image)
	if err != nil {
		return attempt{stoppedAt: writingDeployment, err: err, image: image}
	}
	return attempt{stoppedAt: deployed, image: image, deployment: deployment}
}

// ensureDeployment is a forced server-side apply, so it takes over a BundleDeployment that someone else made.
//
// Upstream: internal/controllers/operator_controller.go, ensureBundleDeployment.
func (c *operatorController) ensureDeployment(op *operator, unpacker, image string) (*bundleDeployment, error) {
	desired := &bundleDeployment{ObjectMeta: metav1.ObjectMeta{Name: op.Name}}
	existing := store.Get[*bundleDeployment](c.world.Store, "", op.Name)
	if existing != nil {
		if c.world.Variants.Has(variant.RefuseForeignBundleDeployment) && !metav1.IsControlledBy(existing, op) {
			return nil, fmt.Errorf("couldn't update BundleDeployment %q: not owned by Operator", op.Name)
		}
		desired = object.ShallowCopy(existing)
	}
	if !metav1.IsControlledBy(desired, op) {
		desired.OwnerReferences = append(slices.Clone(desired.OwnerReferences), *metav1.NewControllerRef(op, object.Operator.GroupVersionKind))
	}
	desired.Spec.ProvisionerClassName = plainProvisioner
	bundle := &desired.Spec.Template.Spec
	bundle.ProvisionerClassName, bundle.Source.Type, bundle.Source.Image.Ref = unpacker, "image", image
	if existing == nil {
		if err := validate(desired, nil, deploymentSchema()); err != nil {
			return nil, err
		}
	}
	return desired, c.world.Server.Write(desired)
}

// ownDeployment returns the BundleDeployment that an Operator controls, or nil.
func ownDeployment(objects *store.Store, op *operator) *bundleDeployment {
	if deployment := store.Get[*bundleDeployment](objects, "", op.Name); deployment != nil && metav1.IsControlledBy(deployment, op) {
		return deployment
	}
	return nil
}
