package olmv0

import (
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/render"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// syncOperatorConditions keeps an OperatorCondition for each CSV, and mirrors its spec's conditions in its status.
//
// Upstream: pkg/controller/operators/operatorcondition_controller.go, syncOperatorConditionStatus.
func (o *OLM) syncOperatorConditions() error {
	for _, csv := range o.activeCSVs("") {
		o.ensureOperatorCondition(csv)
	}
	for _, condition := range store.List[*operatorsv2.OperatorCondition](o.Store, "") {
		// Upstream gives up before the status if it cannot find a Deployment.
		if len(condition.Spec.Conditions) == 0 || slices.ContainsFunc(condition.Spec.Deployments, func(name string) bool {
			return o.Store.Find(object.Deployment.Ref(condition.Namespace, name)) == nil
		}) {
			continue
		}
		mirrored := object.ShallowCopy(condition)
		for _, stated := range condition.Spec.Conditions {
			stated.ObservedGeneration = condition.Generation
			mirrored.Status.Conditions = kube.WithCondition(mirrored.Status.Conditions, stated)
		}
		o.Store.Put(mirrored)
	}
	return nil
}

// Upstream: pkg/controller/operators/operatorconditiongenerator_controller.go, ensureOperatorCondition.
func (o *OLM) ensureOperatorCondition(csv *serviceVersion) {
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	var accounts []string
	for _, permissions := range [][]v1alpha1.StrategyDeploymentPermissions{strategy.ClusterPermissions, strategy.Permissions} {
		for _, permission := range permissions {
			accounts = append(accounts, permission.ServiceAccountName)
		}
	}
	if accounts == nil {
		accounts = []string{defaultAccount}
	}
	deployments := render.DeploymentNames(csv)
	condition := store.Get[*operatorsv2.OperatorCondition](o.Store, csv.Namespace, csv.Name)
	switch {
	case condition == nil:
		condition = &operatorsv2.OperatorCondition{ObjectMeta: metav1.ObjectMeta{Name: csv.Name, Namespace: csv.Namespace}}
	case metav1.IsControlledBy(condition, csv) && slices.Equal(condition.Spec.ServiceAccounts, accounts) && slices.Equal(condition.Spec.Deployments, deployments):
		return
	default:
		condition = object.ShallowCopy(condition)
	}
	owner := ownerReference(csv)
	owner.Controller = new(true)
	condition.OwnerReferences = []metav1.OwnerReference{owner}
	condition.Spec.ServiceAccounts, condition.Spec.Deployments = accounts, deployments
	o.Store.Put(condition)
}

// upgradeObjection says why the operator of a CSV, which may be nil, is not to be replaced now, or is empty.
//
// Upstream: pkg/controller/operators/olm/operatorconditions.go, isOperatorUpgradeable.
func (o *OLM) upgradeObjection(csv *serviceVersion) string {
	if csv == nil {
		return ""
	}
	condition := store.Get[*operatorsv2.OperatorCondition](o.Store, csv.Namespace, csv.Name)
	if condition == nil {
		return ""
	}
	const refusal = "the operator is not upgradeable: "
	override := meta.FindStatusCondition(condition.Spec.Overrides, operatorsv2.Upgradeable)
	stated := meta.FindStatusCondition(condition.Status.Conditions, operatorsv2.Upgradeable)
	switch {
	case override != nil && override.Status != metav1.ConditionTrue:
		return refusal + override.Message
	case override != nil || stated == nil:
		return ""
	case stated.ObservedGeneration != condition.Generation:
		return fmt.Sprintf("the operatorcondition status %q=%q is outdated", stated.Type, stated.Status)
	case stated.Status == metav1.ConditionFalse:
		return refusal + stated.Message
	default:
		return ""
	}
}
