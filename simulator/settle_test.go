package simulator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// restless writes a CSV in each of its first rounds.
type restless struct {
	world.OLM
	world        *world.World
	round, until int
	name         func(round int) string
}

func (r *restless) Reconcile() error {
	if r.round++; r.round <= r.until {
		r.world.Store.Put(&v1alpha1.ClusterServiceVersion{
			ObjectMeta: metav1.ObjectMeta{Name: r.name(r.round), Namespace: "default"},
			Status:     v1alpha1.ClusterServiceVersionStatus{Phase: v1alpha1.CSVPhaseFailed, Message: fmt.Sprint(r.round)},
		})
	}
	return nil
}

func settleRestless(t *testing.T, name func(round int) string) (rounds int, err error) {
	opened, err := Backend{}.Open(t.Context(), cluster.Options{API: cluster.V0})
	if err != nil {
		t.Fatal(err)
	}
	s := opened.(*simulation)
	olm := &restless{OLM: s.olm, world: s.world, until: 4 * maxIdleRounds, name: name}
	s.olm = olm
	_, err = s.Settle(t.Context())
	return olm.round, err
}

func TestAStepThatGoesInCirclesIsRefused(t *testing.T) {
	rounds, err := settleRestless(t, func(round int) string { return fmt.Sprint("app", round%2) })
	if !strings.Contains(fmt.Sprint(err), "limit of 500 rounds") || rounds != maxIdleRounds+2 {
		t.Errorf("after %d rounds: %v", rounds, err)
	}
}

func TestAStepThatMakesProgressMayTakeAnyNumberOfRounds(t *testing.T) {
	if rounds, err := settleRestless(t, func(round int) string { return fmt.Sprint("app", round) }); err != nil {
		t.Errorf("after %d rounds: %v", rounds, err)
	}
}
