package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer/internal/shown"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// addImplied adds the objects that must exist by what the others say, where their kind was not collected. Without
// them, the simulator would find a namespace broken in ways that the cluster's is not.
func (s *Scene) addImplied() {
	collect := "kubectl get clusterextensions,clustercatalogs -o yaml"
	if s.API == cluster.V0 {
		collect = collectV0
		s.implyCSVs()
		s.implyGroup()
		s.implyPlans()
		s.implyGates()
	}
	if len(s.Gaps) > 0 {
		s.Gaps = append(s.Gaps, "this collects every kind: "+collect)
	}
}

// assume adds an object, and says so.
func (s *Scene) assume(obj object.Object, assumption string) {
	ref := object.RefTo(obj)
	if !s.has(ref) {
		s.Objects = append(s.Objects, obj)
		s.lack(ref.Kind, assumption)
	}
}

func (s *Scene) has(ref object.Ref) bool {
	return slices.ContainsFunc(s.Objects, func(known object.Object) bool { return object.RefTo(known) == ref })
}

func (s *Scene) lack(kind object.Kind, assumption string) {
	what := "has no %s at all"
	if slices.Contains(s.collected, kind) {
		what = "lacks some %s in this namespace"
	}
	s.Lacks = append(s.Lacks, kind)
	s.Gaps = append(s.Gaps, fmt.Sprintf("the dump "+what+", so %s", kind.Kind, assumption))
}

func (s *Scene) implyCSVs() {
	collected := slices.Contains(s.collected, object.ClusterServiceVersion)
	for _, sub := range object.Those[*v1alpha1.Subscription](s.Objects) {
		var names []string
		if !collected {
			names = shown.Unreferenced(sub)
		}
		// OLM puts a Subscription whose CSV is gone back to waiting. Any other has its CSV, even if the dump has only other CSVs.
		waits := sub.Status.State == v1alpha1.SubscriptionStateUpgradePending
		if installed := sub.Status.InstalledCSV; installed != "" && (!waits || !collected && installed != sub.Status.CurrentCSV) {
			names = append(names, installed)
		}
		for _, name := range names {
			if s.has(object.ClusterServiceVersion.Ref(s.Namespace, name)) {
				continue
			}
			if csv, origin := s.workingCSV(name, sub); csv != nil {
				s.assume(csv, fmt.Sprintf("%s, which Subscription %q names, is taken to be working, %s", name, sub.Name, origin))
			} else {
				s.Unplayable = true
				s.lack(object.ClusterServiceVersion, fmt.Sprintf("nothing is known of %s, which is in no catalog, and only conditions are read", name))
			}
		}
	}
}

// workingCSV makes a CSV from the catalogs' bundle of that name, or else from the name.
func (s *Scene) workingCSV(name string, sub *v1alpha1.Subscription) (_ *v1alpha1.ClusterServiceVersion, origin string) {
	bundle, origin := s.bundleNamed(name), "and to be as the catalog describes it"
	if _, version, _ := strings.Cut(name, "."); bundle == nil && name == sub.Status.InstalledCSV {
		if guess, err := catalogs.FromRows([]catalogs.Row{{Package: sub.Spec.Package, Version: strings.TrimPrefix(version, "v")}}); err == nil {
			bundle, origin = guess.Package(sub.Spec.Package).Bundles[0], "at the version in its name"
		}
	}
	if bundle == nil {
		return nil, ""
	}
	manifests, err := bundle.Manifests()
	if err != nil {
		return nil, ""
	}
	properties, _ := json.Marshal(struct { // They were read from JSON.
		Properties []catalogs.Property `json:"properties"`
	}{bundle.Properties})
	csv := object.ShallowCopy(manifests.CSV)
	csv.ObjectMeta = metav1.ObjectMeta{Name: name, Namespace: s.Namespace}
	metav1.SetMetaDataAnnotation(&csv.ObjectMeta, olmv0.PropertiesAnnotation, string(properties))
	csv.Status = v1alpha1.ClusterServiceVersionStatus{Phase: v1alpha1.CSVPhaseSucceeded, Reason: v1alpha1.CSVReasonInstallSuccessful}
	return trimCSV(csv, nil), origin
}

func (s *Scene) bundleNamed(name string) *catalogs.Bundle {
	for _, source := range s.Sources {
		for _, pkg := range cmp.Or(source.Content, &catalogs.Catalog{}).Packages() {
			if bundle := pkg.Bundle(name); bundle != nil {
				return bundle
			}
		}
	}
	return nil
}

