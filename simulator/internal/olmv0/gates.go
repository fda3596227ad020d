package olmv0

import (
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
)

const csvFinalizer = "operators.coreos.com/csv-cleanup"

// enrol writes the finalizer and the OperatorGroup's annotations on a CSV, and returns it as it then is.
//
// Upstream: pkg/controller/operators/olm/operator.go, operatorGroupForCSV.
func (t *tenant) enrol(csv *serviceVersion) *serviceVersion {
	finalized := slices.Contains(csv.Finalizers, csvFinalizer)
	if finalized && (len(t.groups) != 1 || isMember(csv, t.groups[0])) {
		return csv
	}
	enrolled := object.ShallowCopy(csv)
	if !finalized {
		enrolled.Finalizers = append(slices.Clip(csv.Finalizers), csvFinalizer)
	}
	if len(t.groups) == 1 {
		group := t.groups[0]
		enrolled.Annotations = labels.Merge(csv.Annotations, labels.Set{
			operatorsv1.OperatorGroupAnnotationKey:          group.Name,
			operatorsv1.OperatorGroupNamespaceAnnotationKey: group.Namespace,
		})
		if len(group.Status.Namespaces) > 0 {
			enrolled.Annotations[operatorsv1.OperatorGroupTargetsAnnotationKey] = targetList(group)
		}
	}
	t.Store.Put(enrolled)
	return enrolled
}

func isMember(csv *serviceVersion, group *operatorsv1.OperatorGroup) bool {
	targets, has := csv.Annotations[operatorsv1.OperatorGroupTargetsAnnotationKey]
	return has && targets == targetList(group) && csv.Annotations[operatorsv1.OperatorGroupAnnotationKey] == group.Name &&
		csv.Annotations[operatorsv1.OperatorGroupNamespaceAnnotationKey] == group.Namespace
}

func targetList(group *operatorsv1.OperatorGroup) string {
	return strings.Join(group.Status.Namespaces, ",")
}

func targetsOfCSV(csv *serviceVersion) []string {
	return strings.Split(csv.Annotations[operatorsv1.OperatorGroupTargetsAnnotationKey], ",")
}

// gate makes the checks that come first in every phase. A CSV that may not provide its APIs loses its Deployments.
//
// Upstream: pkg/controller/operators/olm/operator.go, transitionCSVState.
func (t *tenant) gate(csv *serviceVersion) (failure state, barred bool) {
	if failure, barred := t.membershipGate(csv); barred {
		return failure, true
	}
	group := t.groups[0]
	switch standing := t.claims.standingOf(csv, group); {
	case standing == held:
		return state{}, false
	case csv.Status.Reason == v1alpha1.CSVReasonInterOperatorGroupOwnerConflict:
		return stateOf(csv), true
	case standing != taken && group.Spec.StaticProvidedAPIs:
		failure = failed(v1alpha1.CSVReasonCannotModifyStaticOperatorGroupProvidedAPIs, "static provided api operatorgroup cannot be modified by these apis")
	case standing == taken:
		failure = failed(v1alpha1.CSVReasonInterOperatorGroupOwnerConflict, "intersecting operatorgroups provide the same apis")
	default:
		return stateOf(csv), true // The next pass settles the claim.
	}
	for _, spec := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		t.Store.Remove(object.Deployment.Ref(csv.Namespace, spec.Name))
	}
	return failure, true
}

// Upstream: pkg/controller/operators/olm/operator.go, operatorGroupForCSV.
func (t *tenant) membershipGate(csv *serviceVersion) (failure state, barred bool) {
	switch {
	case len(t.groups) == 0:
		return failed(v1alpha1.CSVReasonNoOperatorGroup, "csv in namespace with no operatorgroups"), true
	case len(t.groups) > 1:
		return failed(v1alpha1.CSVReasonTooManyOperatorGroups, "csv created in namespace with multiple operatorgroups, can't pick one automatically"), true
	case !isMember(csv, t.groups[0]):
		if targets, valid := t.targetsOf(t.groups[0]); !valid || len(targets) > 0 {
			return stateOf(csv), true // The group has a fault that upstream only logs.
		}
		return failed(v1alpha1.CSVReasonNoTargetNamespaces, "no targetNamespaces are matched operatorgroups namespace selection"), true
	}
	modes, err := v1alpha1.NewInstallModeSet(csv.Spec.InstallModes)
	if err != nil {
		return failed(v1alpha1.CSVReasonInvalidInstallModes, err.Error()), true
	}
	if err := modes.Supports(csv.Namespace, targetsOfCSV(csv)); err != nil {
		return failed(v1alpha1.CSVReasonUnsupportedOperatorGroup, err.Error()), true
	}
	return state{}, false
}

// gateCleared is the message with which a CSV starts again after a gate failed it, or empty for other failures.
func gateCleared(reason v1alpha1.ConditionReason) string {
	switch reason {
	case v1alpha1.CSVReasonNoTargetNamespaces, v1alpha1.CSVReasonNoOperatorGroup, v1alpha1.CSVReasonTooManyOperatorGroups, v1alpha1.CSVReasonUnsupportedOperatorGroup:
		return "InstallModes now support target namespaces"
	case v1alpha1.CSVReasonInterOperatorGroupOwnerConflict:
		return "OperatorGroup no longer intersecting with conflicting owner"
	case v1alpha1.CSVReasonCannotModifyStaticOperatorGroupProvidedAPIs:
		return "static OperatorGroup and intersecting groups now support providedAPIs"
	default:
		return ""
	}
}
