package apiserver

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/apicheck"
	files "github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
)

// edition is one object as one bundle has it.
type edition struct {
	manifest
	kind   object.Kind
	file   string
	digest [sha256.Size]byte
}

// history is what a package's bundles send to the API server: the editions of each object, oldest first.
type history struct {
	editions map[object.Ref][]edition
	// examples are the custom resources in the alm-examples of the newest CSV.
	examples []manifest
	// passedOver counts the distinct files that are not compared, by reason.
	passedOver map[string]int
}

func (h *history) refs() []object.Ref {
	return slices.SortedFunc(maps.Keys(h.editions), func(a, b object.Ref) int { return strings.Compare(a.String(), b.String()) })
}

func readHistory(t *testing.T, dir string, passedOver map[string]int) *history {
	bundles, err := filepath.Glob(filepath.Join(dir, "*", "manifests"))
	must(t, err)
	version := func(bundle string) semver.Version {
		parsed, _ := semver.ParseTolerant(filepath.Base(filepath.Dir(bundle)))
		return parsed
	}
	slices.SortStableFunc(bundles, func(a, b string) int { return version(a).Compare(version(b)) })
	h := &history{editions: map[object.Ref][]edition{}, passedOver: passedOver}
	read := map[[sha256.Size]byte][]edition{}
	for _, bundle := range bundles {
		names, err := filepath.Glob(filepath.Join(bundle, "*.*"))
		must(t, err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				continue // a folder
			}
			sum := sha256.Sum256(text)
			if _, known := read[sum]; !known {
				read[sum] = h.editionsIn(t, name, text)
			}
			h.add(read[sum])
		}
	}
	return h
}

func (h *history) add(found []edition) {
	for _, e := range found {
		ref := e.kind.Ref(namespace, e.GetName())
		if list := h.editions[ref]; len(list) == 0 || list[len(list)-1].digest != e.digest {
			h.editions[ref] = append(list, e)
		}
	}
}

func (h *history) editionsIn(t *testing.T, file string, text []byte) (found []edition) {
	// CRDs are most of the bytes.
	if crd := object.CustomResourceDefinition; !isWanted(crd) && bytes.Contains(text, []byte("\nkind: "+crd.Kind)) {
		return nil
	}
	documents, err := files.Parse(file, text)
	if err != nil {
		h.passedOver["no readable object"]++
		return nil
	}
	for _, obj := range h.sent(t, documents[0].Object) {
		if isWanted(object.KindOf(obj)) {
			found = append(found, editionOf(t, obj, file))
		}
	}
	return found
}

func editionOf(t *testing.T, obj manifest, file string) edition {
	kind := object.KindOf(obj)
	obj.SetNamespace(kind.Ref(namespace, "").Namespace)
	// An exported object's identity would make the API server take an update for a conflict.
	obj.SetUID("")
	obj.SetResourceVersion("")
	text, err := json.Marshal(obj.Object)
	must(t, err)
	return edition{obj, kind, file, sha256.Sum256(text)}
}

// sent is what OLM sends for a manifest.
func (h *history) sent(t *testing.T, written manifest) []manifest {
	kind, known := object.Known(written.GroupVersionKind().GroupKind())
	if written.GetKind() == object.ClusterServiceVersion.Kind {
		written.SetGroupVersionKind(object.ClusterServiceVersion.GroupVersionKind)
		typed, err := object.Typed(written)
		if err != nil {
			h.passedOver["a CSV that OLM cannot decode"]++
			return nil
		}
		return h.fromCSV(t, typed.(*v1alpha1.ClusterServiceVersion))
	}
	switch {
	case !known:
		h.passedOver["a kind that needs an add-on"]++
	case kind.GroupVersionKind != written.GroupVersionKind():
		h.passedOver["an API version that is no longer served"]++
	case !apicheck.HasRules(kind):
		h.passedOver["a kind that a bundle may not ship"]++
	default:
		return []manifest{written}
	}
	return nil
}

func (h *history) fromCSV(t *testing.T, csv *v1alpha1.ClusterServiceVersion) []manifest {
	csv.Status = v1alpha1.ClusterServiceVersionStatus{}
	all := []manifest{unstructuredOf(t, csv)}
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	for _, spec := range strategy.DeploymentSpecs {
		spec.Spec.Template.Annotations = labels.Merge(spec.Spec.Template.Annotations, csv.Annotations)
		all = append(all, unstructuredOf(t, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Labels: spec.Label}, Spec: spec.Spec}))
	}
	numbered := func(i int) metav1.ObjectMeta { return metav1.ObjectMeta{Name: "permission-" + strconv.Itoa(i)} }
	for i, permission := range strategy.Permissions {
		all = append(all, unstructuredOf(t, &rbacv1.Role{ObjectMeta: numbered(i), Rules: permission.Rules}))
	}
	for i, permission := range strategy.ClusterPermissions {
		all = append(all, unstructuredOf(t, &rbacv1.ClusterRole{ObjectMeta: numbered(i), Rules: permission.Rules}))
	}
	for _, hook := range csv.Spec.WebhookDefinitions {
		named := metav1.ObjectMeta{Name: "webhook"}
		kind := metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: strings.TrimSuffix(string(hook.Type), "AdmissionWebhook") + "WebhookConfiguration"}
		switch hook.Type {
		case v1alpha1.ValidatingAdmissionWebhook:
			hooks := []admissionv1.ValidatingWebhook{hook.GetValidatingWebhook(namespace, nil, nil)}
			all = append(all, unstructuredOf(t, &admissionv1.ValidatingWebhookConfiguration{TypeMeta: kind, ObjectMeta: named, Webhooks: hooks}))
		case v1alpha1.MutatingAdmissionWebhook:
			hooks := []admissionv1.MutatingWebhook{hook.GetMutatingWebhook(namespace, nil, nil)}
			all = append(all, unstructuredOf(t, &admissionv1.MutatingWebhookConfiguration{TypeMeta: kind, ObjectMeta: named, Webhooks: hooks}))
		}
	}
	var examples []unstructured.Unstructured
	_ = json.Unmarshal([]byte(csv.Annotations["alm-examples"]), &examples) // Those before a broken one will do.
	h.examples = nil
	for i := range examples {
		h.examples = append(h.examples, &examples[i])
	}
	return all
}
