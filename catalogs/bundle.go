package catalogs

import (
	"encoding/json"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Bundle is one version of an operator.
type Bundle struct {
	Name    string
	Package string
	// Version is as the olm.package property writes it. It parses in a catalog that opm serves.
	Version string
	// Image is empty for a bundle whose manifests are inline, as olm.bundle.object properties.
	Image string
	// Properties are in the order in which they were written, with compact JSON values. The bulky ones that
	// only carry manifests (olm.bundle.object, olm.csv.metadata) are read through Manifests instead.
	Properties []Property

	content       *content
	relatedImages []string
	origin        origin
}

// RelatedImages are those that the catalog lists for the bundle. They are shared, and must not be edited.
func (b *Bundle) RelatedImages() []string { return b.relatedImages }

// Property is a typed fact about a bundle: what it is, provides or requires.
type Property struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// Manifests is a bundle's content. It is shared, and must not be edited.
type Manifests struct {
	// CSV has the apiVersion and kind that were written, which may be blank.
	CSV *v1alpha1.ClusterServiceVersion
	// CRDs are the apiextensions.k8s.io/v1 ones.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// Others are all remaining manifests, CRDs of older API versions included.
	Others []*unstructured.Unstructured
	// Synthesized says that the catalog had no manifests, so these were made from the bundle's properties.
	// Checks that need the true CRDs are left out for them.
	Synthesized bool
	// ModesGuessed says that the catalog named no install modes either, so the CSV supports all.
	ModesGuessed bool
	// Miscased names the first key of the CSV or a CRD that OLM v1 would miss for its letter case. It is read, as by OLM v0.
	Miscased string `json:",omitempty"`
	// Strays are the other things in a bundle folder's manifests/, by name.
	Strays []Stray `json:",omitempty"`
}

// Stray is a folder, or a file that is no manifest. opm passes over it, but it is in the bundle's image, where OLM meets it.
type Stray struct {
	Name  string
	IsDir bool
	Text  []byte
}

// NeverReadyAnnotation on a Deployment's pod template marks an operator that never becomes ready.
const NeverReadyAnnotation = "olmspec.dev/never-ready"
