package compare

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

// ownerLabel is on each object that an extension installs.
const ownerLabel = "olm.operatorframework.io/owner-name"

// renderedFacts describes an object that an extension installed, and no other. It leaves out what the API server
// fills in, and what a real back end changes to make pods run.
func renderedFacts(obj object.Object) []Fact {
	if obj.GetLabels()[ownerLabel] == "" {
		return nil
	}
	subject := object.KindOf(obj).Kind + " " + strings.TrimPrefix(obj.GetNamespace()+"/"+obj.GetName(), "/")
	var facts []Fact
	add := func(format string, args ...any) {
		facts = append(facts, Fact{Claim: subject + ": " + fmt.Sprintf(format, args...)})
	}
	addEach := func(what string, entries map[string]string) {
		for key, value := range entries {
			if key != "deployment.kubernetes.io/revision" {
				facts = append(facts, Fact{Claim: subject + ": " + what + " " + key, Message: value})
			}
		}
	}
	addEach("label", obj.GetLabels())
	addEach("annotation", obj.GetAnnotations())
	for _, owner := range obj.GetOwnerReferences() {
		add("owned by %s %s", owner.Kind, owner.Name)
	}
	switch obj := obj.(type) {
	case *appsv1.Deployment:
		pod := obj.Spec.Template
		add("selects %s, runs as %q", metav1.FormatLabelSelector(obj.Spec.Selector), pod.Spec.ServiceAccountName)
		addEach("pod label", pod.Labels)
		addEach("pod annotation", pod.Annotations)
		for _, container := range pod.Spec.Containers {
			add("container %s", container.Name)
		}
	case *apiextensionsv1.CustomResourceDefinition:
		add("%s, stored versions %v", obj.Spec.Scope, obj.Status.StoredVersions)
		for _, version := range obj.Spec.Versions {
			add("version %s, served %t, storage %t", version.Name, version.Served, version.Storage)
		}
	case *rbacv1.ClusterRole:
		if obj.AggregationRule == nil { // Kubernetes fills in the rules of the others.
			add("%s", describeRules(obj.Rules))
		}
	case *rbacv1.Role:
		add("%s", describeRules(obj.Rules))
	case *rbacv1.ClusterRoleBinding:
		add("%s", describeBinding(obj.RoleRef, obj.Subjects))
	case *rbacv1.RoleBinding:
		add("%s", describeBinding(obj.RoleRef, obj.Subjects))
	case *corev1.ConfigMap:
		addEach("data", obj.Data)
	case *corev1.Service:
		addEach("selector", obj.Spec.Selector)
		for _, port := range obj.Spec.Ports {
			add("port %q, %d", port.Name, port.Port)
		}
	}
	return facts
}

func describeRules(rules []rbacv1.PolicyRule) string {
	text := "allows"
	for _, rule := range rules {
		text += fmt.Sprintf(" %v on %q;", rule.Verbs, [][]string{rule.APIGroups, rule.Resources, rule.ResourceNames, rule.NonResourceURLs})
	}
	return text
}

func describeBinding(role rbacv1.RoleRef, subjects []rbacv1.Subject) string {
	text := "gives " + role.Kind + " " + role.Name + " to"
	for _, subject := range subjects {
		text += " " + subject.Kind + " " + strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/")
	}
	return text
}
