package olmv0

import (
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// tenant is one namespace as the CSV controller sees it during a pass.
type tenant struct {
	*OLM
	csvs   []*serviceVersion
	groups []*operatorsv1.OperatorGroup
	claims *claims
	// successors names the CSV that replaces each CSV.
	successors map[string]string
	// configs is the spec.config of the Subscription that installed each CSV.
	configs map[string]*v1alpha1.SubscriptionConfig
}

// syncCSVs takes each CSV as far through its phases as it can go.
//
// Upstream: pkg/controller/operators/olm/operator.go, syncClusterServiceVersion.
func (o *OLM) syncCSVs() error {
	claims := o.readClaims()
	var tenants []*tenant
	for _, csvs := range byNamespace(o.activeCSVs("")) {
		tenants = append(tenants, o.newTenant(csvs, claims))
	}
	o.settleClaims(claims, tenants)
	for _, t := range tenants {
		for _, csv := range t.csvs {
			if err := t.advance(csv); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *OLM) newTenant(csvs []*serviceVersion, claims *claims) *tenant {
	namespace := csvs[0].Namespace
	t := &tenant{
		OLM: o, csvs: csvs, groups: store.List[*operatorsv1.OperatorGroup](o.Store, namespace), claims: claims,
		successors: map[string]string{}, configs: map[string]*v1alpha1.SubscriptionConfig{},
	}
	for i, csv := range csvs {
		csvs[i] = t.enrol(csv)
		o.noteConverter(csv)
		if csv.Spec.Replaces != "" {
			t.successors[csv.Spec.Replaces] = csv.Name
		}
	}
	for _, sub := range store.List[*v1alpha1.Subscription](o.Store, namespace) {
		if sub.Spec.Config != nil {
			t.configs[sub.Status.InstalledCSV] = sub.Spec.Config
		}
	}
	return t
}

func (t *tenant) advance(csv *serviceVersion) error {
	for csv.Status.Phase != v1alpha1.CSVPhaseDeleting {
		next := t.transition(csv)
		if next == csv || t.failsAgain(csv, next) {
			return nil
		}
		t.Store.Put(next)
		csv = next
	}
	return t.Server.Delete(object.RefTo(csv))
}

// failsAgain reports whether a CSV's retry leads straight back to where it is. Upstream goes round for ever. Here the
// CSV rests as Failed, or as Pending if it does not fail on the way.
func (t *tenant) failsAgain(csv, retry *serviceVersion) bool {
	if (csv.Status.Phase != v1alpha1.CSVPhaseFailed || !isRetry(retry.Status.Reason)) && stateOf(csv) != badDeployments() {
		return false
	}
	for passed := []state{}; !slices.Contains(passed, stateOf(retry)); retry = t.transition(retry) {
		if phase := retry.Status.Phase; stateOf(retry) == stateOf(csv) || phase == v1alpha1.CSVPhaseFailed || phase == v1alpha1.CSVPhaseSucceeded {
			break
		}
		passed = append(passed, stateOf(retry))
	}
	return stateOf(retry) == stateOf(csv)
}

func isRetry(reason v1alpha1.ConditionReason) bool {
	return reason == v1alpha1.CSVReasonNeedsReinstall || reason == v1alpha1.CSVReasonNeedsCertRotation || reason == v1alpha1.CSVReasonAPIServiceResourcesNeedReinstall
}

// activeCSVs leaves out the copies from other namespaces. An empty namespace stands for all.
func (o *OLM) activeCSVs(namespace string) []*serviceVersion {
	return slices.DeleteFunc(store.List[*serviceVersion](o.Store, namespace), (*serviceVersion).IsCopied)
}

// activeCSV returns nil for a copy too.
func (o *OLM) activeCSV(namespace, name string) *serviceVersion {
	if csv := store.Get[*serviceVersion](o.Store, namespace, name); csv != nil && !csv.IsCopied() {
		return csv
	}
	return nil
}
