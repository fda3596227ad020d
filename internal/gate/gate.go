// Package gate names the feature gates of OLM v1 that a scenario can switch on.
package gate

import (
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Gate is one of operator-controller's, by its name there.
type Gate string

// The gates. Each also lets a ClusterExtension have a spec.config.
const (
	// SingleOwnNamespace installs bundles that watch one namespace.
	SingleOwnNamespace Gate = "SingleOwnNamespaceInstallSupport"
	// DeploymentConfig lays settings over a bundle's Deployments.
	DeploymentConfig Gate = "DeploymentConfig"
)

// All lists every gate.
func All() Set { return Set{SingleOwnNamespace, DeploymentConfig} }

// Parse finds the gate with the given name.
func Parse(name string) (Gate, error) {
	return suggest.Pick("gate", name, All())
}

// Since is the first release of operator-controller that has both the gate and spec.config.
func (g Gate) Since() semver.Version {
	if g == DeploymentConfig {
		return semver.Version{Major: 1, Minor: 9}
	}
	return semver.Version{Major: 1, Minor: 5}
}

// Set is the gates that are on.
type Set []Gate

// Has reports whether g is on.
func (s Set) Has(g Gate) bool { return slices.Contains(s, g) }

// Flags gives the arguments of operator-controller that switch the gates on, in one order for equal sets.
func (s Set) Flags() []string {
	var flags []string
	for _, g := range slices.Sorted(slices.Values(s)) {
		flags = append(flags, "--feature-gates="+string(g)+"=true")
	}
	return flags
}
