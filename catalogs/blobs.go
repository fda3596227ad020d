package catalogs

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/suggest"
)

const schemaDeprecations = "olm.deprecations"

// header is what any blob may have, whatever its schema.
type header struct {
	Schema  string `json:"schema"`
	Name    string `json:"name"`
	Package string `json:"package"`
}

// The blobs of OLM's schemas have every field that opm knows. Those that olmspec does not use are left raw, since a
// wrong type in one stops only opm.
type (
	packageBlob struct {
		header
		DefaultChannel                string
		Icon, Description, Properties documents.Raw
	}
	channelBlob struct {
		header
		Entries    []Entry
		Properties documents.Raw
	}
	bundleBlob struct {
		header
		Image         string        `json:"image"`
		Properties    []rawProperty `json:"properties"`
		RelatedImages []struct {
			Image string        `json:"image"`
			Name  documents.Raw `json:"name"`
		} `json:"relatedImages"`
	}
	deprecationsBlob struct {
		header
		Entries []struct {
			Reference struct{ Schema, Name string }
			Message   string
		}
	}
)

// unusedPackageFields gives the types that opm demands of them.
type unusedPackageFields struct {
	Icon struct {
		Base64Data []byte
		MediaType  string
	}
	Description string
	Properties  []rawProperty
}

type rawProperty struct {
	Type  string        `json:"type"`
	Value documents.Raw `json:"value"`
	// metadata is set in place of Value by decodePlainBundle, with the size of the text that it came from.
	metadata     *csvMetadata
	metadataSize int
}

// readHeader also says why opm would refuse the blob's keys.
// Upstream: operator-registry/alpha/declcfg/declcfg.go, extractUniqueMetaKeys.
func readHeader(d documents.Document) (h header, refusal, err error) {
	fields := map[string]*string{"schema": &h.Schema, "name": &h.Name, "package": &h.Package}
	spellings := map[string]string{}
	for key, value := range d.Members() {
		folded := strings.ToLower(key)
		if other, seen := spellings[folded]; seen && other != key {
			refusal = fmt.Errorf("the keys %q and %q differ only in letter case", other, key)
		}
		spellings[folded] = key
		switch field := fields[folded]; {
		case field == nil:
		case value.Kind() == 'n':
			refusal = fmt.Errorf("%q must be text: give it a value, or leave it out", key)
		case documents.Unmarshal(value, field) != nil:
			return h, nil, d.Decode(&h)
		}
	}
	if h.Schema == "" {
		err = d.Decode(&h) // It may be no mapping.
	}
	return h, refusal, err
}

