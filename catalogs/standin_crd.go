package catalogs

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// StandInCRDs makes CRDs that serve the described APIs, and accept any content.
func StandInCRDs(apis []v1alpha1.CRDDescription) []*apiextensionsv1.CustomResourceDefinition {
	m := &Manifests{CSV: &v1alpha1.ClusterServiceVersion{}}
	for _, api := range apis {
		m.own(api)
	}
	return m.CRDs
}
