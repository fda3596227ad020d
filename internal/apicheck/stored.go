package apicheck

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
)

// asStored stands for a struct or a list of them in a message. The API server prints its internal types, whose fields
// go by their Go names and are never left out.
func asStored(value any) json.RawMessage {
	var text bytes.Buffer
	writeStored(&text, reflect.ValueOf(value))
	return text.Bytes()
}

func writeStored(text *bytes.Buffer, value reflect.Value) {
	switch {
	case value.Kind() == reflect.Pointer && !value.IsNil():
		writeStored(text, value.Elem())
	case value.Kind() == reflect.Slice && value.Len() > 0:
		for i := range value.Len() {
			text.WriteByte("[,"[min(i, 1)])
			writeStored(text, value.Index(i))
		}
		text.WriteByte(']')
	case value.Kind() == reflect.Struct && !strings.HasPrefix(value.Type().PkgPath(), "k8s.io/apimachinery/"):
		separator := "{"
		for _, member := range reflect.VisibleFields(value.Type()) {
			if !member.Anonymous {
				text.WriteString(separator + `"` + member.Name + `":`)
				writeStored(text, value.FieldByIndex(member.Index))
				separator = ","
			}
		}
		text.WriteByte('}')
	default:
		plain, _ := json.Marshal(value.Interface()) // It was decoded from JSON.
		text.Write(plain)
	}
}