var cacheKey = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*$`)

// checkCustom says why opm could not store a blob whose schema it does not know.
// Upstream: operator-registry/pkg/cache/meta_key.go, newValidatedMetaKey.
func (h header) checkCustom() error {
	for _, field := range [][2]string{{"schema", h.Schema}, {"package", h.Package}} {
		if field[1] != "" && !cacheKey.MatchString(field[1]) {
			return fmt.Errorf(`invalid %s %q in a custom blob: use letters, digits and inner ".", "_" or "-"`, field[0], field[1])
		}
	}
	return nil
}

// slipOf returns the known name that a name seems to be a slip for, or else nothing.
func slipOf(name string, known ...string) (meant string) {
	for _, candidate := range known {
		if name == candidate {
			return ""
		} else if len(name) <= len(candidate)+1 && suggest.IsSlip(name, candidate) {
			meant = candidate
		}
	}
	return meant
}

// checkPropertyType warns of a misspelt type, which OLM takes for a custom one.
func (n *notebook) checkPropertyType(at origin, name string) {
	switch name {
	case opm.TypePackage, opm.TypeGVK, opm.TypeBundleObject, opm.TypeCSVMetadata:
		return
	}
	if meant := slipOf(name, opm.TypePackageRequired, opm.TypeGVKRequired, opm.TypeConstraint, opm.TypePackage, opm.TypeGVK, "olm.label.required", "olm.maxOpenShiftVersion"); meant != "" {
		n.passOver(at, "OLM gives no meaning to a property of type %q; did you mean %q?", name, meant)
	}
}

func (b *deprecationsBlob) deprecations() []Deprecation {
	deprecations := make([]Deprecation, len(b.Entries))
	for i, entry := range b.Entries {
		deprecations[i] = Deprecation{Schema: Schema(entry.Reference.Schema), Name: entry.Reference.Name, Message: entry.Message}
	}
	return deprecations
}

// bundle makes a Bundle. Of olm.csv.metadata, which is most of a catalog's size, it keeps only what an install needs.
// Upstream: operator-registry/alpha/property/property.go, Parse; pkg/api/model_to_api.go, parseProperties.
func (r *reading) bundle(b *bundleBlob, at origin) *Bundle {
	bundle := &Bundle{Name: b.Name, Package: b.Package, Image: b.Image, origin: at, content: new(content)}
	var objects []manifest
	var metadata *csvMetadata
	for i, property := range b.Properties {
		var flaw, refusal error
		switch r.checkPropertyType(at, property.Type); property.Type {
		case opm.TypeBundleObject:
			var object opm.BundleObject
			flaw = documents.Unmarshal(property.Value, &object)
			objects, refusal = append(objects, r.manifests.keep(object.Data, at)), documents.CheckObject(object.Data)
		case opm.TypeCSVMetadata:
			if metadata != nil {
				flaw = errors.New("expected at most 1 property of this type")
				break
			}
			if metadata = property.metadata; metadata == nil {
				metadata, refusal, flaw = readCSVMetadata(property.Value)
			}
		case opm.TypeChannel:
			refusal = documents.Unmarshal(property.Value, new(opm.Channel))
			fallthrough
		default:
			bundle.Properties = append(bundle.Properties, canonicalProperty(property.Type, property.Value))
		}
		const place = "parse property[%d] of type %q: %w"
		if flaw != nil && bundle.content.flaw == nil {
			bundle.content.flaw = fmt.Errorf(place, i, property.Type, flaw)
		} else if flaw == nil && refusal != nil {
			r.refuse(at, fmt.Errorf("invalid bundle %q: "+place, b.Name, i, property.Type, refusal))
		}
	}
	if selves, _ := valuesOf[packageValue](bundle.Properties, opm.TypePackage); len(selves) > 0 {
		bundle.Version = selves[0].Version
	}
	for i, related := range b.RelatedImages {
		bundle.relatedImages = append(bundle.relatedImages, related.Image)
		if kind := related.Name.Kind(); len(related.Name) > 0 && kind != '"' && kind != 'n' {
			r.refuse(at, fmt.Errorf(`invalid bundle %q: "relatedImages/%d/name" must be text: put it in quotes`, b.Name, i))
		}
	}
	if b.Image == "" {
		r.checkInlineSize(b.Name, objects, at)
	}
	bundle.content.madeOf = ingredients{Described: bundle, Metadata: metadata, Files: objects}
	bundle.content.inline = objects != nil
	bundle.content.read = func() (*Manifests, error) {
		if objects == nil {
			return bundle.synthesize(metadata)
		}
		return parseManifests(objects)
	}
	return bundle
}

// readCSVMetadata tells a wrong type that stops only opm from a flaw in the part that an install needs.
func readCSVMetadata(value []byte) (kept *csvMetadata, refusal, flaw error) {
	var whole opm.CSVMetadata
	if refusal = documents.Unmarshal(value, &whole); refusal == nil {
		return neededOf(&whole), nil, nil
	}
	kept = new(csvMetadata)
	return kept, refusal, documents.Unmarshal(value, kept)
}

func neededOf(whole *opm.CSVMetadata) *csvMetadata {
	kept := &csvMetadata{InstallModes: whole.InstallModes, MinKubeVersion: whole.MinKubeVersion}
	for _, crd := range whole.CustomResourceDefinitions.Owned {
		kept.CRDs.Owned = append(kept.CRDs.Owned, apiSummary{Name: crd.Name, Version: crd.Version, Kind: crd.Kind})
	}
	for _, service := range whole.APIServiceDefinitions.Owned {
		kept.APIServices.Owned = append(kept.APIServices.Owned, apiSummary{service.Name, service.Group, service.Version, service.Kind})
	}
	return kept
}
