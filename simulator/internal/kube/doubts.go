package kube

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// doubtWrite warns where a real cluster might refuse an object that is about to be stored here. old is nil for a creation.
func (s *Server) doubtWrite(obj, old object.Object) {
	ref := object.RefTo(obj)
	var part string
	if _, known := object.Known(ref.Kind.GroupKind()); known {
		part = apicheck.Unchecked(obj, old)
	} else if crd := s.definitionOf(ref.Kind.GroupKind()); (crd == nil || platform.IsOpen(crd)) && !apicheck.IsPlainMonitor(obj) {
		part = "anything but its metadata"
	}
	if part != "" {
		s.Warn(fmt.Sprintf("Kubernetes may refuse %s: its checks are not modelled for %s", ref, part))
	}
	if deployment, ok := obj.(*appsv1.Deployment); ok {
		s.unstarted = append(s.unstarted, ref)
		if part, since := apicheck.Newest(&deployment.Spec.Template.Spec); part != "" && s.isBefore(since) {
			s.Warn(fmt.Sprintf("Kubernetes before 1.%d may refuse %s for %s; the rules of older releases are not modelled", since, ref, part))
		}
	}
	operation := admissionv1.Update
	if old == nil {
		operation = admissionv1.Create
	}
	s.doubtAdmission(obj, operation)
}

// doubtAdmission warns if a webhook would be asked about a request. Selectors of namespaces are taken to match.
//
// Upstream: staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules/rules.go, Matches.
func (s *Server) doubtAdmission(obj object.Object, operation admissionv1.OperationType) {
	configurations := slices.Concat(s.store.List(object.MutatingWebhookConfiguration, ""), s.store.List(object.ValidatingWebhookConfiguration, ""))
	kind := object.KindOf(obj)
	if len(configurations) == 0 || kind.Group == admissionv1.GroupName {
		return
	}
	if _, known := object.Known(kind.GroupKind()); !known {
		if crd := s.definitionOf(kind.GroupKind()); crd != nil {
			kind.Plural = crd.Spec.Names.Plural
		}
	}
	for _, configuration := range configurations {
		for _, webhook := range listAt(configuration.(Fields).Object, "webhooks") {
			if slices.ContainsFunc(listAt(webhook, "rules"), func(rule any) bool {
				return ruleHas(rule, "apiGroups", kind.Group) && ruleHas(rule, "resources", kind.Plural) && ruleHas(rule, "operations", string(operation))
			}) && selects(webhook.(map[string]any), obj) {
				s.Warn(fmt.Sprintf("webhook %q is not called, and could refuse or change a write of %s", webhook.(map[string]any)["name"], kind.Resource().GroupResource()))
			}
		}
	}
}

// listAt reads decoded JSON without copying it.
func listAt(mapping any, key string) []any {
	fields, _ := mapping.(map[string]any)
	list, _ := fields[key].([]any)
	return list
}

func ruleHas(rule any, key, value string) bool {
	return slices.ContainsFunc(listAt(rule, key), func(item any) bool { return item == value || item == "*" || item == "*/*" })
}

func selects(webhook map[string]any, obj object.Object) bool {
	fields, _ := webhook["objectSelector"].(map[string]any)
	var written metav1.LabelSelector
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &written) // It was checked when it was stored.
	selector, err := metav1.LabelSelectorAsSelector(&written)
	return err != nil || selector.Matches(labels.Set(obj.GetLabels()))
}

// doubtDeletion warns of what could keep an object on a real cluster. The finalizers of OLM itself are soon done.
func (s *Server) doubtDeletion(obj object.Object) {
	for _, finalizer := range obj.GetFinalizers() {
		if domain, _, _ := strings.Cut(finalizer, "/"); !slices.Contains([]string{object.Subscription.Group, object.ClusterExtension.Group, object.BundleDeployment.Group}, domain) {
			s.Warn(fmt.Sprintf("%s is gone at once, where a cluster would wait for its finalizer %q", object.RefTo(obj), finalizer))
		}
	}
	s.doubtAdmission(obj, admissionv1.Delete)
}
