package documents

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// lenient reads JSON as the standard library, and so opm, does.
var lenient = json.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	json.MatchCaseInsensitiveNames(true), jsonv1.MatchCaseSensitiveDelimiter(true),
	jsonv1.ParseBytesWithLooseRFC4648(true), jsonv1.FormatBytesWithLegacySemantics(true),
)

// Raw is a JSON value whose decoding is put off.
type Raw = jsontext.Value

// Document is one top-level value of a stream.
type Document struct {
	JSON []byte
	// Line is where its content starts.
	Line int

	yaml       []byte
	yamlLine   int
	repeatsKey bool
}

// Decode fills a value. A field of the wrong type is reported on its own line.
func (d Document) Decode(into any) error { return d.place(json.Unmarshal(d.JSON, into, lenient)) }

// DecodeAll is Decode, but also reports the first key for which the value has no field.
func (d Document) DecodeAll(into any) (unknown, err error) {
	err = json.Unmarshal(d.JSON, into, lenient, json.RejectUnknownMembers(true))
	if errors.Is(err, json.ErrUnknownName) {
		return d.place(err), d.Decode(into)
	}
	return nil, d.place(err)
}

// Members yields the keys of a mapping, each with its value, which is valid until the next.
func (d Document) Members() iter.Seq2[string, Raw] {
	return func(yield func(string, Raw) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(d.JSON), lenient)
		if start, _ := decoder.ReadToken(); start.Kind() != '{' {
			return
		}
		for decoder.PeekKind() == '"' {
			token, _ := decoder.ReadToken() // The text is valid JSON.
			key := token.String()
			if value, _ := decoder.ReadValue(); !yield(key, value) {
				return
			}
		}
	}
}

func (d Document) place(err error) error {
	if err == nil {
		return nil
	}
	line := d.Line
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && d.yaml != nil {
		line = max(line, d.yamlLine-1+lineOf(d.yaml, wrong.JSONPointer))
	} else if ok {
		line += newlines(d.JSON[:min(int(wrong.ByteOffset), len(d.JSON))])
	}
	return at(line, reword(err))
}

// Unmarshal decodes JSON by the rules of Decode.
func Unmarshal(text []byte, into any) error {
	return reword(json.Unmarshal(text, into, lenient))
}

// Canonical returns valid JSON as opm serves it: compact, with keys in order.
func Canonical(text []byte) []byte {
	value := Raw(bytes.Clone(text))
	if value.Canonicalize(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return bytes.Clone(text)
	}
	return value
}

// reword speaks of the user's file, where the library speaks of Go types.
func reword(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.GoType == nil {
		return err
	}
	field := "the document"
	if wrong.JSONPointer != "" {
		field = fmt.Sprintf("%q", strings.TrimPrefix(string(wrong.JSONPointer), "/"))
	}
	if errors.Is(err, json.ErrUnknownName) {
		return fmt.Errorf("passed over: opm knows no field %s", field)
	} else if wrong.Err != nil {
		return fmt.Errorf("%s: %w", field, wrong.Err)
	}
	found := map[jsontext.Kind]string{'"': "text", '0': "a number", 't': "a boolean", 'f': "a boolean", '{': "a mapping", '[': "a list"}[wrong.JSONKind]
	wanted, hint := "a number", ""
	switch wrong.GoType.Kind() {
	case reflect.String:
		if wanted = "text"; wrong.JSONKind != '{' && wrong.JSONKind != '[' {
			hint = ": put it in quotes"
		}
	case reflect.Bool:
		wanted = "true or false"
	case reflect.Slice:
		wanted = "a list"
	case reflect.Struct, reflect.Map:
		wanted = "a mapping"
	}
	return fmt.Errorf("%s must be %s, not %s%s", field, wanted, found, hint)
}

// YAML returns the text of a document that was written in YAML, and the line on which that starts. For JSON it is nil.
func (d Document) YAML() (text []byte, line int) { return d.yaml, d.yamlLine }
