package inventory

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
)

// Notes say, a sentence each, what was passed over or assumed in all that was read.
func (r *Reader) Notes() []string {
	notes := slices.Clone(r.notes)
	for _, what := range slices.Sorted(maps.Keys(r.passedOver)) {
		var places []string
		for _, same := range grouping.By(r.passedOver[what], func(place string) string { return place }) {
			places = append(places, same[0])
		}
		notes = append(notes, fmt.Sprintf("Passed over: %s, at %s.", what, english.And(places)))
	}
	return notes
}

func (r *Reader) passOver(what, place string) {
	if r.passedOver == nil {
		r.passedOver = map[string][]string{}
	}
	r.passedOver[what] = append(r.passedOver[what], place)
}

func (r *Reader) passOverKind(at Document, obj *unstructured.Unstructured) {
	what := fmt.Sprintf("the kind %s (%s)", obj.GetKind(), obj.GetAPIVersion())
	if obj.GetKind() == "ImageSetConfiguration" {
		what += `, which says what to mirror and not what is installed (see "olmspec mirror")`
	}
	r.passOver(what, at.place())
}
