package apiserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator"
)

// ours returns the object as the simulator would store it, or its refusal. old is nil for a creation.
func ours(sent manifest, old object.Object) (object.Object, error) {
	kind := object.KindOf(sent)
	obj, err := object.Typed(sent.DeepCopy())
	if err != nil {
		return nil, apicheck.Undecodable(kind, err)
	}
	if err := apicheck.Admit(obj, old); err != nil {
		return nil, err
	}
	switch obj := obj.(type) {
	case *v1alpha1.ClusterServiceVersion:
		err = apicheck.CSVRefusal(obj)
	case *apiextensionsv1.CustomResourceDefinition:
		err = apicheck.LibraryRefusal(obj, version.MustParse(simulator.KubernetesVersion).Minor())
	}
	return obj, err
}

// answer is a refusal's kind of error and the fields that it blames, or empty.
type answer struct{ fields, wording string }

func answerOf(err error) answer {
	if err == nil {
		return answer{}
	}
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) {
		// What cannot be decoded is reported by another decoder here.
		return answer{fields: "refused: " + string(apierrors.ReasonForError(err))}
	}
	var fields, lines []string
	for _, cause := range refusal.Status().Details.Causes {
		fields, lines = append(fields, cause.Field), append(lines, cause.Field+": "+cause.Message)
	}
	slices.Sort(fields)
	slices.Sort(lines)
	return answer{"invalid: " + strings.Join(slices.Compact(fields), " "), strings.Join(slices.Compact(lines), "\n")}
}

// score counts the comparisons of one sort.
type score struct{ asked, refused, otherAnswer, otherField, otherWording int }

// scores are by sort of comparison.
type scores map[string]*score

// compare returns what differs in the answer or in the fields at fault, or "". Wording is only counted.
func (s scores) compare(t *testing.T, sort, what string, our, their error) string {
	if s[sort] == nil {
		s[sort] = &score{}
	}
	count, a, b := s[sort], answerOf(our), answerOf(their)
	count.asked++
	if their != nil {
		count.refused++
	}
	if a == b {
		return ""
	}
	both := fmt.Sprintf("%s, %s:\n  ours:   %.900s\n  theirs: %.900s", sort, what, fmt.Sprint(our), fmt.Sprint(their))
	switch {
	case (our == nil) != (their == nil):
		count.otherAnswer++
	case a.fields != b.fields:
		count.otherField++
	default:
		if count.otherWording++; *wording {
			t.Log("WORDING", both)
		}
		return ""
	}
	return both
}

func (s scores) total() (sum score) {
	for _, count := range s {
		sum = score{sum.asked + count.asked, sum.refused + count.refused, sum.otherAnswer + count.otherAnswer,
			sum.otherField + count.otherField, sum.otherWording + count.otherWording}
	}
	return sum
}

func (s scores) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\n\tasked\trefused\tother answer\tother field\tother wording\t")
	row := func(name string, c score) {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t\n", name, c.asked, c.refused, c.otherAnswer, c.otherField, c.otherWording)
	}
	for _, sort := range slices.Sorted(maps.Keys(s)) {
		row(sort, *s[sort])
	}
	row("all", s.total())
	table.Flush()
	return text.String()
}

// sameContent reports whether a custom resource was pruned and defaulted alike.
func sameContent(t *testing.T, our manifest, theirs []byte) bool {
	text, err := json.Marshal(our.Object)
	must(t, err)
	var a, b unstructured.Unstructured
	must(t, errors.Join(a.UnmarshalJSON(text), b.UnmarshalJSON(theirs)))
	delete(a.Object, "metadata")
	delete(b.Object, "metadata")
	return reflect.DeepEqual(a.Object, b.Object)
}
