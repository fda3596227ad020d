package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

func moveSteps() []Step {
	return []Step{{
		Phrase: `I install "P" [at "V"] [on channel "CH"] [from catalog "C"]` + inNamespace + ` [with manual approval]`,
		Help: "A Subscription on v0, and otherwise an extension. With V the package is pinned there, and takes no upgrade by itself. " +
			"With manual approval, which only v0 has, even the first plan waits.",
		Example: `When I install "app" at "1.0.0"
Then "app" is pinned at "1.0.0"`,
		APIs: everyAPI, starts: true, run: install,
	}, {
		Phrase: `I upgrade "P" [to "V"]` + inNamespace,
		Help: "Takes the package to V and pins it there: on v0 by approving its plans, none of which may pass V, and otherwise by asking for that version. " +
			"With no V, a pinned package goes as far as OLM takes it.",
		Example: `Given I install "app" at "1.0.0"
When I upgrade "app" to "1.1.0"
Then "app" is upgraded from "1.0.0" to "1.1.0"`,
		APIs: everyAPI, run: on((*call).standing, upgrade),
	}, {
		Phrase: `I roll back "P" to "V"` + inNamespace,
		Help:   "OLM has no rollback, so this does what an administrator would. On v0 it uninstalls the package and installs V; on v1 it asks for V under the policy SelfCertified, which it then puts back.",
		Example: `Given I install "app"
When I roll back "app" to "1.0.0"
Then "app" went through "1.1.0, 1.0.0"`,
		APIs: todaysAPIs, run: on((*call).standing, rollBack),
	}, {
		Phrase: `I pin "P" [to "V"]` + inNamespace,
		Help:   "Holds the package at what is installed, or first installs or upgrades it to V. On v0 that is manual approval, which holds the whole namespace; otherwise it is the extension's version.",
		Example: `Given I install "app"
And I pin "app"
When I publish "app" at "1.2.0"
Then "app" is not upgraded`,
		APIs: everyAPI, run: pin,
	}, {
		Phrase: `I unpin "P"` + inNamespace,
		Help:   "On v0, sets automatic approval and approves the plan that waits. Otherwise it unsets the extension's version.",
		Example: `Given I install "app" at "1.0.0"
When I unpin "app"
Then "app" is installed at the head`,
		APIs: everyAPI, run: on((*call).standing, release),
	}, {
		Phrase: `I uninstall "P"` + inNamespace,
		Help:   "Deletes the package's Subscription and its CSV, or its extension.",
		Example: `Given I install "app"
When I uninstall "app"
Then nothing is installed`,
		APIs: everyAPI, run: uninstall,
	}}
}

// standing is a package's Subscription or extension, and the version that is installed, if one is.
type standing struct {
	pkg, version string
	request      object.Object
}

func (c *call) standing() (standing, error) {
	request, err := c.request(c.arg("P"))
	if err != nil {
		return standing{}, err
	}
	s := standing{pkg: cluster.RequestedPackage(request), request: request}
	installed, err := c.installed()
	for _, bundle := range ofPackage(installed, s.pkg) {
		if c.API == cluster.V0 || bundle.Place == request.GetName() {
			s.version = bundle.Version
		}
	}
	return s, err
}

// pinned reports whether the package is installed, and will stay at that version until someone acts.
func (s standing) pinned() bool {
	if sub, ok := s.request.(*v1alpha1.Subscription); ok {
		return s.version != "" && isManual(sub)
	}
	return s.version != "" && strings.TrimLeft(allowedVersions(s.request), "=v ") == s.version
}

func isManual(sub *v1alpha1.Subscription) bool {
	return sub.Spec != nil && sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual
}

// allowedVersions is an extension's version or range.
func allowedVersions(request object.Object) string {
	switch request := request.(type) {
	case *ocv1.ClusterExtension:
		return cmp.Or(request.Spec.Source.Catalog, new(ocv1.CatalogFilter)).Version
	case *operator2023.Operator:
		return request.Spec.Version
	}
	return ""
}

func install(c *call) error {
	version, channel, waits := c.clause("V"), c.clause("CH"), c.endsWith(withManualApproval)
	var err error
	switch {
	case c.API == cluster.V0:
		if pkg, _ := c.packageIn(c.arg("P"), c.arg("C")); !channel.given && pkg != nil && pkg.BundleAt(version.value) != nil {
			channel = clause{whatif.ChannelWith(pkg, pkg.BundleAt(version.value).Name), true}
		}
		err = c.subscribe(channel, version, waits || version.given)
	case waits:
		err = fmt.Errorf("manual approval has no meaning for @olm:%s, which has no install plans", c.API)
	default:
		err = c.installExtension(version, channel.value)
	}
	if err != nil || waits || !version.given {
		return err
	}
	return c.reach(version.value)
}

