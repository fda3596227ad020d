package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/object"
)

func healthAssertions() []Step {
	return []Step{{
		Phrase: `nothing has failed`,
		Help: "In no namespace does a Subscription, its plan or an extension report a failure, a CSV fail or stay Pending, or a Deployment miss its deadline. " +
			"Something was asked for, and OLM has resolved it. A plan that waits is no failure.",
		Example: `When I install "app"
Then nothing has failed`,
		APIs: everyAPI, role: assertion, run: expectNoFailure,
	}, {
		Phrase: `SUBJECT "NAME" has no errors` + inNamespace,
		Help:   "The same, for the package of one Subscription or extension.",
		Example: `When I subscribe to "app"
Then subscription "app" has no errors`,
		APIs: everyAPI, role: assertion, run: onObject(expectNoErrors),
	}, {
		Phrase: `the installation of "P" fails [with "TEXT"]` + inNamespace,
		Help:   "Its install or upgrade has one of those failures. TEXT is part of the message.",
		Example: `Given "app" at "1.1.0" never becomes ready
When I install "app"
Then the installation of "app" fails with "timeout"`,
		APIs: everyAPI, role: assertion, run: expectFailure,
	}}
}

// failure is something wrong that an object reports.
type failure struct {
	subject, state, message string
	// condition is the type of a Subscription's condition.
	condition v1alpha1.SubscriptionConditionType
}

func (f failure) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", f.subject, f.state, f.message), ": ")
}

func failureOf(obj object.Object, state, message string) failure {
	return failure{subject: object.KindOf(obj).Kind + " " + obj.GetName(), state: state, message: message}
}

// failuresOf lists those of a package's requests, plans, CSVs and Deployments.
func (c *call) failuresOf(pkg string) ([]failure, error) {
	requests, err := c.requestsFor(pkg)
	if err != nil {
		return nil, err
	}
	var failures []failure
	for _, request := range requests {
		found, err := c.requestFailures(request)
		if err != nil {
			return nil, err
		}
		failures = append(failures, found...)
	}
	if c.API == cluster.V0 {
		csvs, err := c.csvsOf(pkg)
		return append(failures, csvFailures(csvs)...), err
	}
	refs, err := c.deploymentsOf(pkg)
	if err != nil {
		return nil, err
	}
	late, err := c.lateDeployments(func(d *appsv1.Deployment) bool { return slices.Contains(refs, object.RefTo(d)) })
	return append(failures, late...), err
}

func (c *call) requestFailures(request object.Object) ([]failure, error) {
	sub, isSubscription := request.(*v1alpha1.Subscription)
	if !isSubscription {
		return extensionFailures(request), nil
	}
	var failures []failure
	for _, condition := range cluster.ConditionsOf(sub) {
		if condition.Status == "True" && (strings.HasSuffix(condition.Type, "Failed") || condition.Type == string(v1alpha1.SubscriptionInstallPlanMissing)) {
			f := failureOf(sub, condition.String(), condition.Message)
			f.condition = v1alpha1.SubscriptionConditionType(condition.Type)
			failures = append(failures, f)
		}
	}
	if sub.Status.InstallPlanRef == nil {
		return failures, nil
	}
	found, _, err := cluster.Find(c.ctx, c.cluster, object.InstallPlan.Ref(sub.Namespace, sub.Status.InstallPlanRef.Name))
	if plan, ok := found.(*v1alpha1.InstallPlan); ok && plan.Status.Phase == v1alpha1.InstallPlanPhaseFailed {
		failures = append(failures, failure{subject: "the install plan " + describePlan(plan), state: "Failed", message: cluster.PlanMessage(plan)})
	}
	return failures, err
}

func extensionFailures(extension object.Object) (failures []failure) {
	for _, condition := range cluster.ConditionsOf(extension) {
		if condition.Type == ocv1.TypeProgressing && condition.Reason != ocv1.ReasonSucceeded ||
			slices.Contains([]string{ocv1.TypeInstalled, "Resolved", "Ready"}, condition.Type) && condition.Status != "True" {
			failures = append(failures, failureOf(extension, condition.String(), condition.Message))
		}
	}
	return failures
}

