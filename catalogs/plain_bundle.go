package catalogs

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
)

// decodePlainBundle is the fast path for nearly all of a catalog's text: it takes one pass, where the general way takes
// three. It returns nil for anything but a bundle without fault whose keys are spelt as opm writes them.
func decodePlainBundle(d documents.Document) *bundleBlob {
	var plain struct {
		bundleBlob
		Properties []plainProperty `json:"properties"`
	}
	err := json.Unmarshal(d.JSON, &plain, json.RejectUnknownMembers(true))
	if err != nil || plain.Schema != string(SchemaBundle) || plain.Name == "" || plain.Package == "" {
		return nil
	}
	for _, property := range plain.Properties {
		plain.bundleBlob.Properties = append(plain.bundleBlob.Properties, rawProperty(property))
	}
	return &plain.bundleBlob
}

// plainProperty decodes olm.csv.metadata in place, if its type comes first.
type plainProperty rawProperty

func (p *plainProperty) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	fields := struct {
		Type  *string    `json:"type"`
		Value plainValue `json:"value"`
	}{&p.Type, plainValue{p}}
	return json.UnmarshalDecode(decoder, &fields)
}

type plainValue struct{ of *plainProperty }

func (v *plainValue) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if v.of.Type != opm.TypeCSVMetadata {
		return json.UnmarshalDecode(decoder, &v.of.Value)
	}
	var whole struct {
		opm.CSVMetadata
		Annotations map[string]skippedText `json:"annotations"`
		Description skippedText            `json:"description"`
	}
	start := decoder.InputOffset()
	err := json.UnmarshalDecode(decoder, &whole, json.RejectUnknownMembers(false), json.MatchCaseInsensitiveNames(true))
	v.of.metadata, v.of.metadataSize = neededOf(&whole.CSVMetadata), int(decoder.InputOffset()-start)
	return err
}

// skippedText demands text, and keeps none of it.
type skippedText struct{}

func (*skippedText) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return decoder.SkipValue()
	}
	return json.UnmarshalDecode(decoder, new(string))
}
