package inventory

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/english"
)

// mostPlaces is how many documents of one kind a note points to. A dump has thousands.
const mostPlaces = 3

type places struct {
	first []string
	more  int
}

// Notes say, a sentence each, what was passed over or assumed in all that was read.
func (r *Reader) Notes() []string {
	notes := slices.Clone(r.notes)
	for _, what := range slices.Sorted(maps.Keys(r.passedOver)) {
		at := r.passedOver[what]
		listed := slices.Clone(at.first)
		if at.more > 0 {
			listed = append(listed, fmt.Sprintf("%d more", at.more))
		}
		notes = append(notes, fmt.Sprintf("Passed over: %s, at %s.", what, english.And(listed)))
	}
	return notes
}

func (r *Reader) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

func (r *Reader) passOver(what, place string) {
	if r.passedOver == nil {
		r.passedOver = map[string]*places{}
	}
	switch at := r.passedOver[what]; {
	case at == nil:
		r.passedOver[what] = &places{first: []string{place}}
	case slices.Contains(at.first, place):
	case len(at.first) < mostPlaces:
		at.first = append(at.first, place)
	default:
		at.more++
	}
}

func (r *Reader) passOverKind(at Document, obj *unstructured.Unstructured) {
	what := fmt.Sprintf("the kind %s (%s)", obj.GetKind(), obj.GetAPIVersion())
	if obj.GetKind() == "ImageSetConfiguration" {
		what += ", which says what to mirror and not what is installed"
	}
	r.passOver(what, at.place())
}
