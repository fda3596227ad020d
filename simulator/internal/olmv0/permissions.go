package olmv0

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	rbacvalidation "k8s.io/component-helpers/auth/rbac/validation"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// checkPermissions has one finding for each service account that the CSV gives permissions to.
//
// Upstream: pkg/controller/operators/olm/requirements.go, permissionStatus.
func (o *OLM) checkPermissions(csv *serviceVersion) findings {
	var found findings
	check := func(account string, granted bool) {
		i := slices.IndexFunc(found, func(f v1alpha1.RequirementStatus) bool { return f.Name == account })
		if i < 0 {
			status, message := o.checkAccount(csv, account)
			i, found = len(found), append(found, finding(object.ServiceAccount.GroupVersionKind, account, status, message))
		}
		if !granted && found[i].Status == present {
			found[i].Status, found[i].Message = unsatisfied, "Policy rule not satisfied for service account"
		}
	}
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	for i, permission := range strategy.Permissions {
		binding := store.Get[*rbacv1.RoleBinding](o.Store, csv.Namespace, roleName(csv, i))
		asPlanned := binding != nil && o.grantsExactly(csv, permission, binding.Subjects, binding.RoleRef)
		check(permission.ServiceAccountName, asPlanned || o.grants(csv, permission, csv.Namespace))
	}
	for i, permission := range strategy.ClusterPermissions {
		binding := store.Get[*rbacv1.ClusterRoleBinding](o.Store, "", clusterRoleName(csv, i))
		asPlanned := binding != nil && o.grantsExactly(csv, permission, binding.Subjects, binding.RoleRef)
		check(permission.ServiceAccountName, asPlanned || o.grants(csv, permission, metav1.NamespaceAll))
	}
	return found
}

func (o *OLM) checkAccount(csv *serviceVersion, name string) (v1alpha1.StatusReason, string) {
	switch account := store.Get[*corev1.ServiceAccount](o.Store, csv.Namespace, name); {
	case account == nil && name != defaultAccount:
		return notPresent, "Service account does not exist"
	case account != nil && ownedByAnotherCSV(account, csv):
		return unsatisfied, "Service account is owned by another ClusterServiceVersion"
	default:
		return present, ""
	}
}

// grantsExactly is the quick check, which the RBAC that a plan made passes.
func (o *OLM) grantsExactly(csv *serviceVersion, permission v1alpha1.StrategyDeploymentPermissions, subjects []rbacv1.Subject, role rbacv1.RoleRef) bool {
	return reflect.DeepEqual(o.rulesBound(csv, permission.ServiceAccountName, subjects, role), permission.Rules)
}

// grants reports whether all bindings together give the permission in a namespace, or else everywhere.
//
// Upstream: pkg/controller/install/rule_checker.go, RuleSatisfied.
func (o *OLM) grants(csv *serviceVersion, permission v1alpha1.StrategyDeploymentPermissions, namespace string) bool {
	var rules []rbacv1.PolicyRule
	for _, binding := range store.List[*rbacv1.ClusterRoleBinding](o.Store, "") {
		rules = append(rules, o.rulesBound(csv, permission.ServiceAccountName, binding.Subjects, binding.RoleRef)...)
	}
	if namespace != metav1.NamespaceAll {
		for _, binding := range store.List[*rbacv1.RoleBinding](o.Store, namespace) {
			if !ownedByAnotherCSV(binding, csv) {
				rules = append(rules, o.rulesBound(csv, permission.ServiceAccountName, binding.Subjects, binding.RoleRef)...)
			}
		}
	}
	covered, _ := rbacvalidation.Covers(rules, permission.Rules)
	return covered
}

// rulesBound returns what one binding gives to one of the CSV's service accounts.
func (o *OLM) rulesBound(csv *serviceVersion, account string, subjects []rbacv1.Subject, ref rbacv1.RoleRef) []rbacv1.PolicyRule {
	if !slices.ContainsFunc(subjects, func(subject rbacv1.Subject) bool {
		return subject.Kind == rbacv1.ServiceAccountKind && subject.Name == account && cmp.Or(subject.Namespace, csv.Namespace) == csv.Namespace
	}) {
		return nil
	}
	if ref.Kind == object.Role.Kind {
		if role := store.Get[*rbacv1.Role](o.Store, csv.Namespace, ref.Name); role != nil && !ownedByAnotherCSV(role, csv) {
			return role.Rules
		}
		return nil
	}
	rules, _ := o.Server.RulesOf(ref, "")
	return rules
}
