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
	return slices.Contains(strings.Fields(otherKinds[gvk.GroupVersion().String()]), gvk.Kind)
}

// otherKinds lists, by apiVersion, what Kubernetes serves by default beyond object.KnownKinds.
var otherKinds = map[string]string{
	"v1":                              "Binding ComponentStatus Endpoints Event Eviction Node PersistentVolume PodTemplate ReplicationController",
	"admissionregistration.k8s.io/v1": "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
	"apps/v1":                         "ControllerRevision ReplicaSet",
	"authentication.k8s.io/v1":        "SelfSubjectReview TokenReview",
	"authorization.k8s.io/v1":         "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview",
	"autoscaling/v1":                  "HorizontalPodAutoscaler",
	"autoscaling/v2":                  "HorizontalPodAutoscaler",
	"certificates.k8s.io/v1":          "CertificateSigningRequest",
	"coordination.k8s.io/v1":          "Lease",
	"discovery.k8s.io/v1":             "EndpointSlice",
	"events.k8s.io/v1":                "Event",
	"flowcontrol.apiserver.k8s.io/v1": "FlowSchema PriorityLevelConfiguration",
	"networking.k8s.io/v1":            "IngressClass IPAddress ServiceCIDR",
	"node.k8s.io/v1":                  "RuntimeClass",
	"resource.k8s.io/v1":              "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice",
	"storage.k8s.io/v1":               "CSIDriver CSINode CSIStorageCapacity VolumeAttachment VolumeAttributesClass",
}
