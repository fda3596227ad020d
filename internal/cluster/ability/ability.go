// Package ability has what only some clusters and back ends can do, beyond the interfaces of the package cluster.
package ability

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/platform"
)

// Upgradable is a Cluster that can move to another release of its platform.
type Upgradable interface {
	// Upgrade changes the version and the APIs, and asks nobody's leave. OLM sees that at the next Settle.
	Upgrade(ctx context.Context, to platform.Platform) error
}

// Discoverable is a Cluster that knows which APIs it serves, also by CRDs that List leaves out.
type Discoverable interface {
	Serves(ctx context.Context, gvk schema.GroupVersionKind) (bool, error)
}

// Surveyable is a real Backend that can tell what its clusters are.
type Surveyable interface {
	// Survey may bring up a cluster, which the next Open then takes.
	Survey(ctx context.Context, api cluster.API) (Survey, error)
}

// Survey is what a real back end has to offer.
type Survey struct {
	Platform platform.Platform
	// Borrowed says that the cluster is someone else's, so that no CRD stands in for an API and no gate is switched.
	Borrowed bool
	// Gates are those that a borrowed cluster has on.
	Gates gate.Set
}

// Fit returns the platform that a scenario has on the back end, or says what the back end lacks. The back end is
// the subject of that clause.
func (s Survey) Fit(wanted platform.Platform, gates gate.Set) (_ platform.Platform, lacking string) {
	given, fits := wanted.On(s.Platform)
	if !fits || (s.Borrowed && given.IsOpenShift() != s.Platform.IsOpenShift()) {
		needed := wanted.Title()
		if wanted.IsOpenShift() && !fits && !s.Platform.IsOpenShift() {
			needed += ", which has Kubernetes " + wanted.KubernetesVersion()
		}
		return wanted, fmt.Sprintf("runs %s, and the scenario needs %s", s.Platform.Title(), needed)
	}
	for _, g := range gates {
		if s.Borrowed && !s.Gates.Has(g) {
			return wanted, fmt.Sprintf("has the gate %s off, and a borrowed cluster is left as it is", g)
		}
	}
	return given, ""
}
