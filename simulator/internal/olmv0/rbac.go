package olmv0

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/object"
)

// defaultAccount exists in every namespace.
const defaultAccount = "default"

// rbacFor makes a role and a binding for each of a CSV's permissions, and each service account that is not among
// the given ones. Upstream ends their names with a hash, where these have a number.
//
// Upstream: pkg/controller/registry/resolver/rbac.go, RBACForClusterServiceVersion.
func rbacFor(csv *serviceVersion, accounts sets.Set[string]) []object.Object {
	var objects []object.Object
	owners, owned := []metav1.OwnerReference{ownerReference(csv)}, ownerLabels(csv)
	subjects := func(account string) []rbacv1.Subject {
		if !accounts.Has(account) {
			accounts.Insert(account)
			objects = append(objects, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account, OwnerReferences: owners}})
		}
		return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: csv.Namespace}}
	}
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	for i, permission := range strategy.Permissions {
		metadata := metav1.ObjectMeta{Name: roleName(csv, i), Labels: owned, OwnerReferences: owners}
		binding := &rbacv1.RoleBinding{ObjectMeta: metadata, Subjects: subjects(permission.ServiceAccountName), RoleRef: roleRef(object.Role, metadata.Name)}
		objects = append(objects, &rbacv1.Role{ObjectMeta: metadata, Rules: permission.Rules}, binding)
	}
	for i, permission := range strategy.ClusterPermissions {
		metadata := metav1.ObjectMeta{Name: clusterRoleName(csv, i), Labels: owned}
		binding := &rbacv1.ClusterRoleBinding{ObjectMeta: metadata, Subjects: subjects(permission.ServiceAccountName), RoleRef: roleRef(object.ClusterRole, metadata.Name)}
		objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: metadata, Rules: permission.Rules}, binding)
	}
	return objects
}

func roleName(csv *serviceVersion, i int) string {
	return csv.Name + "-" + csv.Spec.InstallStrategy.StrategySpec.Permissions[i].ServiceAccountName + "-" + strconv.Itoa(i)
}

func clusterRoleName(csv *serviceVersion, i int) string {
	return csv.Name + "-" + csv.Namespace + "-" + strconv.Itoa(i)
}

func roleRef(kind object.Kind, name string) rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: kind.Group, Kind: kind.Kind, Name: name}
}
