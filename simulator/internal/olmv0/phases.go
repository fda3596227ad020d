package olmv0

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// state is where a CSV stands.
type state struct {
	phase   v1alpha1.ClusterServiceVersionPhase
	reason  v1alpha1.ConditionReason
	message string
}

func stateOf(csv *serviceVersion) state {
	return state{csv.Status.Phase, csv.Status.Reason, csv.Status.Message}
}

func pending(reason v1alpha1.ConditionReason, message string) state {
	return state{v1alpha1.CSVPhasePending, reason, message}
}

func failed(reason v1alpha1.ConditionReason, message string) state {
	return state{v1alpha1.CSVPhaseFailed, reason, message}
}

// moved returns csv itself if it is in that state already, and else an edited copy.
func moved(csv *serviceVersion, to state) *serviceVersion {
	if stateOf(csv) == to {
		return csv
	}
	next := object.ShallowCopy(csv)
	next.Status.Conditions = slices.Clip(next.Status.Conditions)
	next.SetPhase(to.phase, to.reason, to.message, nil)
	return next
}

// transition is one sync of a CSV. It may write Deployments, but leaves it to the caller to write the CSV.
//
// Upstream: pkg/controller/operators/olm/operator.go, transitionCSVState.
func (t *tenant) transition(csv *serviceVersion) *serviceVersion {
	if csv.Status.Reason == v1alpha1.CSVReasonComponentFailedNoRetry {
		return t.fromGivenUp(csv)
	}
	if failure, barred := t.gate(csv); barred {
		return moved(csv, failure)
	}
	switch csv.Status.Phase {
	case v1alpha1.CSVPhaseNone:
		return moved(csv, pending(v1alpha1.CSVReasonRequirementsUnknown, "requirements not yet checked"))
	case v1alpha1.CSVPhasePending:
		return t.fromPending(csv)
	case v1alpha1.CSVPhaseInstallReady:
		if t.lacksInstaller() {
			return csv
		}
		return moved(csv, t.install(csv))
	case v1alpha1.CSVPhaseInstalling:
		return moved(csv, t.health(csv, v1alpha1.CSVPhaseInstalling, v1alpha1.CSVReasonWaiting))
	case v1alpha1.CSVPhaseSucceeded:
		return t.fromSucceeded(csv)
	case v1alpha1.CSVPhaseFailed:
		return t.fromFailed(csv)
	case v1alpha1.CSVPhaseReplacing:
		return t.fromReplacing(csv)
	default:
		return csv
	}
}

func (t *tenant) fromPending(csv *serviceVersion) *serviceVersion {
	// Upstream takes a copy from another namespace for a predecessor too.
	previous := store.Get[*serviceVersion](t.Store, csv.Namespace, csv.Spec.Replaces)
	if objection := t.upgradeObjection(previous); objection != "" {
		return moved(csv, pending(v1alpha1.CSVReasonOperatorConditionNotUpgradeable, "operator is not upgradeable: "+objection))
	}
	if !hasKnownStrategy(csv) {
		return moved(csv, invalidStrategy())
	}
	found, next := t.requirements(csv), stateOf(csv)
	switch fault := webhookFault(csv); {
	case !found.met():
		next = lackingRequirements()
	case fault != "":
		next = failed(v1alpha1.CSVReasonInvalidWebhookDescription, fault)
	case t.hasRivalOwner(csv):
		next = failed(v1alpha1.CSVReasonOwnerConflict, "conflicting CRD owner in namespace")
	case t.wantsAnothersAPIService(csv):
		next = failed(v1alpha1.CSVReasonOwnerConflict, "unable to adopt APIService")
	case previous == nil || previous.Status.Phase == v1alpha1.CSVPhaseReplacing:
		next = state{v1alpha1.CSVPhaseInstallReady, v1alpha1.CSVReasonRequirementsMet, "all requirements found, attempting install"}
	case next.reason == v1alpha1.CSVReasonRequirementsUnknown && t.isStuck(previous) && t.checkedTooEarly(csv):
		next = lackingRequirements()
	}
	return found.recordedOn(moved(csv, next))
}