func upgrade(c *call, s standing) error {
	switch version, given := c.optional("V"); {
	case s.version == "":
		return mismatchf("%q is not installed, so there is nothing to upgrade", s.pkg).about(cluster.Bundle{Package: s.pkg})
	case given:
		if version == s.version {
			c.warnf("%q is at %s before this step, so nothing is upgraded here", s.pkg, version)
		}
		return c.hold(s, version)
	case !s.pinned():
		c.warnf("%q is not pinned, so OLM has upgraded it as far as it can before this step", s.pkg)
		return nil
	case c.API == cluster.V0:
		return c.approvePlansOf(s.pkg, "")
	}
	if err := c.thenSettle(unpin(c, object.RefTo(s.request))); err != nil {
		return err
	}
	// Pinning it again would hide a failure.
	s, err := c.standing()
	if err != nil || len(extensionFailures(s.request)) > 0 {
		return err
	}
	return c.hold(s, s.version)
}

func rollBack(c *call, s standing) error {
	version := c.arg("V")
	switch request := s.request.(type) {
	case *v1alpha1.Subscription:
		// After a failed upgrade the old version is still installed, and going back to it makes sense.
		if s.version != "" && versions.Compare(version, s.version) > 0 {
			break
		}
		c.set("P", s.pkg)
		c.set("C", request.Spec.CatalogSource)
		if pkg, _ := c.packageIn(s.pkg, c.arg("C")); pkg != nil && pkg.BundleAt(version) != nil &&
			slices.Contains(whatif.ChannelsWith(pkg, pkg.BundleAt(version).Name), request.Spec.Channel) {
			c.set("CH", request.Spec.Channel)
		}
		if err := c.thenSettle(uninstall(c)); err != nil {
			return err
		}
		return install(c)
	case *ocv1.ClusterExtension:
		if versions.Compare(version, s.version) > 0 {
			break
		}
		ref, policy := object.RefTo(request), c.extensionField("upgradeConstraintPolicy")
		if err := cmp.Or(setField(c, ref, c.extensionField("version"), version), setField(c, ref, policy, ocv1.UpgradeConstraintPolicySelfCertified)); err != nil {
			return err
		}
		if err := c.reach(version); err != nil {
			return err
		}
		return setField(c, ref, policy, cmp.Or(request.Spec.Source.Catalog.UpgradeConstraintPolicy, ocv1.UpgradeConstraintPolicyCatalogProvided))
	}
	return fmt.Errorf("%q is at %s, so %s is no way back", s.pkg, cmp.Or(s.version, "no version"), version)
}

func pin(c *call) error {
	if requests, err := c.requestsFor(c.arg("P")); err == nil && len(requests) == 0 && c.arg("V") != "" {
		if named, _ := c.request(c.arg("P")); named == nil {
			return install(c)
		}
	}
	s, err := c.standing()
	if err != nil {
		return err
	}
	if s.version == "" && c.arg("V") == "" {
		return mismatchf("%q is not installed, so there is no version to pin it to", s.pkg).about(cluster.Bundle{Package: s.pkg})
	}
	return c.hold(s, cmp.Or(c.arg("V"), s.version))
}

func (c *call) hold(s standing, version string) error {
	field, value := c.extensionField("version"), version
	if c.API == cluster.V0 {
		field, value = approvalField, string(v1alpha1.ApprovalManual)
	}
	if err := setField(c, object.RefTo(s.request), field, value); err != nil {
		return err
	}
	return c.reach(version)
}

func release(c *call, s standing) error {
	sub, isSubscription := s.request.(*v1alpha1.Subscription)
	switch {
	case isSubscription && !isManual(sub), !isSubscription && allowedVersions(s.request) == "":
		return fmt.Errorf("%q is not pinned", s.pkg)
	case !isSubscription:
		return unpin(c, object.RefTo(s.request))
	}
	if err := setField(c, object.RefTo(sub), approvalField, v1alpha1.ApprovalAutomatic); err != nil {
		return err
	}
	others, err := c.manualPackages()
	if err != nil {
		return err
	}
	if len(others) > 0 {
		c.warnf("plans still wait, since %q has manual approval and a namespace has one plan for all", others[0])
		return nil
	}
	return c.approvePlansOf(s.pkg, "")
}

func (c *call) thenSettle(err error) error {
	if err != nil {
		return err
	}
	return c.Settle(c.ctx)
}
