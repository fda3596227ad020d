// Package olmv1 simulates catalogd and operator-controller with their standard features, and the gates that are on.
//
// Upstream files are those of operator-controller v1.11.0.
package olmv1

import (
	"slices"
	"time"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/olmv1/internal/admission"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

type olm struct {
	catalogd   *catalogd
	extensions *extensionController
}

// New returns the controllers of OLM v1.
func New(w *world.World) world.OLM {
	served := &catalogd{world: w, stored: map[types.UID]storedCatalog{}}
	return &olm{catalogd: served, extensions: &extensionController{world: w, catalogd: served, memory: map[types.UID]*extension{}}}
}

func (o *olm) Publish(source cluster.Source) error { return o.catalogd.publish(source) }

func (o *olm) Admit(old, obj object.Object, fields kube.Fields) ([]string, error) {
	switch obj := obj.(type) {
	case *ocv1.ClusterCatalog:
		err := admission.Catalog(obj, fields)
		if err == nil && obj.Spec.Source.Image != nil {
			o.catalogd.world.DoubtCatalogImage(obj.Spec.Source.Image.Ref)
		}
		return nil, err
	case *ocv1.ClusterExtension:
		before, _ := old.(*ocv1.ClusterExtension)
		return admission.Extension(before, obj, fields, o.catalogd.world.Gates)
	default:
		return nil, nil
	}
}

func (o *olm) Reconcile() error {
	o.catalogd.reconcile()
	return o.extensions.reconcile()
}

// Nudge has nothing to do, since whatever failed is tried again after every write.
func (o *olm) Nudge() error { return nil }

// epoch is the time of everything, since the simulator has no clock.
func epoch() metav1.Time { return metav1.NewTime(time.Unix(0, 0).UTC()) }

// conditions is a copy of an object's conditions that is being brought up to date.
type conditions struct {
	list       []metav1.Condition
	generation int64
}

func conditionsOf(obj object.Object, current []metav1.Condition) conditions {
	return conditions{list: append(make([]metav1.Condition, 0, 6), current...), generation: obj.GetGeneration()}
}

// Upstream: internal/operator-controller/controllers/common_controller.go, truncateMessage.
func (c *conditions) set(conditionType string, status metav1.ConditionStatus, reason, message string) {
	const limit, cut = 32768, "\n\n... [message truncated]"
	if len(message) > limit {
		message = message[:limit-len(cut)] + cut
	}
	meta.SetStatusCondition(&c.list, metav1.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: message,
		ObservedGeneration: c.generation, LastTransitionTime: epoch(),
	})
}

// withFinalizers adds those that are missing, and does not edit the list.
func withFinalizers(finalizers []string, wanted ...string) []string {
	for _, name := range wanted {
		if !slices.Contains(finalizers, name) {
			finalizers = append(slices.Clip(finalizers), name)
		}
	}
	return finalizers
}