func (t *tenant) fromSucceeded(csv *serviceVersion) *serviceVersion {
	if successor := t.successor(csv); successor != nil {
		return moved(csv, replacing("being replaced by csv: "+successor.Name))
	}
	switch fault := t.apiServiceFault(csv); {
	case !hasKnownStrategy(csv):
		return moved(csv, invalidStrategy())
	case t.lacksInstaller():
		return csv
	case fault != "":
		return moved(csv, failed(v1alpha1.CSVReasonAPIServiceResourceIssue, fault))
	case t.lacksCertificate(csv):
		return moved(csv, pending(v1alpha1.CSVReasonNeedsCertRotation, "CSV owns resources that require a cert refresh"))
	}
	if found := t.requirements(csv); !found.met() {
		return found.recordedOn(moved(csv, failed(v1alpha1.CSVReasonRequirementsNotMet, "requirements no longer met")))
	}
	return moved(csv, t.health(csv, v1alpha1.CSVPhaseFailed, v1alpha1.CSVReasonComponentUnhealthy))
}

func (t *tenant) fromFailed(csv *serviceVersion) *serviceVersion {
	if successor := t.successor(csv); successor != nil && problem.FailsForward(t.groups[0]) {
		return moved(csv, replacing("Fail Forward is enabled, allowing Failed csv to be replaced by csv: "+successor.Name))
	}
	if !hasKnownStrategy(csv) {
		return moved(csv, invalidStrategy())
	}
	if t.lacksInstaller() {
		return csv
	}
	if message := gateCleared(csv.Status.Reason); message != "" {
		return moved(csv, pending(v1alpha1.CSVReasonRequirementsUnknown, message))
	}
	if found := t.requirements(csv); !found.met() {
		return found.recordedOn(moved(csv, pending(v1alpha1.CSVReasonRequirementsNotMet, "requirements not met")))
	}
	switch fault := t.apiServiceFault(csv); {
	case fault != "" && t.wantsAnothersAPIService(csv):
		return csv
	case fault != "":
		return moved(csv, pending(v1alpha1.CSVReasonAPIServiceResourcesNeedReinstall, fault))
	case t.lacksCertificate(csv):
		return moved(csv, pending(v1alpha1.CSVReasonNeedsCertRotation, "owned APIServices need cert refresh"))
	default:
		return moved(csv, t.health(csv, v1alpha1.CSVPhasePending, v1alpha1.CSVReasonNeedsReinstall))
	}
}

// attempt is what decides whether a CSV's install is forbidden.
type attempt struct {
	generation int64
	rights     []object.Object
}

func (t *tenant) attemptOf(csv *serviceVersion) attempt {
	var rights []object.Object
	for _, kind := range []object.Kind{object.ClusterRole, object.ClusterRoleBinding} {
		// Those that OLM made are other operators'.
		rights = append(rights, slices.DeleteFunc(t.Store.List(kind, ""), func(obj object.Object) bool { return obj.GetLabels()[managedLabel] == "true" })...)
	}
	for _, kind := range []object.Kind{object.Role, object.RoleBinding, object.ServiceAccount, object.OperatorGroup} {
		rights = append(rights, t.Store.List(kind, csv.Namespace)...)
	}
	return attempt{csv.Generation, rights}
}

// fromGivenUp starts again with a CSV that failed for want of rights, once the result could be another. Upstream does so at
// each sync of the OperatorGroup, which comes every five minutes if nothing brings it sooner.
//
// Upstream: pkg/controller/operators/olm/operatorgroup.go, syncOperatorGroups; operator.go, syncObject.
func (t *tenant) fromGivenUp(csv *serviceVersion) *serviceVersion {
	now := t.attemptOf(csv)
	before, known := t.gaveUp[csv.UID]
	t.gaveUp[csv.UID] = now
	if known && (now.generation != before.generation || !slices.Equal(now.rights, before.rights)) {
		return moved(csv, pending(v1alpha1.CSVReasonDetectedClusterChange, "Cluster resources changed state"))
	}
	return csv
}

// lacksInstaller reports whether the OperatorGroup names a service account that does not exist. OLM only logs that.
//
// Upstream: pkg/controller/operators/olm/operator.go, parseStrategiesAndUpdateStatus.
func (t *tenant) lacksInstaller() bool {
	return t.groups[0].IsServiceAccountSpecified() && !t.groups[0].HasServiceAccountSynced()
}

func hasKnownStrategy(csv *serviceVersion) bool {
	return csv.Spec.InstallStrategy.StrategyName == v1alpha1.InstallStrategyNameDeployment
}

func lackingRequirements() state {
	return pending(v1alpha1.CSVReasonRequirementsNotMet, "one or more requirements couldn't be found")
}

func invalidStrategy() state {
	return failed(v1alpha1.CSVReasonInvalidStrategy, "install strategy invalid: "+errUnknownStrategy.Error())
}
