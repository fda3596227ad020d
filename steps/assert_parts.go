package steps

import (
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

func partAssertions() []Step {
	return []Step{{
		Phrase: `the deployment of "P" is ready` + inNamespace,
		Help:   "Each Deployment of the package's CSVs, or of its extension's bundle, is available with all its replicas. P may also be one Deployment's name.",
		Example: `When I install "app"
Then the deployment of "app" is ready`,
		APIs: todaysAPIs, role: assertion, run: expectReady,
	}, {
		Phrase: `the CRDs of "P" exist`,
		Help:   "All those of the bundle that was installed last, even if it has been uninstalled since.",
		Example: `Given I subscribe to "db"
When I uninstall "db"
Then the CRDs of "db" exist`,
		APIs: todaysAPIs, role: assertion,
		run: on((*call).crdsOfPackage, func(c *call, crds crdCensus) error {
			if len(crds.absent) > 0 {
				return mismatchf("%q lacks a CRD", c.arg("P")).sides(listed(slices.Concat(crds.present, crds.absent))[0], listed(crds.present)...)
			}
			return nil
		}),
	}, {
		Phrase: `the CRDs of "P" do not exist`,
		Help:   "None of them does. The package must have been installed, with at least one.",
		Example: `Given I install "db"
When I uninstall "db"
Then the CRDs of "db" do not exist`,
		APIs: []cluster.API{cluster.V1, cluster.V0}, role: assertion,
		run: on((*call).crdsOfPackage, func(c *call, crds crdCensus) error {
			if len(crds.present) > 0 {
				return mismatchf("%q has a CRD", c.arg("P")).sides("(none)", crds.present...)
			}
			return nil
		}),
	}, {
		Phrase: `the CSV of "P" is copied to namespace "TARGET"`,
		Help:   "OLM copies a CSV into the other namespaces that its operator group targets.",
		Example: `Given a namespace "team"
When I subscribe to "app"
Then the CSV of "app" is copied to namespace "team"`,
		APIs: onlyV0, role: assertion, run: expectCopy,
	}}
}

// manifestsOf looks an installed bundle up in the catalogs.
func (c *call) manifestsOf(installed cluster.Bundle) (*catalogs.Manifests, error) {
	bundle := c.shelf.bundleOf(installed)
	if bundle == nil {
		return nil, fmt.Errorf("no catalog of the scenario has had the installed bundle %q", installed.Name)
	}
	return bundle.Manifests()
}

// deploymentsOf names those that a package should have now.
func (c *call) deploymentsOf(pkg string) ([]object.Ref, error) {
	var refs []object.Ref
	add := func(csv *v1alpha1.ClusterServiceVersion, namespace string) {
		for _, deployment := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
			refs = append(refs, object.Deployment.Ref(namespace, deployment.Name))
		}
	}
	if c.API == cluster.V0 {
		csvs, err := c.csvsOf(pkg)
		for _, csv := range csvs {
			add(csv, csv.Namespace)
		}
		return refs, err
	}
	requests, err := c.requestsFor(pkg)
	for _, extension := range object.Those[*ocv1.ClusterExtension](requests) {
		if bundle, installed := cluster.InstalledBy(extension); installed {
			manifests, err := c.manifestsOf(bundle)
			if err != nil {
				return nil, err
			}
			add(manifests.CSV, extension.Spec.Namespace)
		}
	}
	return refs, err
}

func expectReady(c *call) error {
	name := c.arg("P")
	refs, err := c.deploymentsOf(name)
	if err != nil {
		return err
	}
	if len(refs) == 0 {
		refs = []object.Ref{object.Deployment.Ref(c.namespace, name)}
	}
	for _, ref := range refs {
		found, exists, err := cluster.Find(c.ctx, c.cluster, ref)
		if err != nil {
			return err
		}
		if !exists {
			return mismatchf("%q has no Deployment %q", name, ref.Name).about(cluster.Bundle{Package: name})
		}
		status, conditions := found.(*appsv1.Deployment).Status, cluster.ConditionsOf(found)
		if available, _ := conditions.Find(string(appsv1.DeploymentAvailable)); available.Status != "True" || status.UnavailableReplicas > 0 || status.AvailableReplicas == 0 {
			return mismatchf("Deployment %q is not ready: %d of %d replicas are available", ref.Name, status.AvailableReplicas, status.Replicas).
				sides("Available=True", each(conditions, cluster.Condition.String)...)
		}
	}
	return nil
}

// crdCensus sorts the names of a bundle's CRDs by whether the cluster has them.
type crdCensus struct{ present, absent []string }

func (c *call) crdsOfPackage() (crds crdCensus, err error) {
	installs := ofPackage(c.session.History.Installs, c.arg("P"))
	if len(installs) == 0 {
		return crds, mismatchf("%q has never been installed", c.arg("P")).about(cluster.Bundle{Package: c.arg("P")})
	}
	last := installs[len(installs)-1]
	manifests, err := c.manifestsOf(last)
	if err != nil {
		return crds, err
	}
	all, err := c.cluster.List(c.ctx, object.CustomResourceDefinition, "")
	for _, ref := range namedIn(manifests, "") {
		switch {
		case ref.Kind.Kind != object.CustomResourceDefinition.Kind:
		case slices.Contains(objectNames(all), ref.Name):
			crds.present = append(crds.present, ref.Name)
		default:
			crds.absent = append(crds.absent, ref.Name)
		}
	}
	if err == nil && len(crds.present)+len(crds.absent) == 0 {
		err = fmt.Errorf("%s %s has no CRD, so %w", last.Package, last.Version, ErrCannotFail)
	}
	return crds, err
}

func expectCopy(c *call) error {
	target, err := c.knownNamespace(c.arg("TARGET"))
	if err != nil {
		return err
	}
	csvs, err := cluster.List[*v1alpha1.ClusterServiceVersion](c.ctx, c.cluster, target)
	if err != nil {
		return err
	}
	copies := slices.DeleteFunc(csvs, func(csv *v1alpha1.ClusterServiceVersion) bool { return !csv.IsCopied() })
	if !slices.ContainsFunc(copies, func(csv *v1alpha1.ClusterServiceVersion) bool { return cluster.BundleOf(csv).Package == c.arg("P") }) {
		return mismatchf("namespace %q has no copy of a CSV of %q", c.arg("TARGET"), c.arg("P")).
			sides(c.arg("P"), each(copies, (*v1alpha1.ClusterServiceVersion).GetName)...)
	}
	return nil
}
