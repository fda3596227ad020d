package contract

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

const role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %s, namespace: %s}}`

func applyMerges(s *scenario) {
	const settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: %s}, data: %s}`
	ref := object.ConfigMap.Ref(s.namespace, "settings")
	s.apply(settings, s.namespace, `{changed: old, dropped: old}`)
	_, err := s.cluster.Patch(s.Context(), ref, []byte(`{"data": {"patched": "kept"}}`))
	s.must(err)
	s.apply(settings, s.namespace, `{changed: new}`)

	var data map[string]string
	for _, obj := range s.list(ref.Kind, s.namespace) {
		if obj.GetName() == ref.Name {
			data = obj.(*corev1.ConfigMap).Data
		}
	}
	expect(s, "data", data, map[string]string{"changed": "new", "patched": "kept"})
}

func refusedWrites(s *scenario) {
	absent := object.ConfigMap.Ref(s.namespace, "absent")
	_, err := s.cluster.Patch(s.Context(), absent, []byte(`{}`))
	expect(s, "patching nothing", apierrors.ReasonForError(err), metav1.StatusReasonNotFound)
	err = s.cluster.Delete(s.Context(), absent)
	expect(s, "deleting nothing", apierrors.ReasonForError(err), metav1.StatusReasonNotFound)
	err = s.tryApply(role, "reader", s.cluster.Site().Namespace("absent"))
	expect(s, "writing into no namespace", apierrors.ReasonForError(err), metav1.StatusReasonNotFound)
	err = s.tryApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: Not_A_Name, namespace: %s}}`, s.namespace)
	expect(s, "a bad name", apierrors.ReasonForError(err), metav1.StatusReasonInvalid)
	err = s.tryApply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typo, namespace: %s}, date: {}}`, s.namespace)
	expect(s, "an unknown field", apierrors.ReasonForError(err), metav1.StatusReasonBadRequest)
}

func lists(s *scenario) {
	other := s.cluster.Site().Namespace("other")
	s.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, other)
	s.apply(role, "a", other)
	s.apply(role, "c", s.namespace)
	s.apply(role, "b", s.namespace)
	expect(s, "in one namespace", s.names(object.Role, s.namespace), []string{"b", "c"})
	expect(s, "in all", s.names(object.Role, ""), []string{"b", "c", "a"})

	s.must(s.cluster.Delete(s.Context(), object.Role.Ref(s.namespace, "b")))
	expect(s, "after a deletion", s.names(object.Role, ""), []string{"c", "a"})
}

func customResources(s *scenario) {
	s.apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: geese.pond.example.com},
		spec: {group: pond.example.com, scope: Namespaced, names: {kind: Goose, plural: geese},
		versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	s.apply(`{apiVersion: pond.example.com/v1, kind: Goose, metadata: {name: grey, namespace: %s}}`, s.namespace)
	s.settle()
	expect(s, "CRDs", s.names(object.CustomResourceDefinition, ""), []string{"geese.pond.example.com"})
	crd := s.list(object.CustomResourceDefinition, "")[0].(*apiextensionsv1.CustomResourceDefinition)
	expect(s, "geese", s.names(object.Defined(crd), s.namespace), []string{"grey"})
}
