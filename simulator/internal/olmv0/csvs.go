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

// failsAgain reports whether a failed CSV's retry leads straight back to the same failure. Upstream goes round
// for ever, and here the CSV rests as Failed.
func (t *tenant) failsAgain(failed, retry *serviceVersion) bool {
	if failed.Status.Phase != v1alpha1.CSVPhaseFailed || retry.Status.Reason != v1alpha1.CSVReasonNeedsReinstall {
		return false
	}
	for retry.Status.Phase == v1alpha1.CSVPhasePending || retry.Status.Phase == v1alpha1.CSVPhaseInstallReady {
		next := t.transition(retry)
		if next == retry {
			break
		}
		retry = next
	}
	return stateOf(retry) == stateOf(failed)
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
