package apicheck

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
)

// metadataFaults asks Kubernetes' validation only about unusual metadata, since its regular expressions would take
// a quarter of a scenario's time.
//
// Upstream: staging/src/k8s.io/apiserver/pkg/registry/rest/create.go, BeforeCreate.
func metadataFaults(obj object.Object, kind object.Kind) field.ErrorList {
	if isPlainlyValid(obj, kind) {
		return nil
	}
	return validation.ValidateObjectMetaAccessor(obj, kind.Namespaced, nameRule(kind), field.NewPath("metadata"))
}

func nameRule(kind object.Kind) validation.ValidateNameFunc {
	switch {
	case kind == object.Namespace:
		return validation.NameIsDNSLabel
	case kind == object.Service:
		return validation.NameIsDNS1035Label
	case kind.Group == rbacv1.GroupName, kind.Group == apiServiceGroup, kind.Kind == "PodDisruptionBudget":
		return func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	default:
		return validation.NameIsDNSSubdomain
	}
}

// isPlainlyValid is a quick check. True means valid; false means only that the full validation has to decide.
func isPlainlyValid(obj object.Object, kind object.Kind) bool {
	name, namespace := obj.GetName(), obj.GetNamespace()
	switch {
	case !isDomain(name), kind == object.Namespace && !isDNSLabel(name), kind == object.Service,
		kind.Namespaced && !isDNSLabel(namespace), !kind.Namespaced && namespace != "",
		obj.GetGenerateName() != "", obj.GetGeneration() < 0, len(obj.GetManagedFields()) > 0,
		len(validation.ValidateOwnerReferences(obj.GetOwnerReferences(), nil)) > 0,
		!areLabels(obj.GetLabels()), !areAnnotations(obj.GetAnnotations()):
		return false
	}
	for _, finalizer := range obj.GetFinalizers() {
		if !isKey(finalizer) || !strings.Contains(finalizer, "/") {
			return false
		}
	}
	return true
}

func areLabels(labels map[string]string) bool {
	for key, value := range labels {
		if !isKey(key) || value != "" && !isWord(value) {
			return false
		}
	}
	return true
}

func areAnnotations(annotations map[string]string) bool {
	for key := range annotations {
		if !isKey(key) {
			return false
		}
	}
	return validation.ValidateAnnotationsSize(annotations) == nil
}

func isKey(text string) bool {
	if prefix, name, found := strings.Cut(text, "/"); found {
		return isDomain(prefix) && isWord(name)
	}
	return isWord(text)
}

func isDomain(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		if !isRun(label, false) {
			return false
		}
	}
	return len(text) <= 253
}

func isDNSLabel(text string) bool { return len(text) <= 63 && isRun(text, false) }

func isWord(text string) bool { return len(text) <= 63 && isRun(text, true) }

// isRun accepts lower-case letters and digits with hyphens between them. A loose run may also have capitals, and
// dots and underscores where it may have hyphens.
func isRun(text string, loose bool) bool {
	for i, c := range []byte(text) {
		alphanumeric := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || loose && 'A' <= c && c <= 'Z'
		joiner := c == '-' || loose && (c == '.' || c == '_')
		if !alphanumeric && (!joiner || i == 0 || i == len(text)-1) {
			return false
		}
	}
	return text != ""
}
