package apicheck

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

func TestPlainlyValidMetadataIsValidForKubernetes(t *testing.T) {
	pieces := []string{"", "a", "7", "Z", "-", ".", "_", "/", "é", strings.Repeat("b", 62), strings.Repeat("c", 252)}
	places := []func(text string) metav1.ObjectMeta{
		func(text string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: text} },
		func(text string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: text, Namespace: "a"} },
		func(text string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: "a", Namespace: text} },
		func(text string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: "a", Finalizers: []string{text}} },
		func(text string) metav1.ObjectMeta {
			return metav1.ObjectMeta{Name: "a", Labels: map[string]string{text: ""}}
		},
		func(text string) metav1.ObjectMeta {
			return metav1.ObjectMeta{Name: "a", Labels: map[string]string{"a": text}}
		},
		func(text string) metav1.ObjectMeta {
			return metav1.ObjectMeta{Name: "a", Annotations: map[string]string{text: ""}}
		},
	}
	texts := []string{""}
	for range 4 {
		var longer []string
		for _, text := range texts {
			for _, piece := range pieces {
				longer = append(longer, text+piece)
			}
		}
		texts = longer
	}
	for i, place := range places {
		accepted := 0
		for _, text := range texts {
			obj := &corev1.ConfigMap{ObjectMeta: place(text)}
			for _, kind := range []object.Kind{object.ConfigMap, object.Service, object.Namespace, object.ClusterRole, object.ClusterExtension} {
				if !isPlainlyValid(obj, kind) {
					continue
				}
				accepted++
				if faults := validation.ValidateObjectMetaAccessor(obj, kind.Namespaced, nameRule(kind), nil); len(faults) > 0 {
					t.Fatalf("a %s with %q was let through: %v", kind.Kind, text, faults)
				}
			}
		}
		if accepted == 0 {
			t.Errorf("nothing was plainly valid in place %d", i)
		}
	}
}
