package kube

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/object"
)

// lacking names the first thing that a pod needs and the cluster does not have.
func (s *Server) lacking(pod *corev1.PodSpec, namespace string) string {
	for _, need := range needsOf(pod, namespace) {
		found := s.store.Find(need.ref)
		if found == nil && !s.isProvided(need.ref) {
			return fmt.Sprintf("they need %s, which does not exist", need.ref)
		}
		for _, key := range need.keys {
			if found != nil && !HasKey(found, key) && !s.isProvided(need.ref) && !s.isFilledIn(found) {
				return fmt.Sprintf("they need the key %q, which %s does not have", key, need.ref)
			}
		}
	}
	return ""
}

// isFilledIn is true of a token's Secret, and of a ConfigMap into which OpenShift is asked to put its certificates.
func (s *Server) isFilledIn(holder object.Object) bool {
	notes := holder.GetAnnotations()
	asked := notes["service.beta.openshift.io/inject-cabundle"] == "true" || holder.GetLabels()["config.openshift.io/inject-trusted-cabundle"] == "true"
	return notes[corev1.ServiceAccountNameKey] != "" || asked && s.isOpenShift()
}

// HasKey reports whether a ConfigMap or Secret has some data under a key.
func HasKey(holder object.Object, key string) bool {
	if configMap, ok := holder.(*corev1.ConfigMap); ok {
		_, isText := configMap.Data[key]
		_, isBinary := configMap.BinaryData[key]
		return isText || isBinary
	}
	return slices.ContainsFunc([]string{"data", "stringData"}, func(field string) bool {
		_, found, _ := unstructured.NestedFieldNoCopy(holder.(Fields).Object, field, key)
		return found
	})
}

// need is an object without which a pod is not created or not started, and the keys that it must have.
type need struct {
	ref  object.Ref
	keys []string
}

type needs struct {
	namespace string
	all       []need
}

func needsOf(pod *corev1.PodSpec, namespace string) []need {
	n := needs{namespace: namespace}
	n.add(object.ServiceAccount, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount), nil)
	n.add(object.PriorityClass, pod.PriorityClassName, nil)
	if pod.RuntimeClassName != nil {
		n.add(object.Guess(schema.GroupVersionKind{Group: "node.k8s.io", Version: "v1", Kind: "RuntimeClass"}, false), *pod.RuntimeClassName, nil)
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		n.addEnvironment(&container)
	}
	for _, volume := range mountedVolumes(pod) {
		n.addVolume(&volume)
	}
	return n.all
}

func (n *needs) add(kind object.Kind, name string, optional *bool, keys ...string) {
	if name != "" && (optional == nil || !*optional) {
		n.all = append(n.all, need{kind.Ref(n.namespace, name), keys})
	}
}

func (n *needs) addEnvironment(container *corev1.Container) {
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			n.add(object.Secret, from.SecretKeyRef.Name, from.SecretKeyRef.Optional, from.SecretKeyRef.Key)
		} else if from != nil && from.ConfigMapKeyRef != nil {
			n.add(object.ConfigMap, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional, from.ConfigMapKeyRef.Key)
		}
	}
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			n.add(object.Secret, from.SecretRef.Name, from.SecretRef.Optional)
		} else if from.ConfigMapRef != nil {
			n.add(object.ConfigMap, from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
	}
}

func (n *needs) addVolume(volume *corev1.Volume) {
	switch {
	case volume.Secret != nil:
		n.add(object.Secret, volume.Secret.SecretName, volume.Secret.Optional, keysOf(volume.Secret.Items)...)
	case volume.ConfigMap != nil:
		n.add(object.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Optional, keysOf(volume.ConfigMap.Items)...)
	case volume.PersistentVolumeClaim != nil:
		n.add(object.PersistentVolumeClaim, volume.PersistentVolumeClaim.ClaimName, nil)
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil {
				n.add(object.Secret, source.Secret.Name, source.Secret.Optional, keysOf(source.Secret.Items)...)
			} else if source.ConfigMap != nil {
				n.add(object.ConfigMap, source.ConfigMap.Name, source.ConfigMap.Optional, keysOf(source.ConfigMap.Items)...)
			}
		}
	}
}

func keysOf(items []corev1.KeyToPath) (keys []string) {
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}

// mountedVolumes leaves out those that no container uses, which the kubelet ignores.
func mountedVolumes(pod *corev1.PodSpec) []corev1.Volume {
	return slices.DeleteFunc(slices.Clone(pod.Volumes), func(volume corev1.Volume) bool {
		return !slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), func(container corev1.Container) bool {
			return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name })
		})
	})
}

// IsStock is true of the objects that every cluster of the platform has, and that are not kept here.
func (s *Server) IsStock(ref object.Ref) bool {
	switch ref.Kind {
	case object.ServiceAccount:
		return ref.Name == "default"
	case object.PriorityClass:
		return ref.Name == "system-cluster-critical" || ref.Name == "system-node-critical" || ref.Name == "openshift-user-critical" && s.isOpenShift()
	case object.ConfigMap:
		return ref.Name == "kube-root-ca.crt" || ref.Name == "openshift-service-ca.crt" && s.isOpenShift()
	case object.ClusterRole:
		return slices.Contains([]string{"cluster-admin", "admin", "edit", "view", AuthDelegator}, ref.Name)
	default:
		return false
	}
}

// isProvided is true of the objects that the platform, or cert-manager, makes by itself.
func (s *Server) isProvided(ref object.Ref) bool {
	if ref.Kind != object.Secret {
		return s.IsStock(ref)
	}
	return slices.ContainsFunc(s.store.List(object.Certificate, ref.Namespace), func(certificate object.Object) bool {
		name, _, _ := unstructured.NestedString(certificate.(Fields).Object, "spec", "secretName")
		return name == ref.Name
	}) || slices.ContainsFunc(s.store.List(object.Service, ref.Namespace), func(service object.Object) bool {
		asked := service.GetAnnotations()
		return cmp.Or(asked["service.beta.openshift.io/serving-cert-secret-name"], asked["service.alpha.openshift.io/serving-cert-secret-name"]) == ref.Name && s.isOpenShift()
	})
}
