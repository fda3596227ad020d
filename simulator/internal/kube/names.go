package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// IsReady reports whether a stored CRD is established, with all its names.
func IsReady(crd *definition) bool {
	return hasItsNames(crd) && !apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.Established)
}

// AnswersRequests is true even of a CRD that is not ready, as long as it has or once had its names.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/customresource_handler.go, ServeHTTP.
func AnswersRequests(crd *definition) bool {
	return hasItsNames(crd) || !apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.Established)
}

// hasItsNames reports whether no other CRD of its group stands in the way of a stored CRD.
func hasItsNames(crd *definition) bool {
	return !apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.NamesAccepted)
}

// RetryNames gives CRDs the names that have come free.
func (s *Server) RetryNames() {
	for _, crd := range store.List[*definition](s.store, "") {
		if !hasItsNames(crd) {
			retried := object.ShallowCopy(crd)
			s.acceptNames(retried, crd)
			s.store.Put(retried)
		}
	}
}

// acceptNames gives a CRD the status that it soon has on a cluster. One that asks for a name in use, or has a
// placeholder for its webhook's certificate, is not established, unless it was before.
// old is nil for a creation.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/controller/status/naming_controller.go,
// calculateNamesAndConditions.
func (s *Server) acceptNames(crd, old *definition) {
	type condition = apiextensionsv1.CustomResourceDefinitionCondition
	accepted := condition{Type: apiextensionsv1.NamesAccepted, Status: apiextensionsv1.ConditionTrue, Reason: "NoConflicts", Message: "no conflicts found"}
	established := condition{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue, Reason: "InitialNamesAccepted", Message: "the initial names have been accepted"}
	crd.Status.AcceptedNames = crd.Spec.Names
	wasEstablished := old != nil && !apihelpers.IsCRDConditionFalse(old, apiextensionsv1.Established)
	if !wasEstablished && s.cannotTrust(ConversionWebhookOf(crd)) {
		established.Status, established.Reason, established.Message = apiextensionsv1.ConditionFalse, "InvalidCABundle", "The conversion webhook CABundle is invalid"
	}
	if reason, name := s.nameInUse(crd); name != "" {
		accepted.Status, accepted.Reason, accepted.Message = apiextensionsv1.ConditionFalse, reason, fmt.Sprintf("%q is already in use", name)
		if wasEstablished {
			crd.Status.AcceptedNames = old.Status.AcceptedNames
		} else {
			crd.Status.AcceptedNames = apiextensionsv1.CustomResourceDefinitionNames{}
			established.Status, established.Reason, established.Message = apiextensionsv1.ConditionFalse, "NotAccepted", "not all names are accepted"
		}
	}
	crd.Status.Conditions = []condition{accepted, established}
}

// nameInUse returns the last of a CRD's names that another has, or "".
func (s *Server) nameInUse(crd *definition) (reason, name string) {
	var resources, kinds []string
	for _, other := range store.List[*definition](s.store, "") {
		if other.Spec.Group != crd.Spec.Group || other.Name == crd.Name || mayBeStandIn(other) || mayBeStandIn(crd) {
			continue
		}
		taken := withDefaults(other.Status.AcceptedNames)
		resources = append(append(resources, taken.Plural, taken.Singular), taken.ShortNames...)
		kinds = append(kinds, taken.Kind, taken.ListKind)
	}
	look := func(conflict string, taken []string, wanted ...string) {
		if i := slices.IndexFunc(wanted, func(name string) bool { return slices.Contains(taken, name) }); i >= 0 {
			reason, name = conflict+"Conflict", wanted[i]
		}
	}
	names := withDefaults(crd.Spec.Names)
	look("Plural", resources, names.Plural)
	look("Singular", resources, names.Singular)
	look("ShortNames", resources, names.ShortNames...)
	look("Kind", kinds, names.Kind)
	look("ListKind", kinds, names.ListKind)
	return reason, name
}

func withDefaults(names apiextensionsv1.CustomResourceDefinitionNames) apiextensionsv1.CustomResourceDefinitionNames {
	names.Singular, names.ListKind = cmp.Or(names.Singular, strings.ToLower(names.Kind)), cmp.Or(names.ListKind, names.Kind+"List")
	return names
}

// mayBeStandIn is true of a CRD with no short names and no fields. A stand-in's plural is a guess, so it can have the
// kind of the true CRD that follows it.
func mayBeStandIn(crd *definition) bool {
	return len(crd.Spec.Names.ShortNames) == 0 && !slices.ContainsFunc(crd.Spec.Versions, func(version apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return version.Schema != nil && version.Schema.OpenAPIV3Schema != nil && len(version.Schema.OpenAPIV3Schema.Properties) > 0
	})
}
