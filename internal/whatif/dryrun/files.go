package dryrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// fileReader takes requests and installed bundles from manifests, and passes over all other kinds.
type fileReader struct {
	*Input
	namespace                 string
	subscriptions, extensions int
	// csvs and statuses are by package.
	csvs     map[string]string
	statuses map[string]v1alpha1.SubscriptionStatus
}

func (in *Input) readFiles(paths []string) error {
	reader := fileReader{Input: in, csvs: map[string]string{}, statuses: map[string]v1alpha1.SubscriptionStatus{}}
	for _, path := range paths {
		text, err := usertext.ReadFile(path, manifest.MaxFileSize)
		if err != nil {
			return err
		}
		documents, err := manifest.Parse(path, text)
		if err != nil {
			return err
		}
		for _, document := range documents {
			if err := reader.read(document); err != nil {
				return &usertext.Error{File: path, Line: document.Line, Err: err}
			}
		}
	}
	if reader.extensions > 0 && reader.subscriptions == 0 {
		in.API = cluster.V1
	}
	return nil
}

func (f *fileReader) read(document manifest.Document) error {
	kind, decode := object.KindOf(document.Object), object.TypedStrictly
	switch kind {
	case object.Subscription, object.ClusterExtension:
	case object.ClusterServiceVersion:
		decode = object.Typed
	default:
		if _, known := object.Known(kind.GroupKind()); !known && kind.GroupVersion() == object.Subscription.GroupVersion() {
			return fmt.Errorf("%s has no kind %q", kind.GroupVersion(), kind.Kind)
		}
		return nil
	}
	obj, err := decode(document.Object)
	if err != nil {
		return err
	}
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		f.subscriptions++
		return cmp.Or(f.sameNamespace(obj), f.readSubscription(obj))
	case *ocv1.ClusterExtension:
		f.extensions++
		return f.readExtension(obj)
	case *v1alpha1.ClusterServiceVersion:
		return f.readCSV(obj)
	}
	return fmt.Errorf("a %s has the apiVersion %s", kind.Kind, kind.GroupVersion())
}

func (f *fileReader) sameNamespace(obj object.Object) error {
	if f.namespace = cmp.Or(f.namespace, obj.GetNamespace()); obj.GetNamespace() != "" && obj.GetNamespace() != f.namespace {
		return fmt.Errorf("%s is in namespace %q, and others are in %q; OLM resolves each namespace apart, so give one at a time",
			object.RefTo(obj), obj.GetNamespace(), f.namespace)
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
	r.Asked, r.Name = true, obj.GetName()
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
	if r.Catalog, err = f.nameOf(sub.Spec.CatalogSource); err != nil && !f.anyName {
		return fmt.Errorf("%w; supply it with --catalog %s=PATH", err, sub.Spec.CatalogSource)
	}
	if name := sub.Status.InstalledCSV; name != "" && r.Installed == nil {
		r.Installed = &whatif.Installation{Name: name, Version: f.versionOf(r.Package, name)}
		if r.Installed.Version == "" {
			return fmt.Errorf("no catalog has the installed CSV %q, and its name holds no version; put its manifest before the Subscription", name)
		}
	}
	f.statuses[r.Package] = sub.Status
	return f.checkClaim(r.Package)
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

// versionOf goes by a bundle's name only if no catalog has it.
func (in *Input) versionOf(pkg, name string) string {
	for _, source := range in.Having(pkg) {
		if bundle := source.Content.Package(pkg).Bundle(name); bundle != nil {
			return bundle.Version
		}
	}
	return regexp.MustCompile(`\d+\.\d+\.\d+(-[\w.-]+)?$`).FindString(name)
}

func (f *fileReader) readExtension(ext *ocv1.ClusterExtension) error {
	r, err := f.ask(ext)
	if err != nil {
		return err
	}
	filter := ext.Spec.Source.Catalog
	r.Channels, r.Version, r.Policy = filter.Channels, filter.Version, string(filter.UpgradeConstraintPolicy)
	if ext.Status.Install != nil {
		r.Installed = &whatif.Installation{Name: ext.Status.Install.Bundle.Name, Version: ext.Status.Install.Bundle.Version}
	}
	if filter.Selector == nil || f.anyName {
		return nil
	}
	if r.Catalog = filter.Selector.MatchLabels[ocv1.MetadataNameLabel]; r.Catalog == "" {
		return errors.New("a catalog in a file has no labels, so a selector can only match on " + ocv1.MetadataNameLabel)
	}
	r.Catalog, err = f.nameOf(r.Catalog)
	return err
}

func (f *fileReader) readCSV(csv *v1alpha1.ClusterServiceVersion) error {
	if csv.IsCopied() || csv.Status.Phase == v1alpha1.CSVPhaseReplacing {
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
	var annotation struct{ Properties []catalogs.Property }
	if text, ok := csv.Annotations[olmv0.PropertiesAnnotation]; ok {
		if err := json.Unmarshal([]byte(text), &annotation); err != nil {
			return fmt.Errorf("the annotation %s: %w", olmv0.PropertiesAnnotation, err)
		}
	}
	if csv.Status.Phase == v1alpha1.CSVPhaseFailed {
		return brokenState("the CSV %s has failed", csv.Name)
	} else if other := f.csvs[bundle.Package]; other != "" && other != csv.Name {
		return brokenState("%s has the CSVs %s and %s", bundle.Package, other, csv.Name)
	}
	f.csvs[bundle.Package] = csv.Name
	f.requestFor(bundle.Package).Installed = &whatif.Installation{Name: csv.Name, Version: bundle.Version, Properties: annotation.Properties, Orphan: true}
	return cmp.Or(f.sameNamespace(csv), f.checkClaim(bundle.Package))
}
