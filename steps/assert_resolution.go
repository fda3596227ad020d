package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func resolutionAssertions() []Step {
	return []Step{{
		Phrase: phrase.ResolutionSucceeds + inNamespace,
		Help:   "OLM has resolved each Subscription or extension as it stands, and none reports a failure. There is at least one.",
		Example: `When I subscribe to "app"
Then resolution succeeds`,
		APIs: everyAPI, role: assertion, run: on((*call).someRequests, expectResolved),
	}, {
		Phrase: string(phrase.ResolutionFails) + inNamespace,
		Help:   "For some Subscription or extension. TEXT is part of its message.",
		Example: `When I subscribe to "app" on channel "nightly"
Then resolution fails with "no operators found in channel nightly"`,
		APIs: everyAPI, role: assertion,
		run: on((*call).someRequests, func(c *call, requests []object.Object) error {
			failures := resolutionFailures(requests)
			if len(failures) == 0 {
				return mismatchf("resolution did not fail")
			}
			if err := c.expectMessage(failures, c.arg("TEXT")); err != nil || c.API != cluster.V0 {
				return err
			}
			groups, err := c.cluster.List(c.ctx, object.OperatorGroup, c.namespace)
			if err == nil && len(groups) != 1 {
				c.warnf("OLM resolves nothing in a namespace with %d OperatorGroups, so this failure is left over from before", len(groups))
			}
			return err
		}),
	}}
}

func (c *call) someRequests() ([]object.Object, error) {
	requests, err := c.requests()
	if err == nil && len(requests) == 0 {
		err = mismatchf("there is no %s, so nothing was resolved", c.API.RequestKind().Kind)
	}
	return requests, err
}

// resolutionFailures returns the distinct messages of the Subscriptions or extensions whose resolution failed.
func resolutionFailures(requests []object.Object) (failures []string) {
	for _, request := range requests {
		if failure, failed := cluster.ResolutionFailure(request); failed {
			failures = appendNew(failures, failure.Message)
		}
	}
	return failures
}

func expectResolved(c *call, requests []object.Object) error {
	if failures := resolutionFailures(requests); len(failures) > 0 {
		return mismatchf("resolution failed").sides("(no failure)", failures...)
	}
	if c.API == cluster.V0 {
		return c.expectResolutionRan(object.Those[*v1alpha1.Subscription](requests))
	}
	for _, request := range requests {
		if len(cluster.ConditionsOf(request)) == 0 {
			return mismatchf("OLM has not resolved %s", object.RefTo(request))
		}
	}
	return nil
}

// expectResolutionRan finds the states in which OLM v0 stops before it resolves, and so reports no failure.
//
// Upstream: pkg/controller/operators/catalog/operator.go, syncResolvingNamespace.
func (c *call) expectResolutionRan(subs []*v1alpha1.Subscription) error {
	groups, err := c.cluster.List(c.ctx, object.OperatorGroup, subs[0].Namespace)
	if err != nil {
		return err
	}
	if len(groups) != 1 {
		return mismatchf("OLM resolves nothing in a namespace with %d OperatorGroups", len(groups))
	}
	allWait := !slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool {
		return sub.Status.State != v1alpha1.SubscriptionStateUpgradePending || sub.Status.InstallPlanRef == nil
	})
	if allWait && c.seen.catalogsNewer {
		c.warnf("OLM has not resolved since the catalogs changed, because every Subscription waits for its plan")
	}
	for _, sub := range subs {
		if allWait && c.seen.editedDuring[object.RefTo(sub)] == sub.Status.InstallPlanRef.Name {
			return mismatchf("OLM has not resolved Subscription %q since it was edited, because it still waits for the plan from before", sub.Name)
		}
		// A bundle that is being unpacked, or failed to be, was chosen by a resolution. So was a dependency.
		unpacks := slices.ContainsFunc(cluster.ConditionsOf(sub), func(c cluster.Condition) bool { return strings.HasPrefix(c.Type, "BundleUnpack") })
		if sub.Status.CurrentCSV == "" && !unpacks && sub.Annotations[generatedBy] == "" {
			return mismatchf("OLM has not resolved Subscription %q: it has no currentCSV", sub.Name)
		}
	}
	return nil
}

// metFailure is a failed resolution that stood while an assertion passed, maybe for that reason alone.
type metFailure struct{ asserted bool }

// noteFailures warns of each failed resolution, unless some step asserts on it before it ends.
func (c *call) noteFailures() error {
	requests, err := c.requests()
	if c.failures == nil {
		c.failures = map[object.Ref]*metFailure{}
	}
	for _, request := range requests {
		key := object.RefTo(request)
		if c.API == cluster.V0 {
			key.Name = "" // A namespace is resolved as a whole.
		}
		failure, failed := cluster.ResolutionFailure(request)
		if !failed {
			delete(c.failures, key)
			continue
		}
		if c.failures[key] == nil {
			met := &metFailure{}
			c.failures[key] = met
			c.warnUnless(func() bool { return met.asserted }, "resolution has failed, and no step asserts on that: %s", abridged(failure.Message))
		}
		if c.assertsOn(request, failure) {
			c.failures[key].asserted = true
		}
	}
	return err
}

// assertsOn reports whether the step, which has passed, speaks of the failure or of its cause.
func (c *call) assertsOn(request object.Object, failure cluster.Condition) bool {
	// An upgrade that stops halfway leaves two CSVs of one package, which is all that such a failure says.
	halfway := slices.Contains([]string{"Pending", "Failed", "Replacing"}, c.arg("PHASE")) && strings.Count(failure.Message, "@existing/") >= 2
	return halfway || slices.Contains(c.messages, failure.Message) ||
		c.explained != "" && (c.API == cluster.V0 || c.explained == cluster.RequestedPackage(request)) ||
		strings.Contains(c.doc, "conditions") && (strings.Contains(c.doc, failure.Type) || strings.Contains(c.doc, failure.Reason))
}

func abridged(message string) string {
	const longest = 200
	if message = collapseSpace(message); len(message) > longest {
		return fmt.Sprintf("%.*s...", longest, message)
	}
	return message
}
