package dryrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// fileReader takes requests, installed bundles and OperatorGroups from manifests, and notes what it passes over.
type fileReader struct {
	*Input
	extensions int
	references []reference
	groups     []*operatorsv1.OperatorGroup
	// passedOver has, by kind, the file and line of each document that plays no part.
	passedOver map[string][]string
	// csvs and statuses are by package.
	csvs     map[string]string
	statuses map[string]v1alpha1.SubscriptionStatus
}

// mostPlaces is how many documents of one kind a note points to.
const mostPlaces = 3

func (in *Input) readFiles(paths []string) error {
	reader := fileReader{Input: in, passedOver: map[string][]string{}, csvs: map[string]string{}, statuses: map[string]v1alpha1.SubscriptionStatus{}}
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
			if err := reader.read(path, document); err != nil {
				return &usertext.Error{File: path, Line: document.Line, Err: err}
			}
		}
	}
	if reader.extensions > 0 && !in.fromFiles {
		in.API = cluster.V1
	} else if reader.extensions > 0 {
		in.notef("The files have both Subscriptions and ClusterExtensions. Each OLM is given all of them, in its own form.")
	}
	reader.placeGroups()
	reader.placeCatalogs()
	for _, kind := range slices.Sorted(maps.Keys(reader.passedOver)) {
		places := reader.passedOver[kind]
		if len(places) > mostPlaces {
			places = append(places[:mostPlaces], fmt.Sprintf("%d more", len(places)-mostPlaces))
		}
		in.notef("Passed over: the kind %s, at %s.", kind, english.And(places))
	}
	return nil
}

func (f *fileReader) read(path string, document manifest.Document) error {
	kind, decode := object.KindOf(document.Object), object.TypedStrictly
	switch kind {
	case object.Subscription, object.ClusterExtension:
	case object.OperatorGroup:
		// v1alpha2 is served too, and v1 has all its fields.
		if document.Object.GroupVersionKind().Version == "v1alpha2" {
			document.Object.SetGroupVersionKind(kind.GroupVersionKind)
		}
	case object.ClusterServiceVersion, object.Namespace:
		decode = object.Typed
	default:
		if _, known := object.Known(kind.GroupKind()); !known && (kind.GroupVersion() == object.Subscription.GroupVersion() || isMiscased(kind)) {
			return fmt.Errorf("%s has no kind %q", kind.GroupVersion(), kind.Kind)
		}
		name := fmt.Sprintf("%s (%s)", kind.Kind, kind.GroupVersion())
		f.passedOver[name] = append(f.passedOver[name], fmt.Sprintf("%s:%d", path, document.Line))
		return nil
	}
	obj, err := decode(document.Object)
	if err != nil {
		return err
	}
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		f.fromFiles = true
		return cmp.Or(f.sameNamespace(obj), f.readSubscription(obj))
	case *ocv1.ClusterExtension:
		f.extensions++
		return f.readExtension(obj)
	case *v1alpha1.ClusterServiceVersion:
		return f.readCSV(obj)
	case *operatorsv1.OperatorGroup:
		obj.ObjectMeta = metav1.ObjectMeta{Name: cmp.Or(obj.Name, obj.GenerateName+"generated"), Namespace: obj.Namespace, Annotations: obj.Annotations}
		f.groups = append(f.groups, obj)
		return nil
	case *corev1.Namespace:
		f.Namespaces = append(f.Namespaces, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: obj.Name, Labels: obj.Labels}})
		return nil
	}
	return fmt.Errorf("a %s has the apiVersion %s", kind.Kind, kind.GroupVersion())
}

func isMiscased(kind object.Kind) bool {
	return slices.ContainsFunc(object.KnownKinds(), func(known object.Kind) bool {
		return known.Group == kind.Group && strings.EqualFold(known.Kind, kind.Kind)
	})
}

func (f *fileReader) sameNamespace(obj object.Object) error {
	if f.Namespace = cmp.Or(f.Namespace, obj.GetNamespace()); obj.GetNamespace() != "" && obj.GetNamespace() != f.Namespace {
		return fmt.Errorf("%s is in namespace %q, and others are in %q; OLM resolves each namespace apart, so give one at a time",
			object.RefTo(obj), obj.GetNamespace(), f.Namespace)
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
	if err := f.refer(r, sub.Spec.CatalogSource, sub.Spec.CatalogSourceNamespace); err != nil {
		return err
	}
	if sub.Spec.CatalogSource == "" || sub.Spec.CatalogSourceNamespace == "" {
		f.notef("%s lacks spec.source or spec.sourceNamespace, which are filled in here. A cluster refuses it without them.", object.RefTo(sub))
	}
	if sub.Spec.Config != nil {
		f.notef("Passed over: spec.config of %s. It is in no remedy's commands either, so keep it when you subscribe again.", object.RefTo(sub))
	}
	for _, failure := range []v1alpha1.SubscriptionConditionType{v1alpha1.SubscriptionInstallPlanFailed, v1alpha1.SubscriptionBundleUnpackFailed, v1alpha1.SubscriptionInstallPlanMissing} {
		if sub.Status.GetCondition(failure).Status == corev1.ConditionTrue && sub.Status.CurrentCSV != sub.Status.InstalledCSV {
			return brokenState("%s has the condition %s", object.RefTo(sub), failure)
		}
	}
	if name := sub.Status.InstalledCSV; name != "" && r.Installed == nil {
		r.Installed = &whatif.Installation{Name: name}
		if r.Installed.Version, f.guessed[r.Package] = f.versionOf(r.Package, name); r.Installed.Version == "" {
			return fmt.Errorf("no catalog has the installed CSV %q, and its name holds no version; put its manifest before the Subscription", name)
		}
	}
	f.statuses[r.Package] = sub.Status
	return f.checkClaim(r.Package)
}

// refer notes which of the supplied catalogs a manifest means.
func (f *fileReader) refer(r *whatif.Request, name, namespace string) error {
	supplied, err := f.nameOf(name)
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
	return regexp.MustCompile(`\d+\.\d+\.\d+(-[\w.-]+)?$`).FindString(name), true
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
		f.notef("Passed over: all that the selector of %s asks for besides a catalog's name. A catalog in a file has no labels.", object.RefTo(ext))
	}
	if name == "" {
		return nil
	}
	return f.refer(r, name, "")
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
	} else if csv.Status.Phase == v1alpha1.CSVPhasePending {
		return brokenState("the CSV %s is pending", csv.Name)
	} else if other := f.csvs[bundle.Package]; other != "" && other != csv.Name {
		return brokenState("%s has the CSVs %s and %s", bundle.Package, other, csv.Name)
	}
	f.csvs[bundle.Package], f.guessed[bundle.Package] = csv.Name, false
	f.requestFor(bundle.Package).Installed = &whatif.Installation{Name: csv.Name, Version: bundle.Version, Properties: annotation.Properties, Orphan: true}
	return cmp.Or(f.sameNamespace(csv), f.checkClaim(bundle.Package))
}
