package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// The roles with which an extension of the API server checks its callers. The second is a Role in kube-system.
const (
	AuthDelegator = "system:auth-delegator"
	AuthReader    = "extension-apiserver-authentication-reader"
)

// RulesOf returns the rules of the role that a binding in a namespace names, and whether that role exists.
func (s *Server) RulesOf(ref rbacv1.RoleRef, namespace string) (rules []rbacv1.PolicyRule, exists bool) {
	rules, exists = s.knownRulesOf(ref, namespace)
	if !exists && ref.Kind == object.ClusterRole.Kind && (slices.Contains([]string{"admin", "edit", "view"}, ref.Name) || strings.HasPrefix(ref.Name, "system:")) {
		s.Warn(fmt.Sprintf("the rules of the cluster's own ClusterRole %q are not modelled, so here it grants nothing", ref.Name))
		return nil, true
	}
	return rules, exists
}

func (s *Server) knownRulesOf(ref rbacv1.RoleRef, namespace string) (rules []rbacv1.PolicyRule, exists bool) {
	if ref.Kind == object.Role.Kind {
		if role := store.Get[*rbacv1.Role](s.store, namespace, ref.Name); role != nil {
			return role.Rules, true
		} else if namespace != metav1.NamespaceSystem {
			return nil, false
		}
	} else if role := store.Get[*rbacv1.ClusterRole](s.store, "", ref.Name); role != nil {
		return s.aggregatedRules(role), true
	}
	rules = builtInRules(ref.Name)
	return rules, rules != nil
}

// Upstream: pkg/controller/clusterroleaggregation/clusterroleaggregation_controller.go, syncClusterRole.
func (s *Server) aggregatedRules(role *rbacv1.ClusterRole) (rules []rbacv1.PolicyRule) {
	if role.AggregationRule == nil {
		return role.Rules
	}
	for _, written := range role.AggregationRule.ClusterRoleSelectors {
		selector, err := metav1.LabelSelectorAsSelector(&written)
		for _, part := range store.List[*rbacv1.ClusterRole](s.store, "") {
			if err == nil && part != role && selector.Matches(labels.Set(part.Labels)) {
				rules = append(rules, part.Rules...)
			}
		}
	}
	return rules
}

// Upstream: plugin/pkg/auth/authorizer/rbac/bootstrappolicy/policy.go, ClusterRoles.
func builtInRules(role string) []rbacv1.PolicyRule {
	switch role {
	case "cluster-admin":
		return []rbacv1.PolicyRule{allow("*", "*", "*"), {Verbs: []string{"*"}, NonResourceURLs: []string{"*"}}}
	case AuthDelegator:
		return []rbacv1.PolicyRule{allow("create", "authentication.k8s.io", "tokenreviews"), allow("create", "authorization.k8s.io", "subjectaccessreviews")}
	case AuthReader:
		rule := allow("get list watch", "", "configmaps")
		rule.ResourceNames = []string{"extension-apiserver-authentication"}
		return []rbacv1.PolicyRule{rule}
	default:
		return nil
	}
}

// everyonesRules are those of the group system:authenticated.
func everyonesRules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		allow("create", "authorization.k8s.io", "selfsubjectaccessreviews selfsubjectrulesreviews"),
		allow("create", "authentication.k8s.io", "selfsubjectreviews"),
		{Verbs: []string{"get"}, NonResourceURLs: strings.Fields("/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* /readyz /version /version/")},
	}
}

func allow(verbs, group, resources string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{Verbs: strings.Fields(verbs), APIGroups: []string{group}, Resources: strings.Fields(resources)}
}

// rules is all that the account may do in a namespace, or with an empty one, everywhere.
func (a Account) rules(namespace string) []rbacv1.PolicyRule {
	all := everyonesRules()
	for _, role := range a.roles(namespace) {
		rules, _ := a.server.RulesOf(role, namespace)
		all = append(all, rules...)
	}
	return all
}

// Upstream: pkg/registry/rbac/validation/rule.go, VisitRulesFor.
func (a Account) roles(namespace string) (roles []rbacv1.RoleRef) {
	for _, binding := range store.List[*rbacv1.ClusterRoleBinding](a.server.store, "") {
		if a.isAmong(binding.Subjects, "") {
			roles = append(roles, binding.RoleRef)
		}
	}
	for _, binding := range store.List[*rbacv1.RoleBinding](a.server.store, namespace) {
		if namespace != "" && a.isAmong(binding.Subjects, namespace) {
			roles = append(roles, binding.RoleRef)
		}
	}
	return roles
}

func (a Account) isAmong(subjects []rbacv1.Subject, namespaceOfBinding string) bool {
	return slices.ContainsFunc(subjects, func(subject rbacv1.Subject) bool {
		switch subject.Kind {
		case rbacv1.UserKind:
			return subject.Name == a.user()
		case rbacv1.GroupKind:
			return slices.Contains(a.groups(), subject.Name)
		default:
			return subject.Name == a.name && cmp.Or(subject.Namespace, namespaceOfBinding) == a.namespace
		}
	})
}

func (a Account) user() string { return "system:serviceaccount:" + a.namespace + ":" + a.name }

func (a Account) groups() []string {
	return []string{"system:serviceaccounts", "system:serviceaccounts:" + a.namespace, "system:authenticated"}
}
