// Package world is what the simulator gives to the controllers of each OLM generation, and what it asks of them.
package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// World is one scenario's simulated cluster, without OLM.
type World struct {
	API cluster.API
	// CatalogNamespace holds the global CatalogSources.
	CatalogNamespace string
	// Store is for reading, and for writes that no API server would refuse, such as status.
	Store *store.Store
	// Server is for creating, updating and deleting objects with Kubernetes' checks and side effects.
	Server   *kube.Server
	Variants variant.Set
	Gates    gate.Set
	Chooser  *chance.Chooser
	// Warn gives the scenario a warning. It is never nil, and repeats are dropped.
	Warn func(message string)
}

// OLM is one generation's controllers.
type OLM interface {
	// Publish writes the catalog's object, and keeps its content for as long as that object exists.
	Publish(source cluster.Source) error
	// Admit checks and defaults a user's write, as the generation's CRDs, webhooks and policies do. It sees
	// objects of every kind. The fields are what the user sent, for rules that tell an absent field from an
	// empty one; they are nil for an object that was built in Go. old is nil for a creation.
	Admit(old, obj object.Object, fields kube.Fields) (warnings []string, err error)
	// Reconcile runs each controller once. It is repeated until the store stops changing. An error means that
	// the simulator cannot tell what OLM would do, and fails the step.
	Reconcile() error
	// Nudge is called when Reconcile changes nothing. It lets time pass and forces a reconcile, so that retries
	// and missed triggers have their effect. The cluster has settled when this changes nothing either.
	Nudge() error
}

// DoubtCatalogImage is for a catalog that a scenario applied by hand. Its image has no content here, which is true of
// a real cluster only if the registry's name is one of those that are reserved for examples.
func (w *World) DoubtCatalogImage(image string) {
	host, _, _ := strings.Cut(image, "/")
	host, _, _ = strings.Cut(host, ":")
	reserved := func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }
	if image != "" && !slices.ContainsFunc([]string{"invalid", "test", "example", "example.com", "example.net", "example.org"}, reserved) {
		w.Warn(fmt.Sprintf("the image %q is not pulled, so its catalog has no content; a step such as `a catalog \"C\" from \"PLACE\"` gives one that has", image))
	}
}
