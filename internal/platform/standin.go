package platform

import (
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/version"

	"github.com/olmspec/olmspec/internal/object"
)

// standInLabel marks a CRD that stands in for one of OpenShift's APIs.
const standInLabel = "olmspec.dev/platform"

// IsStandIn reports whether obj is a CRD from Platform.StandIn. A scenario does not see those, as it does not see
// the CRDs that a real cluster came with.
func IsStandIn(obj object.Object) bool {
	return obj != nil && obj.GetLabels()[standInLabel] != "" && object.KindOf(obj) == object.CustomResourceDefinition
}

// Name is that of the API's CRD, if it had one.
func (a API) Name() string { return a.Plural + "." + a.Group }

// StandIn returns a CRD for the first API beyond Kubernetes' own that passes a test, with all the versions that p
// serves it in, or nil.
func (p Platform) StandIn(wanted func(API) bool) *apiextensionsv1.CustomResourceDefinition {
	if !p.IsOpenShift() {
		return nil
	}
	apis := slices.Collect(p.APIs())
	first := slices.IndexFunc(apis, func(api API) bool { return api.Server != BuiltIn && wanted(api) })
	if first < 0 {
		return nil
	}
	var versions []string
	for _, api := range apis {
		if api.GroupKind() == apis[first].GroupKind() {
			versions = append(versions, api.Version)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	crd := OpenCRD(apis[first].Kind, versions...)
	crd.Labels = map[string]string{standInLabel: "openshift"}
	return crd
}

const openAnnotation = "olmspec.dev/open-schema"

// IsOpen reports whether a CRD is from OpenCRD, and so lacks the true schema.
func IsOpen(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return crd.Annotations[openAnnotation] != ""
}

// OpenCRD defines a kind whose objects may hold anything. The first version is the one that is stored.
func OpenCRD(kind object.Kind, versions ...string) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: kind.Plural + "." + kind.Group, Annotations: map[string]string{openAnnotation: "true"}},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: kind.Group,
			Scope: apiextensionsv1.ClusterScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{
				Plural: kind.Plural, Singular: strings.ToLower(kind.Kind), Kind: kind.Kind, ListKind: kind.Kind + "List",
			},
		},
	}
	crd.Status.StoredVersions = versions[:1:1]
	if kind.Namespaced {
		crd.Spec.Scope = apiextensionsv1.NamespaceScoped
	}
	if apihelpers.IsProtectedCommunityGroup(kind.Group) {
		crd.Annotations[apiextensionsv1.KubeAPIApprovedAnnotation] = "unapproved, a stand-in"
	}
	for i, name := range versions {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{Name: name, Served: true, Storage: i == 0, Schema: OpenSchema()})
	}
	return crd
}

// PackageServerCRD takes the place of OLM v0's package server on a real cluster, for the CSVs that require its API.
func PackageServerCRD() *unstructured.Unstructured {
	crd, _ := object.Unstructured(OpenCRD(object.PackageManifest, object.PackageManifest.Version)) // Every API type converts.
	delete(crd.Object, "status")
	return crd
}

// OpenSchema lets an object hold anything.
func OpenSchema() *apiextensionsv1.CustomResourceValidation {
	return &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}}
}