// implyGroup takes the group that a CSV names. A namespace is without one only if OLM says so, or groups were
// collected and no CSV works.
func (s *Scene) implyGroup() {
	says, found := shown.OperatorGroups(s.Objects), len(object.Those[*operatorsv1.OperatorGroup](s.Objects))
	if says == shown.SeveralGroups && found < 2 {
		s.Unplayable = true
		s.lack(object.OperatorGroup, "only conditions are read. This lists the groups: kubectl get operatorgroups -n "+s.Namespace)
	}
	if says != "" || found > 0 {
		return
	}
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "assumed", Namespace: s.Namespace}}
	csvs, collected := object.Those[*v1alpha1.ClusterServiceVersion](s.Objects), slices.Contains(s.collected, object.OperatorGroup)
	for _, csv := range csvs {
		if name := csv.Annotations[operatorsv1.OperatorGroupAnnotationKey]; name != "" && (!collected || csv.Status.Phase == v1alpha1.CSVPhaseSucceeded) {
			group.Name = name
			group.Spec.TargetNamespaces = strings.FieldsFunc(csv.Annotations[operatorsv1.OperatorGroupTargetsAnnotationKey], func(r rune) bool { return r == ',' })
			s.assume(group, fmt.Sprintf("group %q, which %s names, is taken to exist", name, csv.Name))
			return
		}
	}
	if collected && !slices.Contains(s.Lacks, object.ClusterServiceVersion) {
		return
	}
	targets := "all namespaces"
	if slices.ContainsFunc(append(csvs, s.subscribedCSVs()...), refusesAllNamespaces) {
		group.Spec.TargetNamespaces, targets = []string{s.Namespace}, "its own namespace"
	}
	s.assume(group, fmt.Sprintf("one is assumed that targets %s. OLM does nothing, and says nothing, in a namespace that has none or several: "+
		"kubectl get operatorgroups -n %s", targets, s.Namespace))
}

// subscribedCSVs are those at the heads of the channels that are followed.
func (s *Scene) subscribedCSVs() []*v1alpha1.ClusterServiceVersion {
	var csvs []*v1alpha1.ClusterServiceVersion
	for _, sub := range object.Those[*v1alpha1.Subscription](s.Objects) {
		for _, source := range s.Sources {
			pkg := cmp.Or(source.Content, &catalogs.Catalog{}).Package(sub.Spec.Package)
			if pkg == nil || source.Name != sub.Spec.CatalogSource {
				continue
			}
			for _, head := range cmp.Or(pkg.Channel(cmp.Or(sub.Spec.Channel, pkg.DefaultChannel)), &catalogs.Channel{}).Heads() {
				if manifests, err := pkg.Bundle(head).Manifests(); err == nil {
					csvs = append(csvs, manifests.CSV)
				}
			}
		}
	}
	return csvs
}

func refusesAllNamespaces(csv *v1alpha1.ClusterServiceVersion) bool {
	return !slices.Contains(csv.Spec.InstallModes, v1alpha1.InstallMode{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true})
}

func (s *Scene) implyPlans() {
	collected := slices.Contains(s.collected, object.InstallPlan)
	var plans []*v1alpha1.InstallPlan
	for _, sub := range object.Those[*v1alpha1.Subscription](s.Objects) {
		plan := shown.Plan(sub)
		if plan == nil {
			if !collected && !shown.LostPlan(sub) && sub.Status.InstallPlanRef != nil && sub.Status.State == v1alpha1.SubscriptionStateUpgradePending {
				s.Unplayable = true
				s.lack(object.InstallPlan, fmt.Sprintf("it is not known whether the plan that Subscription %q waits for exists, and only conditions are read", sub.Name))
			}
		} else if at := slices.IndexFunc(plans, func(known *v1alpha1.InstallPlan) bool { return known.Name == plan.Name }); at >= 0 {
			plans[at].Spec.ClusterServiceVersionNames = append(plans[at].Spec.ClusterServiceVersionNames, sub.Status.CurrentCSV)
		} else {
			plans = append(plans, plan)
			s.assume(plan, fmt.Sprintf("plan %q is taken to be in phase %s, as Subscription %q says", plan.Name, plan.Status.Phase, sub.Name))
		}
	}
}

// implyGates adds the OperatorCondition by which an operator holds off its successor.
func (s *Scene) implyGates() {
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](s.Objects) {
		if csv.Status.Reason != v1alpha1.CSVReasonOperatorConditionNotUpgradeable || csv.Spec.Replaces == "" || slices.Contains(s.collected, object.OperatorCondition) {
			continue
		}
		gate := &operatorsv2.OperatorCondition{ObjectMeta: metav1.ObjectMeta{Name: csv.Spec.Replaces, Namespace: s.Namespace}}
		gate.Spec.Conditions = []metav1.Condition{{Type: operatorsv2.Upgradeable, Status: metav1.ConditionFalse, Reason: "Assumed", Message: csv.Status.Message}}
		gate.Status.Conditions = gate.Spec.Conditions
		s.assume(gate, fmt.Sprintf("%s is taken to refuse upgrades, as %s says", gate.Name, csv.Name))
	}
}
