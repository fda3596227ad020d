package apicheck

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
)

const severalSources = "may not have more than one field specified at a time"

func variables(container spot, c *corev1.Container) {
	for i, variable := range c.Env {
		at := container.child("env").index(i)
		if name := at.child("name"); name.present(variable.Name) {
			name.each(variable.Name, validation.IsRelaxedEnvVarName(variable.Name))
		}
		if variable.ValueFrom != nil {
			valueFrom(at.child("valueFrom"), variable)
		}
	}
	list := container.child("envFrom")
	for i, from := range c.EnvFrom {
		at := list.index(i)
		if from.Prefix != "" {
			at.child("prefix").each(from.Prefix, validation.IsRelaxedEnvVarName(from.Prefix))
		}
		switch at.checkAll(
			option("configMapRef", from.ConfigMapRef, func(at spot, ref *corev1.ConfigMapEnvSource) { wholeSource(at, ref.Name) }),
			option("secretRef", from.SecretRef, func(at spot, ref *corev1.SecretEnvSource) { wholeSource(at, ref.Name) }),
		) {
		case 0:
			list.invalid("", "must specify one of: `configMapRef` or `secretRef`")
		case 2:
			list.invalid("", severalSources)
		}
	}
}

func valueFrom(at spot, variable corev1.EnvVar) {
	from := variable.ValueFrom
	switch sources := at.checkAll(
		option("fieldRef", from.FieldRef, func(at spot, ref *corev1.ObjectFieldSelector) { podField(at, ref, fieldsForVariables) }),
		option("resourceFieldRef", from.ResourceFieldRef, resourceField),
		option("configMapKeyRef", from.ConfigMapKeyRef, func(at spot, ref *corev1.ConfigMapKeySelector) { keyedSource(at, ref.Name, ref.Key) }),
		option("secretKeyRef", from.SecretKeyRef, func(at spot, ref *corev1.SecretKeySelector) { keyedSource(at, ref.Name, ref.Key) }),
	); {
	case sources == 0:
		at.invalid("", "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`")
	case variable.Value != "":
		at.invalid("", "may not be specified when `value` is not empty")
	case sources > 1:
		at.invalid("", severalSources)
	}
}

func wholeSource(at spot, name string) {
	if at = at.child("name"); at.present(name) {
		at.each(name, apivalidation.NameIsDNSSubdomain(name, true))
	}
}

func keyedSource(at spot, name, key string) {
	at.child("name").domain(name)
	if at = at.child("key"); at.present(key) {
		at.each(key, validation.IsConfigMapKey(key))
	}
}

// The fields of its own pod that a container can be told.
var (
	fieldsForVariables = strings.Fields("metadata.name metadata.namespace metadata.uid spec.nodeName spec.serviceAccountName status.hostIP status.hostIPs status.podIP status.podIPs")
	fieldsForFiles     = strings.Fields("metadata.annotations metadata.labels metadata.name metadata.namespace metadata.uid")
	// knownPodFields get another message than a field that does not exist.
	knownPodFields = slices.Concat(fieldsForVariables, fieldsForFiles, strings.Fields("spec.restartPolicy spec.schedulerName status.phase"))
)

func podField(at spot, ref *corev1.ObjectFieldSelector, allowed []string) {
	path, name := at.child("fieldPath"), ref.FieldPath
	if !path.present(name) {
		return
	}
	if name == "spec.host" {
		name = "spec.nodeName"
	}
	unconverted := func(why string) { path.invalid(ref.FieldPath, "error converting fieldPath: "+why) }
	parent, key, opens := strings.Cut(name, "['")
	key, closes := strings.CutSuffix(key, "']")
	switch keyed := opens && closes && parent != ""; {
	case cmp.Or(ref.APIVersion, "v1") != "v1":
		unconverted("unsupported pod version: " + ref.APIVersion)
	case keyed && parent == "metadata.labels":
		at.qualifiedName(key)
	case keyed && parent == "metadata.annotations":
		at.qualifiedName(strings.ToLower(key))
	case keyed:
		unconverted("field label does not support subscript: " + name)
	case !slices.Contains(knownPodFields, name):
		unconverted("field label not supported: " + name)
	default:
		oneOf(path, name, allowed...)
	}
}

var byteDivisors = strings.Fields("1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei")

func resourceField(at spot, ref *corev1.ResourceFieldSelector) {
	bound, resource, _ := strings.Cut(ref.Resource, ".")
	if bound != "limits" && bound != "requests" {
		resource = ""
	} else if isHugePages(corev1.ResourceName(resource)) {
		resource = "hugepages-"
	}
	noun, known := map[string]string{"cpu": "cpu", "memory": "memory", "ephemeral-storage": "local ephemeral storage", "hugepages-": "hugepages"}[resource]
	divisors, listed := byteDivisors, strings.Join(byteDivisors, ", ")
	if resource == "cpu" {
		divisors, listed = []string{"1m", "1"}, "1m and 1"
	}
	switch divisor := ref.Divisor; {
	case !known:
		requiredOneOf(at.child("resource"), ref.Resource,
			"limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu", "requests.ephemeral-storage", "requests.memory")
	case !divisor.IsZero() && !slices.Contains(divisors, divisor.String()):
		at.child("divisor").invalid(ref.Resource, "only divisor's values "+listed+" are supported with the "+noun+" resource")
	}
}
