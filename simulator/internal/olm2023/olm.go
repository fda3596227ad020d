// Package olm2023 simulates OLM v1 as it was in 2023: operator-controller turns each Operator into a
// BundleDeployment, and rukpak installs that as a Helm release.
//
// Upstream files are those of operator-controller v0.6.0 and rukpak v0.13.0, or for April alone of
// operator-controller v0.0.2.
package olm2023

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object/operator2023"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

type (
	operator         = operator2023.Operator
	bundleDeployment = operator2023.BundleDeployment
)

// The provisioners that rukpak ships.
const (
	plainProvisioner    = "core-rukpak-io-plain"
	registryProvisioner = "core-rukpak-io-registry"
	helmProvisioner     = "core-rukpak-io-helm"
)

// setting is what all the controllers work in.
type setting struct {
	world    *world.World
	profile  resolver.Profile
	catalogs *catalogShelf
}

// OLM is the controllers of one of the 2023 profiles.
type OLM struct {
	setting
	operators *operatorController
	rukpak    *provisioner
}

// New returns the controllers for the world's API, which is one of 2023.
func New(w *world.World) *OLM {
	profile := resolver.October
	if w.API == cluster.April2023 {
		profile = resolver.April
	}
	w.Server.EnsureNamespace(releaseNamespace)
	shelf := &catalogShelf{world: w, profile: profile, content: map[types.UID]resolver.Catalog{}, resolvedFrom: map[string]string{}}
	s := setting{w, profile, shelf}
	return &OLM{
		setting:   s,
		operators: &operatorController{setting: s, resolver: &resolution{setting: s}, seen: map[types.UID]watched{}, failed: map[types.UID]bool{}},
		rukpak:    &provisioner{setting: s, installs: map[types.UID]*install{}},
	}
}

// Publish implements world.OLM.
func (o *OLM) Publish(source cluster.Source) error { return o.catalogs.publish(source) }

// Reconcile implements world.OLM. rukpak keeps up with operator-controller, so every hop of an upgrade is installed.
func (o *OLM) Reconcile() error {
	if err := o.operators.reconcileTriggered(); err != nil {
		return err
	}
	return o.rukpak.reconcileAll()
}

// Nudge implements world.OLM. Only Operators that failed are tried again. A healthy one waits for a trigger, which
// on a cluster may take ten hours.
func (o *OLM) Nudge() error { return o.operators.retryFailed() }
