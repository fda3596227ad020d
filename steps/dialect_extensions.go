package steps

import (
	"cmp"
	"errors"
	"slices"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

func dialectExtensionSteps() []Step {
	return []Step{{
		Phrase: `ClusterExtension version is updated to "RANGE"`,
		Help:   "A merge patch.",
		run: on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
			return setField(c, object.RefTo(extension), "spec.source.catalog.version", c.arg("RANGE"))
		}),
	}, {
		Phrase: `ClusterExtension reconciliation is triggered`,
		Help:   "Switches CRD upgrade safety off, or on again, for the sake of a new generation.",
		run: on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
			enforcement := ocv1.CRDUpgradeSafetyEnforcementNone
			if install := extension.Spec.Install; install != nil && install.Preflight.CRDUpgradeSafety.Enforcement == enforcement {
				enforcement = ocv1.CRDUpgradeSafetyEnforcementStrict
			}
			return setField(c, object.RefTo(extension), "spec.install.preflight.crdUpgradeSafety.enforcement", enforcement)
		}),
	}, {
		Phrase: `ClusterExtension is removed`,
		Help:   "Deletes it.",
		run:    func(c *call) error { return c.removeResource(object.ClusterExtension.Ref("", dialectExtension)) },
	}, {
		Phrase: `bundle "BUNDLE" is installed in version "V"`,
		Help:   "Compares status.install.bundle.",
		role:   assertion,
		run: on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
			want := c.arg("BUNDLE") + " at " + c.arg("V")
			installed, ok := cluster.InstalledBy(extension)
			if !ok {
				return mismatchf("%s has nothing installed", object.RefTo(extension)).sides(want)
			}
			if found := installed.Name + " at " + installed.Version; found != want {
				return mismatchf("%s has another bundle installed", object.RefTo(extension)).sides(want, found)
			}
			return nil
		}),
	}, {
		Phrase: `ClusterExtension is rolled out`,
		Help:   "Progressing is True with the reason Succeeded. Also notes the extension's objects, for the next two steps.",
		role:   assertion,
		run: on((*call).extension, func(c *call, extension *ocv1.ClusterExtension) error {
			err := c.expectCondition(extension, object.ClusterExtension, ocv1.TypeProgressing, "True", clause{ocv1.ReasonSucceeded, true})
			if err == nil {
				c.dialect.constituents, err = c.constituentsOf(extension)
			}
			return err
		}),
	}, {
		Phrase: `ClusterExtension resources are created and labeled`,
		Help:   "Each noted object exists, with both owner labels.",
		role:   assertion,
		run: onConstituents(func(c *call, ref object.Ref) error {
			obj, err := c.existing(ref)
			if err != nil {
				return err
			}
			want := labels.Set{"olm.operatorframework.io/owner-kind": object.ClusterExtension.Kind, "olm.operatorframework.io/owner-name": dialectExtension}
			if found := labels.Set(obj.GetLabels()); !want.AsSelector().Matches(found) {
				return mismatchf("%s lacks the extension's labels", ref).sides(want.String(), found.String())
			}
			return nil
		}),
	}, {
		Phrase: `the ClusterExtension's constituent resources are removed`,
		Help:   "Each noted object is gone.",
		role:   assertion, run: onConstituents((*call).expectAbsent),
	}}
}

// extension finds the one that the step names, or else ${NAME}.
func (c *call) extension() (*ocv1.ClusterExtension, error) {
	obj, err := c.existing(object.ClusterExtension.Ref("", cmp.Or(c.arg("NAME"), dialectExtension)))
	extension, _ := obj.(*ocv1.ClusterExtension)
	return extension, err
}

func onConstituents(check func(*call, object.Ref) error) func(*call) error {
	return func(c *call) error {
		if len(c.dialect.constituents) == 0 {
			return errors.New(`no objects were noted, so this could not fail: "ClusterExtension is rolled out" must come first, for a bundle with contents`)
		}
		for _, ref := range c.dialect.constituents {
			if err := check(c, ref); err != nil {
				return err
			}
		}
		return nil
	}
}

// constituentsOf lists what the installed bundle should have yielded, whether or not it is there. Only the roles,
// whose names are hashes, are found by looking at the cluster.
func (c *call) constituentsOf(extension *ocv1.ClusterExtension) ([]object.Ref, error) {
	var refs []object.Ref
	installed, _ := cluster.InstalledBy(extension)
	for bundle := range c.shelf.bundles() {
		if bundle.Name == installed.Name {
			manifests, err := bundle.Manifests()
			if err != nil {
				return nil, err
			}
			refs = namedIn(manifests, extension.Spec.Namespace)
			break
		}
	}
	for _, kind := range []object.Kind{object.ClusterRole, object.ClusterRoleBinding} {
		objects, err := c.cluster.List(c.ctx, kind, "")
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if metav1.IsControlledBy(obj, extension) {
				refs = append(refs, object.RefTo(obj))
			}
		}
	}
	return refs, nil
}

func namedIn(manifests *catalogs.Manifests, namespace string) []object.Ref {
	var refs []object.Ref
	for _, crd := range manifests.CRDs {
		refs = append(refs, object.RefTo(crd))
	}
	for _, other := range manifests.Others {
		refs = append(refs, object.KindOf(other).Ref(namespace, other.GetName()))
	}
	strategy := manifests.CSV.Spec.InstallStrategy.StrategySpec
	for _, deployment := range strategy.DeploymentSpecs {
		refs = append(refs, object.Deployment.Ref(namespace, deployment.Name))
	}
	for _, permission := range slices.Concat(strategy.Permissions, strategy.ClusterPermissions) {
		refs = append(refs, object.ServiceAccount.Ref(namespace, permission.ServiceAccountName))
	}
	return refs
}
