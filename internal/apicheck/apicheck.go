// Package apicheck says what Kubernetes' API server would refuse, in its words. CRDs and custom resources are judged
// by apiextensions-apiserver. Kubernetes' rules for its own kinds cannot be imported, so they are restated here, and
// the tests in conformance/ hold them against a real API server.
//
// Objects are read as they were sent: a field that the API server would default counts as having its default.
// Nothing here looks at any object but the one that is written, and the one that it replaces.
package apicheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/olmspec/olmspec/internal/object"
)

// rulesByKind has the rules beyond those for metadata.
var rulesByKind = map[schema.GroupKind]rules{
	{Kind: "ConfigMap"}:      rulesFor(configMap),
	{Kind: "Secret"}:         rulesFor(secret),
	{Kind: "Service"}:        rulesFor(service),
	{Kind: "ServiceAccount"}: rulesFor(func(spot, *corev1.ServiceAccount, *corev1.ServiceAccount) {}),
	{Kind: "Namespace"}:      rulesFor(func(spot, *corev1.Namespace, *corev1.Namespace) {}),

	{Group: appsv1.GroupName, Kind: "Deployment"}:                          rulesFor(deployment),
	{Group: rbacv1.GroupName, Kind: "Role"}:                                rulesFor(role),
	{Group: rbacv1.GroupName, Kind: "RoleBinding"}:                         rulesFor(roleBinding),
	{Group: rbacv1.GroupName, Kind: "ClusterRole"}:                         rulesFor(clusterRole),
	{Group: rbacv1.GroupName, Kind: "ClusterRoleBinding"}:                  rulesFor(clusterRoleBinding),
	{Group: networkingv1.GroupName, Kind: "NetworkPolicy"}:                 rulesFor(networkPolicy),
	{Group: policyv1.GroupName, Kind: "PodDisruptionBudget"}:               rulesFor(disruptionBudget),
	{Group: schedulingv1.GroupName, Kind: "PriorityClass"}:                 rulesFor(priorityClass),
	{Group: admissionv1.GroupName, Kind: "MutatingWebhookConfiguration"}:   rulesFor(mutatingWebhooks),
	{Group: admissionv1.GroupName, Kind: "ValidatingWebhookConfiguration"}: rulesFor(validatingWebhooks),
	{Group: apiServiceGroup, Kind: "APIService"}:                           rulesFor(apiService),
}

// Admit returns the API server's refusal of an object from object.Typed, or else gives it what it keeps of old, which
// is nil for a creation. Of a kind without rules here, only the metadata is checked.
func Admit(obj, old object.Object) error {
	switch obj := obj.(type) {
	case *definition:
		before, _ := old.(*definition)
		obj.Status = apiextensionsv1.CustomResourceDefinitionStatus{StoredVersions: storedVersions(obj, before)}
		return definitionRefusal(obj, before)
	case *corev1.Service:
		if before, ok := old.(*corev1.Service); ok && obj.Spec.ClusterIP == "" && obj.Spec.Type != corev1.ServiceTypeExternalName {
			obj.Spec.ClusterIP = before.Spec.ClusterIP
		}
	}
	kind := object.KindOf(obj)
	faults := metadataFaults(obj, kind)
	if rules, ok := rulesByKind[kind.GroupKind()]; ok {
		if err := rules.apply(spot{faults: &faults}, obj, old); err != nil {
			return Undecodable(kind, err)
		}
	}
	return refusal(kind.GroupKind(), obj.GetName(), faults)
}

// HasRules reports whether Admit checks more of a kind than its metadata.
func HasRules(kind object.Kind) bool {
	_, ok := rulesByKind[kind.GroupKind()]
	return ok || kind == object.CustomResourceDefinition
}

// UnknownFields lists the paths in obj that its kind does not have, if that is a kind with rules here.
func UnknownFields(obj *unstructured.Unstructured) []string {
	rules, ok := rulesByKind[obj.GroupVersionKind().GroupKind()]
	if !ok {
		return nil
	}
	text, _ := json.Marshal(obj.Object) // It was decoded from JSON.
	unknown, _ := kjson.UnmarshalStrict(text, rules.blank(), kjson.DisallowUnknownFields)
	var paths []string
	for _, err := range unknown {
		if at, ok := errors.AsType[kjson.FieldError](err); ok {
			paths = append(paths, at.FieldPath())
		}
	}
	return paths
}

// Undecodable is the refusal of an object that does not fit its kind's fields.
func Undecodable(kind object.Kind, cause error) error {
	return apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %v", kind.Kind, kind.Version, kind.Kind, cause))
}

// StrictRefusal is the answer to a client that asks for unknown fields to be refused, as kubectl does.
func StrictRefusal(kind object.Kind, unknown []string) error {
	if len(unknown) == 0 {
		return nil
	}
	causes := make([]error, len(unknown))
	for i, path := range unknown {
		causes[i] = fmt.Errorf("unknown field %q", path)
	}
	return Undecodable(kind, runtime.NewStrictDecodingError(causes))
}

// SelectorRefusal is the answer to a request for the objects with some labels, if no label can be like that.
func SelectorRefusal(wanted labels.Set) error {
	if areLabels(wanted) {
		return nil
	}
	if _, err := labels.Parse(wanted.String()); err != nil {
		return apierrors.NewBadRequest(olderWording.Replace(err.Error()))
	}
	return nil
}

// olderWording undoes what the libraries have reworded since Kubernetes 1.34.
var olderWording = strings.NewReplacer("no more than 63 bytes", "no more than 63 characters", "no more than 253 bytes", "no more than 253 characters",
	"a valid label key must", "a qualified name must")

func refusal(kind schema.GroupKind, name string, faults field.ErrorList) error {
	if len(faults) == 0 {
		return nil
	}
	for _, fault := range faults {
		if fault.Type == field.ErrorTypeInvalid {
			fault.Detail = olderWording.Replace(fault.Detail)
		}
	}
	return apierrors.NewInvalid(kind, name, faults)
}

// rules check the objects of one kind, whether they come as its Go type or unstructured.
type rules struct {
	// apply fails if an object cannot be decoded.
	apply func(root spot, obj, old object.Object) error
	blank func() any
}

func rulesFor[T any](check func(root spot, obj, old *T)) rules {
	return rules{
		blank: func() any { return new(T) },
		apply: func(root spot, obj, old object.Object) error {
			now, before, err := decodeBoth[T](obj, old)
			if err == nil {
				check(root, now, before)
			}
			return err
		},
	}
}

func decodeBoth[T any](obj, old object.Object) (now, before *T, err error) {
	if now, err = decode[T](obj); err == nil && old != nil {
		before, err = decode[T](old)
	}
	return now, before, err
}

// decode goes through JSON, for the wording of its errors.
func decode[T any](obj object.Object) (*T, error) {
	if typed, ok := any(obj).(*T); ok {
		return typed, nil
	}
	text, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	typed := new(T)
	return typed, kjson.UnmarshalCaseSensitivePreserveInts(text, typed)
}
