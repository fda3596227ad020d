package apicheck

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"weak"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/object"
)

type (
	digest            = [sha256.Size]byte
	definition        = apiextensionsv1.CustomResourceDefinition
	definitionVersion = apiextensionsv1.CustomResourceDefinitionVersion
	jsonSchema        = apiextensionsv1.JSONSchemaProps
)

// remembered is how many small results each memo keeps.
const remembered = 8192

var (
	// definitionRefusals is by the digests of a CRD and of the one that it replaces.
	definitionRefusals = memo.Memo[[2]digest, error]{Limit: remembered}
	soundVersions      = memo.Memo[digest, bool]{Limit: remembered}
	// schemaFingerprints does not keep a schema from being collected.
	schemaFingerprints = memo.Memo[weak.Pointer[jsonSchema], fingerprint]{Limit: remembered}
)

// storedVersions is the status.storedVersions that a CRD has once it is written. old is nil for a creation.
func storedVersions(crd, old *definition) []string {
	var stored []string
	if old != nil {
		stored = slices.Clip(old.Status.StoredVersions)
	}
	i := slices.IndexFunc(crd.Spec.Versions, func(version definitionVersion) bool { return version.Storage })
	if i >= 0 && !slices.Contains(stored, crd.Spec.Versions[i].Name) {
		stored = append(stored, crd.Spec.Versions[i].Name)
	}
	return stored
}

// definitionRefusal gives upstream's answer, with less work. Nearly all the cost is in the schemas, and a schema that
// may be created may replace any other. So each is checked once, by itself, and the rest of the CRD without them.
// Only a CRD with a fault is checked whole, for the wording.
func definitionRefusal(crd, old *definition) error {
	whole := func() error {
		return refusal(object.CustomResourceDefinition.GroupKind(), crd.Name, upstreamFaults(crd, old))
	}
	if !isPlainlyValid(crd, object.CustomResourceDefinition) {
		if err := whole(); err != nil {
			return err
		}
	}
	err := definitionRefusals.Value([2]digest{Digest(crd), Digest(old)}, func() error {
		if slices.ContainsFunc(crd.Spec.Versions, isUnsound) || len(upstreamFaults(outline(crd), outline(old))) > 0 {
			return whole()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return definitionSizeRefusal(crd)
}

func upstreamFaults(crd, old *definition) field.ErrorList {
	next, err := internalForm(crd)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	next.Generation = 1
	next.Status = apiextensions.CustomResourceDefinitionStatus{StoredVersions: storedVersions(crd, old)}
	if old == nil {
		return inStableOrder(validation.ValidateCustomResourceDefinition(context.Background(), next))
	}
	before, err := internalForm(old)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	// The API server itself keeps the fields of the metadata that may not change.
	next.ResourceVersion = "1"
	before.ObjectMeta = next.ObjectMeta
	before.Annotations = old.Annotations
	before.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}}
	return inStableOrder(validation.ValidateCustomResourceDefinitionUpdate(context.Background(), next, before))
}

// internalForm defaults and converts a copy.
func internalForm(crd *definition) (*apiextensions.CustomResourceDefinition, error) {
	crd = object.ShallowCopy(crd)
	crd.Spec.Conversion = crd.Spec.Conversion.DeepCopy()
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	internal := &apiextensions.CustomResourceDefinition{}
	return internal, apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, internal, nil)
}

var anyObject = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &jsonSchema{Type: "object"}}

// outline is what validation reads of a CRD, apart from the schemas and what refers to them. That of nil is nil.
func outline(crd *definition) *definition {
	if crd == nil {
		return nil
	}
	bare := &definition{ObjectMeta: metav1.ObjectMeta{Name: crd.Name}, Spec: crd.Spec}
	if approval, ok := crd.Annotations[apiextensionsv1.KubeAPIApprovedAnnotation]; ok {
		bare.Annotations = map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: approval}
	}
	bare.Status.StoredVersions = crd.Status.StoredVersions
	bare.Spec.Versions = slices.Clone(crd.Spec.Versions)
	for i := range bare.Spec.Versions {
		bare.Spec.Versions[i].Schema, bare.Spec.Versions[i].SelectableFields = anyObject, nil
	}
	return bare
}

// isUnsound reports whether a version's schema would be refused in a new CRD with nothing else wrong.
func isUnsound(version definitionVersion) bool {
	return !soundVersions.Value(digestOfVersion(&version), func() bool {
		alone := definitionVersion{Name: "v1", Served: true, Storage: true, Schema: version.Schema, SelectableFields: version.SelectableFields}
		if hasStatus(&version) {
			alone.Subresources = &apiextensionsv1.CustomResourceSubresources{Status: version.Subresources.Status}
		}
		return len(upstreamFaults(&definition{
			ObjectMeta: metav1.ObjectMeta{Name: "things.example.com"},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: "example.com", Scope: apiextensionsv1.ClusterScoped, Versions: []definitionVersion{alone},
				Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "things", Kind: "Thing"},
			},
		}, nil)) == 0
	})
}

func hasStatus(version *definitionVersion) bool {
	return version.Subresources != nil && version.Subresources.Status != nil
}

func schemaIn(version *definitionVersion) *jsonSchema {
	if version.Schema == nil {
		return nil
	}
	return version.Schema.OpenAPIV3Schema
}

// Digest stands for a CRD's name, spec and stored versions. It is cheap once the schemas have been seen.
func Digest(crd *apiextensionsv1.CustomResourceDefinition) [sha256.Size]byte {
	if crd == nil {
		return digest{}
	}
	content, _ := outline(crd).Marshal() // Generated code, which cannot fail, and which sorts maps.
	for i := range crd.Spec.Versions {
		version := digestOfVersion(&crd.Spec.Versions[i])
		content = append(content, version[:]...)
	}
	return sha256.Sum256(content)
}

// digestOfVersion covers what isUnsound reads.
func digestOfVersion(version *definitionVersion) digest {
	schema := fingerprintOf(schemaIn(version)).digest
	return sha256.Sum256(fmt.Appendf(schema[:], "%t%q", hasStatus(version), version.SelectableFields))
}

// fingerprint tells a schema's content, and its size in Kubernetes' binary encoding.
type fingerprint struct {
	digest   digest
	size     int
	fields   int
	hasRules bool
	// mayUseListFunctions is false if no text in the schema looks like a call of one.
	mayUseListFunctions bool
}

// fingerprintOf relies on schemas being shared and never edited.
func fingerprintOf(schema *jsonSchema) fingerprint {
	if schema == nil {
		return fingerprint{}
	}
	return schemaFingerprints.Value(weak.Make(schema), func() fingerprint {
		content, _ := schema.Marshal()
		f := fingerprint{digest: sha256.Sum256(content), size: len(content), mayUseListFunctions: mentionsListFunction(content)}
		f.count(schema)
		return f
	})
}

// count looks where compileRules does.
func (f *fingerprint) count(schema *jsonSchema) {
	if schema == nil {
		return
	}
	f.fields, f.hasRules = f.fields+len(schema.Properties), f.hasRules || len(schema.XValidations) > 0
	for _, property := range schema.Properties {
		f.count(&property)
	}
	if schema.Items != nil {
		f.count(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil {
		f.count(schema.AdditionalProperties.Schema)
	}
}

// Fields counts the properties in a CRD's schemas. It is cheap once those have been seen.
func Fields(crd *apiextensionsv1.CustomResourceDefinition) (count int) {
	for i := range crd.Spec.Versions {
		count += fingerprintOf(schemaIn(&crd.Spec.Versions[i])).fields
	}
	return count
}
