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
// BundleCSVClusterPermissionsGenerator and BundleCSVServiceAccountGenerator.
func access(csv *v1alpha1.ClusterServiceVersion, namespace string) []object.Object {
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	permissions := slices.Clone(strategy.ClusterPermissions)
	for _, permission := range strategy.Permissions {
		permission.Rules = append(slices.Clip(permission.Rules), rbacv1.PolicyRule{
			Verbs: []string{"get", "list", "watch"}, APIGroups: []string{corev1.GroupName}, Resources: []string{"namespaces"},
		})
		permissions = append(permissions, permission)
	}
	var objects []object.Object
	accounts := []string{"default"}
	for _, permission := range permissions {
		account := cmp.Or(permission.ServiceAccountName, "default")
		if !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
			objects = append(objects, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account, Namespace: namespace}})
		}
		name := suffixed(csv.Name+"-"+account, fingerprint(permission))
		objects = append(objects,
			&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: permission.Rules},
			&rbacv1.ClusterRoleBinding{
				ObjectMeta: metav1.ObjectMeta{Name: name},
				Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account}},
				RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: object.ClusterRole.Kind, Name: name},
			})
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
