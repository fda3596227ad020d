package catalogs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"weak"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/internal/memo"
)

// content makes a bundle's manifests when they are first asked for. Copies of a bundle share it.
type content struct {
	read func() (*Manifests, error)
	// madeOf is all that read depends on.
	madeOf ingredients
	mutex  sync.Mutex
	// made is the manifests for as long as they are in use. Those of files can take gigabytes in all, so only others are kept.
	made weak.Pointer[Manifests]
	kept *Manifests
	err  error
	// inline says that the catalog holds the manifests as olm.bundle.object properties.
	inline bool
	// flaw is a fault in the properties that carry the manifests.
	flaw error
}

// ingredients are what manifests are made of. Only some are set.
type ingredients struct {
	Described *Bundle
	Metadata  *csvMetadata
	Files     []manifest
	Edited    *Manifests
}

// ContentID is a hash that changes with the bundle's manifests, and is cheaper than making them.
func (b *Bundle) ContentID() string {
	madeOf := ingredients{Described: b}
	if b.content != nil {
		madeOf = b.content.madeOf
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(madeOf); err != nil {
		fmt.Fprint(hash, b.Name, err) // Only a property with no value cannot be encoded.
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Manifests returns the bundle's content, which is the same value for as long as anyone holds it. It is safe for concurrent use.
func (b *Bundle) Manifests() (*Manifests, error) {
	c := b.content
	if c == nil {
		return b.synthesize(nil)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	manifests := c.made.Value()
	if manifests != nil || c.err != nil {
		return manifests, c.err
	}
	err := c.flaw
	if err == nil {
		manifests, err = c.read()
	}
	if err != nil {
		c.err = fmt.Errorf("the manifests of bundle %q: %w", b.Name, err)
		return nil, c.err
	}
	if c.made = weak.Make(manifests); c.madeOf.Files == nil {
		c.kept = manifests
	}
	return manifests, nil
}

func parseManifests(manifests []manifest) (*Manifests, error) {
	parsed := new(Manifests)
	for _, m := range manifests {
		if err := parsed.add(m); err != nil {
			return nil, m.origin.blame(err)
		}
	}
	if parsed.CSV == nil {
		return nil, errors.New("none has kind ClusterServiceVersion")
	}
	return parsed, nil
}

// decoded is a manifest in its Go type.
type decoded struct {
	object runtime.Object
	size   int
}

// lately shares manifests between the bundles and catalogs that have them in common.
var lately = memo.Memo[[sha256.Size]byte, decoded]{Limit: 16 << 20, Weigh: func(d decoded) int { return d.size }}

func (m *Manifests) add(file manifest) error {
	found, err := lately.Get(file.Sum, func() (decoded, error) {
		obj, err := file.decode(true)
		return decoded{obj, file.size()}, err
	})
	if _, isCSV := found.object.(*v1alpha1.ClusterServiceVersion); isCSV && m.CSV != nil {
		found.object, err = file.decode(false)
	}
	switch obj := found.object.(type) {
	case *v1alpha1.ClusterServiceVersion:
		m.CSV = obj
	case *apiextensionsv1.CustomResourceDefinition:
		m.CRDs = append(m.CRDs, obj)
	case *unstructured.Unstructured:
		m.Others = append(m.Others, obj)
	}
	return err
}

// decode gives a CSV its Go type only if it may be the bundle's own.
func (m manifest) decode(mayBeCSV bool) (runtime.Object, error) {
	text, err := m.text()
	if err == nil && !bytes.HasPrefix(text, []byte("{")) {
		text, err = yamlToJSON(text)
	}
	var header metav1.TypeMeta
	if err == nil {
		err = json.Unmarshal(text, &header)
	}
	switch {
	case err != nil:
		return nil, err
	case header.Kind == v1alpha1.ClusterServiceVersionKind && mayBeCSV:
		csv := new(v1alpha1.ClusterServiceVersion)
		return csv, json.Unmarshal(text, csv)
	case header.Kind == kindCRD && header.APIVersion == apiextensionsv1.SchemeGroupVersion.String():
		crd := new(apiextensionsv1.CustomResourceDefinition)
		return crd, json.Unmarshal(text, crd)
	}
	other := new(unstructured.Unstructured)
	return other, other.UnmarshalJSON(text)
}
