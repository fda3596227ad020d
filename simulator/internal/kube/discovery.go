package kube

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Serves reports whether discovery lists the kind. That includes Kubernetes' own kinds that cannot be stored here.
func (s *Server) Serves(gvk schema.GroupVersionKind) bool {
	if _, err := s.Kind(gvk); err == nil {
		return true
	}
	return slices.Contains(strings.Fields(otherKinds(gvk.GroupVersion().String())), gvk.Kind)
}

// otherKinds lists what Kubernetes serves by default beyond object.KnownKinds.
func otherKinds(apiVersion string) string {
	switch apiVersion {
	case "v1":
		return "Binding ComponentStatus Endpoints Event Eviction Node PersistentVolume PodTemplate ReplicationController"
	case "admissionregistration.k8s.io/v1":
		return "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"
	case "apps/v1":
		return "ControllerRevision ReplicaSet"
	case "authentication.k8s.io/v1":
		return "SelfSubjectReview TokenReview"
	case "authorization.k8s.io/v1":
		return "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview"
	case "autoscaling/v1", "autoscaling/v2":
		return "HorizontalPodAutoscaler"
	case "certificates.k8s.io/v1":
		return "CertificateSigningRequest"
	case "coordination.k8s.io/v1":
		return "Lease"
	case "discovery.k8s.io/v1":
		return "EndpointSlice"
	case "events.k8s.io/v1":
		return "Event"
	case "flowcontrol.apiserver.k8s.io/v1":
		return "FlowSchema PriorityLevelConfiguration"
	case "networking.k8s.io/v1":
		return "IngressClass IPAddress ServiceCIDR"
	case "node.k8s.io/v1":
		return "RuntimeClass"
	case "resource.k8s.io/v1":
		return "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"
	case "storage.k8s.io/v1":
		return "CSIDriver CSINode CSIStorageCapacity VolumeAttachment VolumeAttributesClass"
	default:
		return ""
	}
}
