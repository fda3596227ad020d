package apicheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apiserver/pkg/util/webhook"
)

// validatingWebhooks reads the configuration as a mutating one, which has all of its fields.
func validatingWebhooks(root spot, now, _ *admissionv1.ValidatingWebhookConfiguration) {
	same := &admissionv1.MutatingWebhookConfiguration{}
	for _, hook := range now.Webhooks {
		same.Webhooks = append(same.Webhooks, admissionv1.MutatingWebhook{
			Name: hook.Name, ClientConfig: hook.ClientConfig, Rules: hook.Rules, FailurePolicy: hook.FailurePolicy, MatchPolicy: hook.MatchPolicy,
			NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector, SideEffects: hook.SideEffects,
			TimeoutSeconds: hook.TimeoutSeconds, AdmissionReviewVersions: hook.AdmissionReviewVersions,
		})
	}
	mutatingWebhooks(root, same, nil)
}

func mutatingWebhooks(root spot, now, _ *admissionv1.MutatingWebhookConfiguration) {
	names := seen[string]{}
	for i := range now.Webhooks {
		at, hook := root.child("webhooks").index(i), &now.Webhooks[i]
		admissionHook(at, hook)
		reviewVersions(at.child("admissionReviewVersions"), hook.AdmissionReviewVersions)
		if hook.Name != "" && names.again(hook.Name) {
			at.child("name").duplicate(hook.Name)
		}
	}
}

func admissionHook(at spot, hook *admissionv1.MutatingWebhook) {
	at.add(validation.IsFullyQualifiedName(at.child("name").path, hook.Name)...)
	for i, rule := range hook.Rules {
		admissionRule(at.child("rules").index(i), rule)
	}
	oneOfIfSet(at.child("failurePolicy"), hook.FailurePolicy, admissionv1.Fail, admissionv1.Ignore)
	oneOfIfSet(at.child("matchPolicy"), hook.MatchPolicy, admissionv1.Equivalent, admissionv1.Exact)
	if hook.SideEffects == nil {
		at.child("sideEffects").required("must specify one of None, NoneOnDryRun")
	}
	oneOfIfSet(at.child("sideEffects"), hook.SideEffects, admissionv1.SideEffectClassNone, admissionv1.SideEffectClassNoneOnDryRun)
	if seconds := hook.TimeoutSeconds; seconds != nil && (*seconds < 1 || *seconds > 30) {
		at.child("timeoutSeconds").invalid(*seconds, "the timeout value must be between 1 and 30 seconds")
	}
	at.child("namespaceSelector").selector(hook.NamespaceSelector)
	at.child("objectSelector").selector(hook.ObjectSelector)
	oneOfIfSet(at.child("reinvocationPolicy"), hook.ReinvocationPolicy, admissionv1.IfNeededReinvocationPolicy, admissionv1.NeverReinvocationPolicy)
	switch client, url, service := at.child("clientConfig"), hook.ClientConfig.URL, hook.ClientConfig.Service; {
	case (url == nil) == (service == nil):
		client.required("exactly one of url or service is required")
	case url != nil:
		client.add(webhook.ValidateWebhookURL(client.child("url").path, *url, true)...)
	default:
		client.add(webhook.ValidateWebhookService(client.child("service").path, service.Name, service.Namespace, service.Path, *cmp.Or(service.Port, new(int32(443))))...)
	}
}

func admissionRule(at spot, rule admissionv1.RuleWithOperations) {
	allOrSome(at.child("operations"), rule.Operations, "operations")
	for i, operation := range rule.Operations {
		oneOf(at.child("operations").index(i), operation, admissionv1.OperationAll, admissionv1.Connect, admissionv1.Create, admissionv1.Delete, admissionv1.Update)
	}
	allOrSome(at.child("apiGroups"), rule.APIGroups, "API groups")
	allOrSome(at.child("apiVersions"), rule.APIVersions, "API versions")
	for i, version := range rule.APIVersions {
		at.child("apiVersions").index(i).present(version)
	}
	admittedResources(at.child("resources"), rule.Resources)
	oneOfIfSet(at.child("scope"), rule.Scope, admissionv1.AllScopes, admissionv1.ClusterScope, admissionv1.NamespacedScope)
}

func allOrSome[S ~string](at spot, list []S, things string) {
	if len(list) == 0 {
		at.required("")
	} else if len(list) > 1 && slices.Contains(list, "*") {
		at.invalid(list, "if '*' is present, must not specify other "+things)
	}
}

// admittedResources refuses an entry that a wildcard covers. Kubernetes notices that only in some orders.
func admittedResources(at spot, resources []string) {
	if len(resources) == 0 {
		at.required("")
	}
	lastPlain := "*"
	for i, entry := range resources {
		resource, subresource, nested := strings.Cut(entry, "/")
		if at.index(i).present(entry) && !nested {
			lastPlain = entry
		}
		for _, wildcard := range []string{resource + "/*", "*/" + subresource} {
			if nested && slices.Contains(resources[:i], wildcard) {
				at.index(i).invalid(entry, fmt.Sprintf("if '%s' is present, must not specify %s", wildcard, entry))
			}
		}
	}
	if len(resources) > 1 && slices.Contains(resources, "*/*") {
		at.invalid(resources, "if '*/*' is present, must not specify other resources")
	}
	if lastPlain != "*" && slices.Contains(resources, "*") {
		at.invalid(resources, "if '*' is present, must not specify other resources without subresources")
	}
}

func reviewVersions(at spot, versions []string) {
	if len(versions) == 0 {
		at.required("must specify one of v1, v1beta1")
		return
	}
	listed := seen[string]{}
	for i, version := range versions {
		if listed.again(version) {
			at.index(i).invalid(version, "duplicate version")
		} else {
			at.index(i).each(version, validation.IsDNS1035Label(version))
		}
	}
	if !listed["v1"] && !listed["v1beta1"] {
		at.invalid(versions, "must include at least one of v1, v1beta1")
	}
}
