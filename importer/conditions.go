package importer

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/importer/internal/shown"
	"github.com/olmspec/olmspec/internal/object"
)

// fromConditions reports on scenes that cannot be simulated. It is nil if their conditions show nothing.
func fromConditions(scenes []*scene.Scene, warnings []string) *Report {
	report := &Report{Warnings: warnings}
	for _, s := range scenes {
		d := Diagnosis{API: s.API, Namespace: s.Namespace, Verdict: CannotTell, Grounds: []string{"nothing was simulated; this is what the conditions show"}}
		if d.addShown(s); len(d.Problems) > 0 {
			report.Diagnoses = append(report.Diagnoses, d)
		}
	}
	if len(report.Diagnoses) == 0 {
		return nil
	}
	return report
}

// addShown adds what the conditions show and the simulator did not find. Where the CSVs had to be assumed, they were
// taken to work, so an install that failed overrules all that the simulator made of them.
func (d *Diagnosis) addShown(s *scene.Scene) {
	found := shown.Problems(s.Objects)
	failedInstall := func(e explain.Explanation) bool { return e.Culprit().Kind == explain.InstallFailed }
	if slices.Contains(s.Lacks, object.ClusterServiceVersion) && slices.ContainsFunc(found, failedInstall) {
		d.Problems = nil
	}
	simulated := slices.Clone(d.Problems)
	for _, e := range found {
		known := slices.ContainsFunc(simulated, func(p Problem) bool {
			return p.Package == e.Package || p.Culprit().Kind == e.Culprit().Kind || e.Culprit().Kind == explain.Unresolvable
		})
		if !known && d.Verdict != Reproduced {
			d.Problems = append(d.Problems, Problem{Explanation: e, onlyShown: true})
		}
	}
	for i, problem := range d.Problems {
		d.Problems[i].advice = beyondTheDump(s, problem.Culprit())
	}
}

// beyondTheDump gives advice on a failure whose cause no dump holds. Trying again always works in the simulator,
// which lacks that cause, so it proves nothing.
func beyondTheDump(s *scene.Scene, culprit explain.Cause) []string {
	var namespaces []string // of the catalogs whose bundles may not have been unpacked
	switch {
	case culprit.Kind != explain.InstallFailed:
		return nil
	case culprit.Object.Kind == object.InstallPlan:
		if namespaces = stillToUnpack(s, culprit.Object); len(namespaces) == 0 {
			return []string{"No repair is offered: a dump lacks the CRDs, custom resources and other objects on which a plan fails. Mend what the plan's error names first."}
		}
	case culprit.Object.Kind != object.Subscription:
		return nil
	case !strings.Contains(culprit.Detail, "BundleUnpack"):
		return []string{"No repair is offered: the simulator does not meet this error. Mend what OLM's message names first."}
	}
	selector := "--field-selector status.successful=0"
	if len(namespaces) == 0 {
		selector = "-l operatorframework.io/bundle-unpack-ref " + selector // The Job of an older release may lack this label.
		for _, sub := range object.Those[*v1alpha1.Subscription](s.Objects) {
			namespaces = append(namespaces, sub.Spec.CatalogSourceNamespace)
		}
	}
	// Upstream: pkg/controller/bundle/bundle_unpacker.go, job and ensureConfigmap.
	advice := []string{"No repair is offered: a dump does not show why a bundle could not be unpacked. Its Job is in the namespace of its catalog, " +
		"and its pod's events say why. Mend that, and delete the Job for OLM to try again:"}
	for _, namespace := range namespaces {
		command := fmt.Sprintf("    kubectl get jobs -n %s %s", shellescape.Quote(namespace), selector)
		if !slices.Contains(advice, command) {
			advice = append(advice, command)
		}
	}
	return advice
}

// stillToUnpack gives the namespaces of a plan's catalogs, if it stopped at unpacking. Older releases of OLM unpack for the plan.
func stillToUnpack(s *scene.Scene, ref object.Ref) (namespaces []string) {
	for _, plan := range object.Those[*v1alpha1.InstallPlan](s.Objects) {
		for _, lookup := range plan.Status.BundleLookups {
			if plan.Name == ref.Name && lookup.CatalogSourceRef != nil && strings.Contains(strings.ToLower(cluster.PlanMessage(plan)), "bundle unpacking failed") {
				namespaces = append(namespaces, lookup.CatalogSourceRef.Namespace)
			}
		}
	}
	return namespaces
}
