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
	"k8s.io/apimachinery/pkg/runtime/schema"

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

// doubtAdmission warns if a webhook would be asked about a request.
func (s *Server) doubtAdmission(obj object.Object, operation admissionv1.OperationType) {
	configurations := s.webhookConfigurations()
	kind := object.KindOf(obj)
	if len(configurations) == 0 || kind.Group == admissionv1.GroupName {
		return
	}
	if _, known := object.Known(kind.GroupKind()); !known {
		if crd := s.definitionOf(kind.GroupKind()); crd != nil {
			kind.Plural = crd.Spec.Names.Plural
		}
	}
	resource := kind.Resource().GroupResource()
	for _, webhook := range webhooksAsked(configurations, operation, resource, obj.GetLabels()) {
		s.Warn(fmt.Sprintf("webhook %q is not called, and could refuse or change a write of %s", webhook["name"], resource))
	}
}

func (s *Server) webhookConfigurations() []object.Object {
	return slices.Concat(s.store.List(object.MutatingWebhookConfiguration, ""), s.store.List(object.ValidatingWebhookConfiguration, ""))
}

// webhooksAsked lists those that match a request for an object with these labels. Selectors of namespaces are taken to match.
//
// Upstream: staging/src/k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules/rules.go, Matches.
func webhooksAsked(configurations []object.Object, operation admissionv1.OperationType, resource schema.GroupResource, tags labels.Set) (asked []map[string]any) {
	for _, configuration := range configurations {
		for _, webhook := range listAt(configuration.(Fields).Object, "webhooks") {
			if slices.ContainsFunc(listAt(webhook, "rules"), func(rule any) bool {
				return ruleHas(rule, "apiGroups", resource.Group) && ruleHas(rule, "resources", resource.Resource) && ruleHas(rule, "operations", string(operation))
			}) && selects(webhook.(map[string]any), tags) {
				asked = append(asked, webhook.(map[string]any))
			}
		}
	}
	return asked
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

func selects(webhook map[string]any, tags labels.Set) bool {
	fields, _ := webhook["objectSelector"].(map[string]any)
	var written metav1.LabelSelector
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &written) // It was checked when it was stored.
	selector, err := metav1.LabelSelectorAsSelector(&written)
	return err != nil || selector.Matches(tags)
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
