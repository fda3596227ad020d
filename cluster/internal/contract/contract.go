// Package contract tests that a back end keeps the promises of cluster.Cluster. Every back end runs the same cases.
package contract

import (
	"testing"

	"github.com/olmspec/olmspec/cluster"
)

// Run tests one API of a back end.
func Run(t *testing.T, backend cluster.Backend, api cluster.API) {
	t.Helper()
	cases := []struct {
		name string
		only cluster.API
		run  func(*scenario)
	}{
		{name: "apply merges as kubectl does", run: applyMerges},
		{name: "a refused write is a status error", run: refusedWrites},
		{name: "lists are ordered and scoped", run: lists},
		{name: "a custom resource can follow its definition at once", run: customResources},
		{name: "settling shows every upgrade, once", run: upgrades},
		{name: "an upgrade is seen even if an edit keeps it out of the status", only: cluster.V1, run: upgradesUnderEdits},
		{name: "a new priority counts at once", run: priorities},
		{name: "an outage counts at once, and ends at once", run: outages},
		{name: "dependents go with their owner", run: dependents},
		{name: "a scenario sees nothing of the one before", run: isolation},
		{name: "an operator that never becomes ready is settled", only: cluster.V0, run: neverReady},
		{name: "a CSV that is retried for ever reads as failed", only: cluster.V0, run: retriedForEver},
		{name: "an upgrade loop ends the step", only: cluster.V0, run: upgradeLoop},
	}
	for _, c := range cases {
		if c.only == "" || c.only == api {
			t.Run(c.name, func(t *testing.T) { c.run(open(t, backend, api)) })
		}
	}
}
