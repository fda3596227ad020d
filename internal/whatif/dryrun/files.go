package dryrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/inventory"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// fileReader takes requests, installed bundles and OperatorGroups from the documents of one namespace.
type fileReader struct {
	*Input
	extensions int
	references []reference
	// csvs and statuses are by package.
	csvs     map[string]string
	statuses map[string]v1alpha1.SubscriptionStatus
}

func (in *Input) readDocuments(documents []inventory.Document) error {
	reader := fileReader{Input: in, csvs: map[string]string{}, statuses: map[string]v1alpha1.SubscriptionStatus{}}
	for _, d := range documents {
		in.Stated = append(in.Stated, d.Object)
	}
	// A CSV tells the version that a Subscription's status only names.
	isCSV := func(d inventory.Document) bool { return object.KindOf(d.Object) == object.ClusterServiceVersion }
	for _, d := range slices.SortedStableFunc(slices.Values(documents), func(a, b inventory.Document) int { return order.TrueLast(!isCSV(a), !isCSV(b)) }) {
		if err := reader.read(d); err != nil {
			return d.Fault(err)
		}
	}
	if reader.extensions > 0 && !in.fromFiles {
		in.API = cluster.V1
	} else if reader.extensions > 0 {
		in.notes.Addf("The files have both Subscriptions and ClusterExtensions. Each OLM is given all of them, in its own form.")
	}
	reader.placeGroups()
	reader.placeCatalogs()
	return nil
}

func (f *fileReader) read(d inventory.Document) error {
	switch obj := d.Object.(type) {
	case *v1alpha1.Subscription:
		if f.fromFiles = true; !d.ByPolicy && (obj.Spec.CatalogSource == "" || obj.Spec.CatalogSourceNamespace == "") {
			f.notes.Addf("%s lacks spec.source or spec.sourceNamespace, which are filled in here. A cluster refuses it without them.", object.RefTo(obj))
		}
		return f.readSubscription(obj)
	case *ocv1.ClusterExtension:
		f.extensions++
		return f.readExtension(obj)
	case *v1alpha1.ClusterServiceVersion:
		return f.readCSV(obj)
	case *operatorsv2.OperatorCondition:
		if meta.IsStatusConditionFalse(obj.Status.Conditions, operatorsv2.Upgradeable) {
			f.notes.Addf("Passed over: %s says that it must not be upgraded now. On the cluster, its upgrade waits until that changes.", obj.Name)
		}
	case *corev1.Namespace:
		f.Namespaces = append(f.Namespaces, obj)
	}
	return nil
}

func (f *fileReader) ask(obj object.Object) (*whatif.Request, error) {
	pkg := cluster.RequestedPackage(obj)
	if pkg == "" {
		return nil, fmt.Errorf("%s names no package", object.RefTo(obj))
	}
	r := f.requestFor(pkg)
	if r.Asked {
		return nil, fmt.Errorf("package %q is asked for a second time", pkg)
	}
	r.Asked, r.Name, f.writtenAs[pkg] = true, obj.GetName(), object.KindOf(obj)
	return r, nil
}

func (f *fileReader) readSubscription(sub *v1alpha1.Subscription) error {
	r, err := f.ask(sub)
	if err != nil {
		return err
	}
	r.StartingCSV, r.Manual = sub.Spec.StartingCSV, sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual
	if sub.Spec.Channel != "" {
		r.Channels = []string{sub.Spec.Channel}
	}
	if err := f.refer(r, sub.Spec.CatalogSource, sub.Spec.CatalogSourceNamespace); err != nil {
		return err
	}
	if sub.Spec.Config != nil {
		f.notes.Addf("Passed over: spec.config of %s. It is in no remedy's commands either, so keep it when you subscribe again.", object.RefTo(sub))
	}
	for _, failure := range []v1alpha1.SubscriptionConditionType{v1alpha1.SubscriptionInstallPlanFailed, v1alpha1.SubscriptionBundleUnpackFailed, v1alpha1.SubscriptionInstallPlanMissing} {
		if sub.Status.GetCondition(failure).Status != corev1.ConditionTrue {
			continue
		}
		if sub.Status.CurrentCSV != sub.Status.InstalledCSV {
			return brokenState("%s has the condition %s", object.RefTo(sub), failure)
		}
		f.notes.Addf("Passed over: the condition %s of %s. Nothing moves on the cluster while its cause lasts.", failure, object.RefTo(sub))
	}
	if name := sub.Status.InstalledCSV; name != "" && r.Installed == nil {
		r.Installed = &whatif.Installation{Name: name}
		if r.Installed.Version, f.guessed[r.Package] = f.versionOf(r.Package, name); r.Installed.Version == "" {
			return fmt.Errorf("no catalog has the installed CSV %q, and its name holds no version; add its manifest", name)
		}
	}
	f.statuses[r.Package] = sub.Status
	return f.checkClaim(r.Package)
}

// refer notes which of the supplied catalogs a manifest means.
func (f *fileReader) refer(r *whatif.Request, name, namespace string) error {
	supplied, err := f.nameOf(cmp.Or(name, f.Home(r.Package, "").Name))
	if err != nil && !f.anyName {
		return fmt.Errorf("%w; supply it with --catalog %s=PATH", err, name)
	}
	f.references = append(f.references, reference{r, cmp.Or(supplied, f.Sources[0].Name), name, namespace})
	return nil
}

