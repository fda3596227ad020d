package apicheck

import (
	"cmp"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// scope tells a Role or RoleBinding from its cluster-wide twin.
type scope bool

const (
	inNamespace scope = true
	clusterWide scope = false
)

func role(root spot, now, _ *rbacv1.Role) { policyRules(root.child("rules"), now.Rules, inNamespace) }

func clusterRole(root spot, now, _ *rbacv1.ClusterRole) {
	policyRules(root.child("rules"), now.Rules, clusterWide)
	if now.AggregationRule == nil {
		return
	}
	at := root.child("aggregationRule", "clusterRoleSelectors")
	if len(now.AggregationRule.ClusterRoleSelectors) == 0 {
		at.required("at least one clusterRoleSelector required if aggregationRule is non-nil")
	}
	for i, selector := range now.AggregationRule.ClusterRoleSelectors {
		at.index(i).selector(&selector)
		if _, err := metav1.LabelSelectorAsSelector(&selector); err != nil {
			at.index(i).invalid(nil, "invalid label selector.")
		}
	}
}

func policyRules(list spot, rules []rbacv1.PolicyRule, where scope) {
	for i, rule := range rules {
		at := list.index(i)
		if len(rule.Verbs) == 0 {
			at.child("verbs").required("verbs must contain at least one value")
		}
		if urls := rule.NonResourceURLs; len(urls) > 0 {
			if where == inNamespace {
				at.child("nonResourceURLs").invalid(urls, "namespaced rules cannot apply to non-resource URLs")
			}
			if len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0 {
				at.child("nonResourceURLs").invalid(urls, "rules cannot apply to both regular resources and non-resource URLs")
			}
			continue
		}
		if len(rule.APIGroups) == 0 {
			at.child("apiGroups").required("resource rules must supply at least one api group")
		}
		if len(rule.Resources) == 0 {
			at.child("resources").required("resource rules must supply at least one resource")
		}
	}
}

func roleBinding(root spot, now, old *rbacv1.RoleBinding) {
	binding(root, now.RoleRef, now.Subjects, inNamespace)
	if old != nil {
		sameRole(root, now.RoleRef, old.RoleRef)
	}
}

func clusterRoleBinding(root spot, now, old *rbacv1.ClusterRoleBinding) {
	binding(root, now.RoleRef, now.Subjects, clusterWide)
	if old != nil {
		sameRole(root, now.RoleRef, old.RoleRef)
	}
}

func sameRole(root spot, now, old rbacv1.RoleRef) {
	now.APIGroup, old.APIGroup = cmp.Or(now.APIGroup, rbacv1.GroupName), cmp.Or(old.APIGroup, rbacv1.GroupName)
	if now != old {
		root.child("roleRef").invalid(asStored(now), "cannot change roleRef")
	}
}

func binding(root spot, role rbacv1.RoleRef, subjects []rbacv1.Subject, where scope) {
	at := root.child("roleRef")
	optionalOneOf(at.child("apiGroup"), role.APIGroup, rbacv1.GroupName)
	if where == inNamespace {
		oneOf(at.child("kind"), role.Kind, "Role", "ClusterRole")
	} else {
		oneOf(at.child("kind"), role.Kind, "ClusterRole")
	}
	if name := at.child("name"); name.present(role.Name) {
		name.each(role.Name, content.IsPathSegmentName(role.Name))
	}
	for i, bound := range subjects {
		subject(root.child("subjects").index(i), bound, where)
	}
}

func subject(at spot, subject rbacv1.Subject, where scope) {
	named := at.child("name").present(subject.Name)
	switch subject.Kind {
	case rbacv1.ServiceAccountKind:
		if named {
			at.child("name").domain(subject.Name)
		}
		oneOf(at.child("apiGroup"), subject.APIGroup, "")
		if where == clusterWide {
			at.child("namespace").present(subject.Namespace)
		}
	case rbacv1.UserKind, rbacv1.GroupKind:
		optionalOneOf(at.child("apiGroup"), subject.APIGroup, rbacv1.GroupName)
	default:
		unsupported(at.child("kind"), subject.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)
	}
}
