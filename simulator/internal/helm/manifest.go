package helm

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
)

// Manifest is the content of one revision of a release. It is shared, and must not be edited.
type Manifest struct {
	// Objects are in the order in which Helm applies them.
	Objects []object.Object
	// Synthesized says that the CRDs are stand-ins, so that a change from or to them is never refused.
	Synthesized bool
}

// NewManifest takes rendered objects over, gives them the labels, and makes owner their controller.
//
// Upstream: pkg/client/postrenderer.go, Run.
func NewManifest(objects []object.Object, owner object.Object, ownerLabels labels.Set) *Manifest {
	controller := *metav1.NewControllerRef(owner, object.KindOf(owner).GroupVersionKind)
	for _, obj := range objects {
		obj.SetLabels(labels.Merge(obj.GetLabels(), ownerLabels))
		if isKept(obj) {
			obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), map[string]string{
				"operator-sdk/primary-resource":      owner.GetNamespace() + "/" + owner.GetName(),
				"operator-sdk/primary-resource-type": object.KindOf(owner).GroupKind().String(),
			}))
		} else {
			obj.SetOwnerReferences(append(slices.Clip(obj.GetOwnerReferences()), controller))
		}
	}
	slices.SortStableFunc(objects, func(a, b object.Object) int {
		kindA, kindB := object.KindOf(a).Kind, object.KindOf(b).Kind
		return cmp.Or(cmp.Compare(turn(kindA), turn(kindB)), strings.Compare(kindA, kindB), strings.Compare(a.GetName(), b.GetName()))
	})
	return &Manifest{Objects: objects}
}

// kindOrder is Helm's order for the kinds that a bundle can yield. Any others come last, by name.
var kindOrder = []string{
	"PriorityClass", "Namespace", "NetworkPolicy", "PodDisruptionBudget", "ServiceAccount", "Secret", "ConfigMap",
	"CustomResourceDefinition", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service", "Deployment",
}

// Upstream: pkg/releaseutil/kind_sorter.go, lessByKind.
func turn(kind string) int {
	if i := slices.Index(kindOrder, kind); i >= 0 {
		return i
	}
	return len(kindOrder)
}

// isKept reports whether obj is to outlive its release.
func isKept(obj object.Object) bool {
	return strings.EqualFold(strings.TrimSpace(obj.GetAnnotations()["helm.sh/resource-policy"]), "keep")
}