// checkClaim refuses a Subscription that OLM has reconciled, and whose status does not name its package's CSV.
func (f *fileReader) checkClaim(pkg string) error {
	csv, status := f.csvs[pkg], f.statuses[pkg]
	if seen := len(status.Conditions) > 0 || status.InstalledCSV != ""; seen && csv != "" && csv != status.InstalledCSV && csv != status.CurrentCSV {
		return brokenState("the status of the Subscription to %s does not name the CSV %s", pkg, csv)
	}
	return nil
}

// brokenState refuses a broken namespace. A dry run installs everything cleanly, and would report it as healthy.
func brokenState(format string, args ...any) error {
	return fmt.Errorf(`%s, and a dry run starts from a healthy namespace; "olmspec import" takes the objects as they are`, fmt.Sprintf(format, args...))
}

// versionOf guesses from a bundle's name only if no catalog has it.
func (in *Input) versionOf(pkg, name string) (version string, guessed bool) {
	for _, source := range in.Having(pkg) {
		if bundle := source.Content.Package(pkg).Bundle(name); bundle != nil {
			return bundle.Version, false
		}
	}
	return versionInName.FindString(name), true
}

func (f *fileReader) readExtension(ext *ocv1.ClusterExtension) error {
	r, err := f.ask(ext)
	if err != nil {
		return err
	}
	if _, unresolved := cluster.ResolutionFailure(ext); !unresolved && whatif.ErrorOf(ext) != "" {
		return brokenState("%s could not install its bundle", object.RefTo(ext))
	}
	filter := ext.Spec.Source.Catalog
	r.Channels, r.Version, r.Policy = filter.Channels, filter.Version, string(filter.UpgradeConstraintPolicy)
	if ext.Status.Install != nil {
		r.Installed = &whatif.Installation{Name: ext.Status.Install.Bundle.Name, Version: ext.Status.Install.Bundle.Version}
	}
	if r.Extension = ext.Spec; filter.Selector == nil {
		return nil
	}
	name := filter.Selector.MatchLabels[ocv1.MetadataNameLabel]
	terms := len(filter.Selector.MatchLabels) + len(filter.Selector.MatchExpressions)
	if name == "" && terms > 0 && !f.anyName {
		return errors.New("a catalog in a file has no labels, so a selector can only match on " + ocv1.MetadataNameLabel)
	}
	if terms > 1 || terms == 1 && name == "" {
		f.notes.Addf("Passed over: all that the selector of %s asks for besides a catalog's name. A catalog in a file has no labels.", object.RefTo(ext))
	}
	if name == "" {
		return nil
	}
	return f.refer(r, name, "")
}

func (f *fileReader) readCSV(csv *v1alpha1.ClusterServiceVersion) error {
	if csv.Status.Phase == v1alpha1.CSVPhaseReplacing {
		return nil
	}
	bundle := cluster.BundleOf(csv)
	for _, source := range f.Sources {
		for _, p := range source.Content.Packages() {
			if known := p.Bundle(csv.Name); known != nil && len(f.Having(bundle.Package)) == 0 {
				bundle.Package = p.Name
			}
		}
	}
	for _, sub := range object.Those[*v1alpha1.Subscription](f.Stated) {
		if sub.Status.InstalledCSV == csv.Name && len(f.Having(bundle.Package)) == 0 {
			bundle.Package = sub.Spec.Package
		}
	}
	var annotation struct{ Properties []catalogs.Property }
	if text, ok := csv.Annotations[olmv0.PropertiesAnnotation]; ok {
		if err := json.Unmarshal([]byte(text), &annotation); err != nil {
			return fmt.Errorf("the annotation %s: %w", olmv0.PropertiesAnnotation, err)
		}
	}
	if csv.Status.Phase == v1alpha1.CSVPhaseFailed {
		return brokenState("the CSV %s has failed", csv.Name)
	} else if csv.Status.Phase == v1alpha1.CSVPhasePending {
		return brokenState("the CSV %s is pending", csv.Name)
	} else if other := f.csvs[bundle.Package]; other != "" && other != csv.Name {
		return brokenState("%s has the CSVs %s and %s", bundle.Package, other, csv.Name)
	}
	f.csvs[bundle.Package], f.guessed[bundle.Package] = csv.Name, false
	f.requestFor(bundle.Package).Installed = &whatif.Installation{Name: csv.Name, Version: bundle.Version, Properties: annotation.Properties, CSV: csv, Orphan: true}
	f.Platform = f.newEnoughFor(csv)
	return f.checkClaim(bundle.Package)
}

// newEnoughFor is the platform that was named, or else one on which a CSV that is installed can run.
func (f *fileReader) newEnoughFor(csv *v1alpha1.ClusterServiceVersion) platform.Platform {
	newer, found := f.Platform.AtLeast(csv.Spec.MinKubeVersion)
	if f.platformNamed || !found || newer == f.Platform {
		return f.Platform
	}
	f.notes.Addf("%s needs Kubernetes %s, so the cluster is taken to be at least %s. --platform names another.", csv.Name, csv.Spec.MinKubeVersion, newer.Title())
	return newer
}
