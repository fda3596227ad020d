package kube

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	rbacvalidation "k8s.io/component-helpers/auth/rbac/validation"

	"github.com/olmspec/olmspec/internal/object"
)

// Account is a client of the server with the rights of one service account.
type Account struct {
	server          *Server
	namespace, name string
}

// As returns a client for a service account. With an empty name it has all rights.
func (s *Server) As(namespace, name string) Account { return Account{s, namespace, name} }

// Create is Server.Create, if the account may.
func (a Account) Create(obj object.Object) error {
	if err := a.MayWrite(obj, "create"); err != nil {
		return err
	}
	return a.server.Create(obj)
}

// Write creates an object, or else reads it and replaces it by the given verb, "update" or "patch".
func (a Account) Write(obj object.Object, verb string) error {
	verbs := []string{"get", verb}
	if a.name != "" && a.server.store.Find(object.RefTo(obj)) == nil {
		verbs = []string{"create"}
	}
	if err := a.MayWrite(obj, verbs...); err != nil {
		return err
	}
	return a.server.Write(obj)
}

// Apply is Write with the rights that server-side apply needs. It merges nothing.
func (a Account) Apply(obj object.Object) error {
	verbs := []string{"patch"}
	if a.server.store.Find(object.RefTo(obj)) == nil {
		verbs = append(verbs, "create")
	}
	if err := a.MayWrite(obj, verbs...); err != nil {
		return err
	}
	return a.server.Write(obj)
}

// MayWrite is May, and also refuses a role or binding that grants more than the account has.
func (a Account) MayWrite(obj object.Object, verbs ...string) error {
	if a.name == "" {
		return nil
	}
	ref := object.RefTo(obj)
	if err := a.May(ref, verbs...); err != nil {
		return err
	}
	creating := slices.Contains(verbs, "create")
	if !creating {
		a.doubtNewOwner(obj)
	}
	switch obj := obj.(type) {
	case *rbacv1.Role:
		return a.mayDefine(ref, creating, obj.Rules, nil)
	case *rbacv1.ClusterRole:
		return a.mayDefine(ref, creating, obj.Rules, obj.AggregationRule)
	case *rbacv1.RoleBinding:
		return a.mayBind(ref, obj.RoleRef)
	case *rbacv1.ClusterRoleBinding:
		return a.mayBind(ref, obj.RoleRef)
	default:
		return nil
	}
}

// May returns the refusal of the first verb that the account may not use on an object.
//
// Upstream: staging/src/k8s.io/apiserver/pkg/endpoints/handlers/responsewriters/errors.go, forbiddenMessage.
func (a Account) May(ref object.Ref, verbs ...string) error {
	if a.name == "" {
		return nil
	}
	for _, verb := range verbs {
		request := ref
		if verb == "create" || verb == "list" {
			request.Name = "" // These go to the collection.
		}
		if a.can(verb, request) {
			continue
		}
		scope := "at the cluster scope"
		if ref.Namespace != "" {
			scope = fmt.Sprintf("in the namespace %q", ref.Namespace)
		}
		return apierrors.NewForbidden(ref.Kind.Resource().GroupResource(), request.Name,
			fmt.Errorf("User %q cannot %s resource %q in API group %q %s", a.user(), verb, ref.Kind.Plural, ref.Kind.Group, scope)) //nolint:staticcheck // Kubernetes' words
	}
	return nil
}

func (a Account) can(verb string, ref object.Ref) bool {
	request := rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{ref.Kind.Group}, Resources: []string{ref.Kind.Plural}}
	if ref.Name != "" {
		request.ResourceNames = []string{ref.Name}
	}
	covered, _ := rbacvalidation.Covers(a.rules(ref.Namespace), []rbacv1.PolicyRule{request})
	return covered
}

// doubtNewOwner warns of an admission plug-in that OpenShift switches on.
//
// Upstream: plugin/pkg/admission/gc/gc_admission.go, Validate.
func (a Account) doubtNewOwner(obj object.Object) {
	ref := object.RefTo(obj)
	old := a.server.store.Find(ref)
	gainsOwner := old != nil && slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return !slices.ContainsFunc(old.GetOwnerReferences(), func(known metav1.OwnerReference) bool { return known.Name == owner.Name })
	})
	if gainsOwner && !a.can("delete", ref) && a.server.isOpenShift() {
		a.server.Warn(fmt.Sprintf("OpenShift may refuse to give %s a new owner, since service account %q may not delete it", ref, a.name))
	}
}

// Upstream: pkg/registry/rbac/clusterrole/policybased/storage.go, Create.
func (a Account) mayDefine(role object.Ref, creating bool, rules []rbacv1.PolicyRule, aggregation *rbacv1.AggregationRule) error {
	request := role
	if creating {
		request.Name = "" // So a right that is limited to some names does not count.
	}
	if a.can("escalate", request) {
		return nil
	}
	if err := a.mayGrant(role, rules); err != nil {
		return err
	}
	if aggregation != nil && len(aggregation.ClusterRoleSelectors) > 0 && a.mayGrant(role, builtInRules("cluster-admin")) != nil {
		return apierrors.NewForbidden(role.Kind.Resource().GroupResource(), role.Name, errors.New("must have cluster-admin privileges to use the aggregationRule"))
	}
	return nil
}

// Upstream: pkg/registry/rbac/rolebinding/policybased/storage.go, Create.
func (a Account) mayBind(binding object.Ref, to rbacv1.RoleRef) error {
	role := object.Ref{Kind: object.ClusterRole, Namespace: binding.Namespace, Name: to.Name}
	if to.Kind == object.Role.Kind {
		role.Kind = object.Role
	}
	if a.can("bind", role) {
		return nil
	}
	rules, exists := a.server.RulesOf(to, binding.Namespace)
	if !exists {
		return apierrors.NewNotFound(binding.Kind.Resource().GroupResource(), to.Name)
	}
	return a.mayGrant(binding, rules)
}

// Upstream: pkg/registry/rbac/validation/rule.go, ConfirmNoEscalation.
func (a Account) mayGrant(ref object.Ref, rules []rbacv1.PolicyRule) error {
	covered, lacking := rbacvalidation.Covers(a.rules(ref.Namespace), rules)
	if covered {
		return nil
	}
	return apierrors.NewForbidden(ref.Kind.Resource().GroupResource(), ref.Name,
		fmt.Errorf("user %q (groups=%q) is attempting to grant RBAC permissions not currently held:\n%s", a.user(), a.groups(), describeRules(lacking)))
}

// describeRules has a line for each resource, with its verbs. Each rule has one verb and one resource or URL.
func describeRules(rules []rbacv1.PolicyRule) string {
	lines, verbs := sets.Set[string]{}, map[string][]string{}
	for _, rule := range rules {
		if len(rule.NonResourceURLs) > 0 {
			lines.Insert(fmt.Sprintf("{NonResourceURLs:%q, Verbs:%q}", rule.NonResourceURLs, rule.Verbs))
			continue
		}
		resource := fmt.Sprintf("APIGroups:%q, Resources:%q", rule.APIGroups, rule.Resources)
		if len(rule.ResourceNames) > 0 {
			resource += fmt.Sprintf(", ResourceNames:%q", rule.ResourceNames)
		}
		verbs[resource] = slices.Concat(verbs[resource], rule.Verbs)
	}
	for resource, list := range verbs {
		lines.Insert(fmt.Sprintf("{%s, Verbs:%q}", resource, list))
	}
	return strings.Join(sets.List(lines), "\n")
}
