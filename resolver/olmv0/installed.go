package olmv0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
)

// installedCSV is a CSV that takes part in resolution.
type installedCSV struct {
	*index.Entry
	// owner is a Subscription that has it as its installedCSV. With none it is an orphan, and has to stay.
	owner *v1alpha1.Subscription
	// node is nil if a variant hides the CSV.
	node *node
}

// readInstalled returns the CSVs that count, in order of name.
// Upstream: pkg/controller/registry/resolver/source_csvs.go, csvSource.Snapshot.
func (r *resolution) readInstalled() ([]*installedCSV, error) {
	owners := make(map[string][]*v1alpha1.Subscription, len(r.Subscriptions))
	for _, s := range r.Subscriptions {
		owners[s.Status.InstalledCSV] = append(owners[s.Status.InstalledCSV], s)
	}
	csvs := slices.SortedFunc(slices.Values(r.CSVs), func(a, b *v1alpha1.ClusterServiceVersion) int {
		return strings.Compare(a.Name, b.Name)
	})
	var successors map[string]*v1alpha1.ClusterServiceVersion
	if r.FailForward {
		successors = r.successorsOf(csvs)
	}
	var installed []*installedCSV
	for _, csv := range csvs {
		if csv.IsCopied() {
			continue
		}
		if abandoned, err := leadsToFailure(csv, successors); err != nil {
			return nil, err
		} else if abandoned {
			continue
		}
		entry, err := r.readCSV(csv, owners[csv.Name])
		if err != nil {
			return nil, err
		}
		read := &installedCSV{Entry: entry}
		if subscriptions := owners[csv.Name]; len(subscriptions) > 0 {
			read.owner = subscriptions[0]
		}
		installed = append(installed, read)
	}
	return installed, nil
}

func (r *resolution) readCSV(csv *v1alpha1.ClusterServiceVersion, owners []*v1alpha1.Subscription) (*index.Entry, error) {
	if r.Variants.Has(variant.UnknownInstalledPackage) {
		return index.FromSpec(csv, "")
	}
	if annotation, ok := csv.Annotations[PropertiesAnnotation]; ok {
		return index.FromAnnotation(csv, annotation)
	}
	return index.FromSpec(csv, onlyPackage(owners))
}

// onlyPackage returns the package that the Subscriptions agree on, or nothing.
// Upstream: pkg/controller/registry/resolver/source_csvs.go, inferProperties.
func onlyPackage(subscriptions []*v1alpha1.Subscription) string {
	only := ""
	for _, s := range subscriptions {
		switch pkg := specOf(s).Package; {
		case only == "":
			only = pkg
		case pkg != "" && pkg != only:
			return ""
		}
	}
	return only
}

// successorsOf finds the CSV that replaces each. Of several, upstream takes the one that its cache lists last.
// Upstream: pkg/controller/registry/resolver/fail_forward.go, ReplacementMapping.
func (r *resolution) successorsOf(csvs []*v1alpha1.ClusterServiceVersion) map[string]*v1alpha1.ClusterServiceVersion {
	successors := make(map[string]*v1alpha1.ClusterServiceVersion, len(csvs))
	for _, csv := range csvs {
		var rivals []*v1alpha1.ClusterServiceVersion
		var names []string
		for _, other := range slices.Backward(csvs) {
			if other.Spec.Replaces == csv.Name {
				rivals, names = append(rivals, other), append(names, other.Name)
			}
		}
		if len(rivals) > 0 {
			successors[csv.Name] = rivals[r.Chooser.ChooseOnceAStep("the successor of "+csv.Name+" that the resolver sees", names)]
		}
	}
	return successors
}

// leadsToFailure reports whether a CSV is being replaced by a chain that ends in a failed one. Failing forward
// leaves such a CSV out, so that the Subscription can take an edge from the failed one.
// Upstream: pkg/controller/registry/resolver/fail_forward.go, isReplacementChainThatEndsInFailure.
func leadsToFailure(csv *v1alpha1.ClusterServiceVersion, successors map[string]*v1alpha1.ClusterServiceVersion) (bool, error) {
	var walked []string
	for ; successors[csv.Name] != nil; csv = successors[csv.Name] {
		if csv.Status.Phase != v1alpha1.CSVPhaseReplacing {
			return false, fmt.Errorf("csv %s/%s in phase %s instead of %s", csv.Namespace, csv.Name, csv.Status.Phase, v1alpha1.CSVPhaseReplacing)
		}
		if slices.Contains(walked, csv.Name) {
			return false, fmt.Errorf("csv %s/%s has already been seen", csv.Namespace, csv.Name)
		}
		walked = append(walked, csv.Name)
	}
	return len(walked) > 0 && csv.Status.Phase == v1alpha1.CSVPhaseFailed, nil
}

func (r *resolution) installedNamed(name string) *installedCSV {
	at, found := slices.BinarySearchFunc(r.installed, name, func(csv *installedCSV, name string) int {
		return strings.Compare(csv.Name, name)
	})
	if !found {
		return nil
	}
	return r.installed[at]
}
