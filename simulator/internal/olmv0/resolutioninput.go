package olmv0

import (
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	resolver "github.com/olmspec/olmspec/resolver/olmv0"
)

// resolutionInput tells whether a namespace has changed in any way that a resolution reads. Resolving is the
// costly part of a pass, and may put questions to the chooser.
type resolutionInput struct {
	catalogRevision        int
	failForward, localOnly bool
	noUnpackTimeout        bool
	objects                []objectState
}

// objectState is the spec of an object, by its generation, and what else is read of it.
type objectState struct {
	uid        types.UID
	generation int64
	details    [3]string
}

func (o *OLM) inputOf(group *operatorsv1.OperatorGroup, subs []*v1alpha1.Subscription) resolutionInput {
	csvs := o.activeCSVs(group.Namespace)
	input := resolutionInput{
		catalogRevision: o.Store.RevisionOf(object.CatalogSource),
		failForward:     problem.FailsForward(group),
		localOnly:       problem.ExcludesGlobalCatalogs(group),
		noUnpackTimeout: hasNoUnpackTimeout(group),
		objects:         make([]objectState, 0, len(subs)+len(csvs)),
	}
	for _, sub := range subs {
		details := [3]string{string(sub.Status.State), sub.Status.CurrentCSV, sub.Status.InstalledCSV}
		input.objects = append(input.objects, objectState{sub.UID, sub.Generation, details})
	}
	for _, csv := range csvs {
		details := [3]string{string(csv.Status.Phase), csv.Annotations[resolver.PropertiesAnnotation]}
		input.objects = append(input.objects, objectState{csv.UID, csv.Generation, details})
	}
	return input
}

func (a resolutionInput) equal(b resolutionInput) bool {
	return a.catalogRevision == b.catalogRevision && a.failForward == b.failForward && a.localOnly == b.localOnly &&
		a.noUnpackTimeout == b.noUnpackTimeout && slices.Equal(a.objects, b.objects)
}
