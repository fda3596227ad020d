package dump

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	groupYAML = "apiVersion: operators.coreos.com/v1\nkind: OperatorGroup\nmetadata: {name: g}\n"
	groupJSON = `{"apiVersion": "operators.coreos.com/v1", "kind": "OperatorGroup", "metadata": {"name": "g"}`
)

func newTestReader(t *testing.T) *reader {
	return &reader{ctx: t.Context(), objects: map[object.Ref]object.Object{}, images: map[object.Ref]string{}}
}

func TestTextPastALimitIsRefused(t *testing.T) {
	long, aliases := "a: &a "+strings.Repeat("x", 100_000)+"\n", "["+strings.Repeat("*a,", 400)+"]"
	lists := func(depth int) string {
		return strings.Repeat(`{"items": [`, depth) + groupJSON + "}" + strings.Repeat("]}", depth)
	}
	for _, c := range [][2]string{
		{groupYAML + long + "b: " + aliases, "d:1: OperatorGroup: with YAML aliases expanded"},
		{long + "items:\n- " + groupJSON + ", b: " + aliases + "}", "d:3: OperatorGroup: with YAML aliases expanded"},
		{groupYAML + "a: &a [*a]", "with YAML aliases expanded"},
		{groupYAML + "---\na: [" + strings.Repeat("1,", mostYAMLValues) + "]", "d:4: a YAML document has more than the limit of 3,000,000"},
		{groupJSON + `, "a": "` + strings.Repeat(",", 1_000_000) + `"}`, "limit of 1,000,000 values"},
		{`{"items": [` + strings.Repeat("{},", mostJSONItems) + "{}]}", "limit of 1,000,000 items"},
		{lists(mostJSONDepth), "<nil>"},
		{lists(mostJSONDepth + 1), "limit of 10 levels"},
	} {
		if err := newTestReader(t).readDocuments([]byte(c[0]), "d"); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%.40q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestADumpPastALimitIsRefused(t *testing.T) {
	for want, use := range map[string]func(*reader){
		"limit of 2000000 files": func(r *reader) { r.entries = mostEntries },
		"limit of 4 GiB":         func(r *reader) { r.read = mostReadBytes },
		"512 MiB together":       func(r *reader) { r.kept = mostKeptBytes },
		"limit of 200,000": func(r *reader) {
			for i := range mostObjects {
				r.objects[object.Ref{Name: fmt.Sprint(i)}] = nil
			}
		},
	} {
		r := newTestReader(t)
		use(r)
		if err := r.readFolder("../../fixtures/dumps"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add(groupYAML + "---\nkind: List\nitems:\n- &a " + groupJSON + "}\n- *a")
	f.Add(`{"kind": "List", "items": [` + groupJSON + "},\n" + `{"apiVersion": "v1", "kind": "Pod"}]} {"a":`)
	f.Fuzz(func(t *testing.T, text string) {
		r := newTestReader(t)
		if err := r.readDocuments([]byte(text), "d"); err != nil && !errors.As(err, new(*usertext.Error)) {
			t.Errorf("the error names no file: %v", err)
		}
		for ref := range r.objects {
			if ref.Name == "" || strings.ContainsAny(ref.Name+ref.Namespace, "/\\ $\n") {
				t.Errorf("%q is not safe in a path", ref)
			}
		}
	})
}