// csvFailures counts Pending too, since the cluster has settled.
func csvFailures(csvs []*v1alpha1.ClusterServiceVersion) (failures []failure) {
	for _, csv := range csvs {
		if _, installed := cluster.InstalledBy(csv); !installed && !csv.IsCopied() {
			failures = append(failures, failureOf(csv, fmt.Sprintf("%s/%s", csv.Status.Phase, csv.Status.Reason), csv.Status.Message))
		}
	}
	return failures
}

// lateDeployments matter because an extension counts as installed whatever becomes of them.
func (c *call) lateDeployments(wanted func(*appsv1.Deployment) bool) (failures []failure, err error) {
	deployments, err := cluster.List[*appsv1.Deployment](c.ctx, c.cluster, "")
	for _, deployment := range deployments {
		if rollout.PastDeadline(deployment) && wanted(deployment) {
			progress, _ := cluster.ConditionsOf(deployment).Find(string(appsv1.DeploymentProgressing))
			failures = append(failures, failureOf(deployment, progress.String(), progress.Message))
		}
	}
	return failures, err
}

func expectNoFailure(c *call) error {
	if !c.triedToInstall() {
		return mismatchf("nothing has been requested or installed, so nothing could have failed")
	}
	requests, err := c.cluster.List(c.ctx, c.API.RequestKind(), "")
	if err != nil {
		return err
	}
	failures, err := c.lateDeployments(func(*appsv1.Deployment) bool { return true })
	if err == nil && c.API == cluster.V0 {
		var csvs []*v1alpha1.ClusterServiceVersion
		csvs, err = cluster.List[*v1alpha1.ClusterServiceVersion](c.ctx, c.cluster, "")
		failures = append(csvFailures(csvs), failures...)
	}
	for _, request := range requests {
		found, failed := c.requestFailures(request)
		failures, err = append(failures, found...), cmp.Or(err, failed)
	}
	if err != nil {
		return err
	}
	if len(failures) > 0 {
		return mismatchf("something has failed").sides("(no failure)", each(failures, failure.String)...)
	}
	for _, together := range grouping.By(requests, object.Object.GetNamespace) {
		if err := expectResolved(c, together); err != nil {
			return err
		}
	}
	return nil
}

func expectNoErrors(c *call, request object.Object, kind object.Kind) error {
	if kind != c.API.RequestKind() {
		return fmt.Errorf("this step is for a %s; of a %s, assert a condition or a phase", c.API.RequestKind().Kind, kind.Kind)
	}
	pkg := cluster.RequestedPackage(request)
	failures, err := c.failuresOf(pkg)
	if err != nil {
		return err
	}
	if len(failures) > 0 {
		return mismatchf("%s %q has errors", kind.Kind, request.GetName()).sides("(no failure)", each(failures, failure.String)...).about(cluster.Bundle{Package: pkg})
	}
	together := []object.Object{request}
	if c.API == cluster.V0 {
		if together, err = c.cluster.List(c.ctx, kind, request.GetNamespace()); err != nil {
			return err
		}
	}
	return expectResolved(c, together)
}

func expectFailure(c *call) error {
	pkg := c.arg("P")
	failures, err := c.failuresOf(pkg)
	if err != nil {
		return err
	}
	installed, err := c.installed()
	if err != nil {
		return err
	}
	if len(ofPackage(installed, pkg)) > 0 {
		failures = slices.DeleteFunc(failures, c.isAnothers)
	}
	if len(failures) == 0 {
		return mismatchf("nothing reports a failure of %q", pkg).about(cluster.Bundle{Package: pkg})
	}
	return c.expectMessage(each(failures, func(f failure) string { return f.message }), c.arg("TEXT"))
}

// isAnothers finds a failure that all Subscriptions of a namespace report, and that is not the fault of the step's
// package, which is installed.
func (c *call) isAnothers(f failure) bool {
	switch f.condition {
	case v1alpha1.SubscriptionResolutionFailed:
		return !slices.Contains(strings.FieldsFunc(f.message, func(r rune) bool { return strings.ContainsRune(" ,:/.", r) }), c.arg("P"))
	case v1alpha1.SubscriptionBundleUnpackFailed:
		// The message names no bundle, but a package with no upgrade has none to unpack.
		ahead, err := c.upgrades()
		return err == nil && len(ahead) == 0
	}
	return false
}
