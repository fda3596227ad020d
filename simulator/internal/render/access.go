package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"math/big"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

// access renders the service accounts and their rights. With all namespaces watched, every permission is cluster-wide.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleCSVPermissionsGenerator, BundleCSVClusterPermissionsGenerator and BundleCSVServiceAccountGenerator.
func access(csv *v1alpha1.ClusterServiceVersion, options Options) []object.Object {
	var objects []object.Object
	accounts := []string{"default"}
	grant := func(permission v1alpha1.StrategyDeploymentPermissions, within string) {
		account := cmp.Or(permission.ServiceAccountName, "default")
		if !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
			objects = append(objects, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account, Namespace: options.Namespace}})
		}
		named := metav1.ObjectMeta{Name: suffixed(csv.Name+"-"+account, fingerprint(permission)), Namespace: within}
		subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: options.Namespace, Name: account}}
		role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: object.ClusterRole.Kind, Name: named.Name}
		if within == "" {
			objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: named, Rules: permission.Rules},
				&rbacv1.ClusterRoleBinding{ObjectMeta: named, Subjects: subjects, RoleRef: role})
		} else {
			role.Kind = object.Role.Kind
			objects = append(objects, &rbacv1.Role{ObjectMeta: named, Rules: permission.Rules},
				&rbacv1.RoleBinding{ObjectMeta: named, Subjects: subjects, RoleRef: role})
		}
	}
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	for _, permission := range strategy.ClusterPermissions {
		grant(permission, "")
	}
	for _, permission := range strategy.Permissions {
		if options.Watched == "" {
			permission.Rules = append(slices.Clip(permission.Rules), rbacv1.PolicyRule{
				Verbs: []string{"get", "list", "watch"}, APIGroups: []string{corev1.GroupName}, Resources: []string{"namespaces"},
			})
		}
		grant(permission, options.Watched)
	}
	return objects
}

// fingerprint is the end of upstream's generated names: the SHA-224 of a line of JSON, in base 36.
//
// Upstream: internal/operator-controller/rukpak/render/render.go, DefaultUniqueNameGenerator.
func fingerprint(permission v1alpha1.StrategyDeploymentPermissions) string {
	line, _ := json.Marshal(permission) // It holds only strings.
	sum := sha256.Sum224(append(line, '\n'))
	return new(big.Int).SetBytes(sum[:]).Text(36)
}
