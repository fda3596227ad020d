package install

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
)

// Digest stands for some content.
type Digest [sha256.Size]byte

func join(digests ...Digest) Digest {
	text := make([]byte, 0, len(digests)*sha256.Size)
	for _, d := range digests {
		text = append(text, d[:]...)
	}
	return sha256.Sum256(text)
}

// inventory follows what a cluster holds. It takes in every object unless it is known not to matter, so a rule that the
// simulator gains can make fewer paths meet, and never a wrong pair.
type inventory struct {
	objects map[object.Ref]object.Object
	digests map[object.Ref]Digest
}

// record reports whether anything that counts has changed.
func (v *inventory) record(changes []cluster.Change) (changed bool) {
	for _, change := range changes {
		obj := change.After
		if obj == nil {
			obj = change.Before
		}
		ref := object.RefTo(obj)
		if delete(v.digests, ref); change.After == nil {
			delete(v.objects, ref)
		} else {
			v.objects[ref] = obj
		}
		changed = changed || !isBookkeeping(obj)
	}
	return changed
}

func (v *inventory) digest() (sum Digest) {
	for ref, obj := range v.objects {
		if isBookkeeping(obj) {
			continue
		}
		digest, known := v.digests[ref]
		if !known {
			digest = sha256.Sum256(fmt.Append(contentOf(obj), ref.Kind.Group, "/", ref.Kind.Kind, "/", ref.Namespace, "/", ref.Name))
			v.digests[ref] = digest
		}
		subtle.XORBytes(sum[:], sum[:], digest[:])
	}
	return sum
}

// isBookkeeping is true of what only records the setting, or the steps so far. After a step that worked, no plan is
// under way, and every request is met by a bundle that the step names.
func isBookkeeping(obj object.Object) bool {
	switch obj := obj.(type) {
	case *v1alpha1.InstallPlan, *v1alpha1.CatalogSource, *v1alpha1.Subscription, *ocv1.ClusterCatalog, *ocv1.ClusterExtension, *corev1.Namespace:
		return true
	case *v1alpha1.ClusterServiceVersion:
		return obj.IsCopied()
	}
	return false
}

// contentOf leaves out what only counts the writes: UIDs, generations, and a Deployment's status.
func contentOf(obj object.Object) []byte {
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		// The rest is its bundle's, but for the name of a predecessor that is gone.
		return []byte(obj.Status.Phase)
	case *apiextensionsv1.CustomResourceDefinition:
		// Its annotations name the CSVs that wrote it. OLM reads those only of CSVs that still exist, whose bundles tell.
		digest := apicheck.Digest(obj)
		return fmt.Append(digest[:], obj.Status.Conditions, obj.Status.AcceptedNames)
	}
	obj = object.ShallowCopy(obj)
	owners := slices.Clone(obj.GetOwnerReferences())
	for i := range owners {
		owners[i].UID = ""
	}
	obj.SetOwnerReferences(owners)
	obj.SetUID("")
	obj.SetGeneration(0)
	if deployment, ok := obj.(*appsv1.Deployment); ok {
		deployment.Status = appsv1.DeploymentStatus{}
	}
	// Neither can fail, as the API server has taken the object. Any other type has Marshal only from its metadata.
	var text []byte
	if binary, ok := obj.(interface{ Marshal() ([]byte, error) }); ok && strings.HasPrefix(reflect.TypeOf(obj).Elem().PkgPath(), "k8s.io/api/") {
		text, _ = binary.Marshal()
	} else {
		text, _ = json.Marshal(obj)
	}
	return text
}
