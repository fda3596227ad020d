package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func platformSteps() []Step {
	return []Step{{
		Phrase: string(phrase.OnKubernetes),
		Help: "Names the platform of the whole scenario, in place of --platform or a Background's. It comes before anything is installed. " +
			"After an upgrade of the cluster, it checks where that led. A real back end with another version skips the scenario.",
		Example: `Given the cluster is Kubernetes "1.36"
And "app" at "1.1.0" in catalog "main" has its CSV patched with:
  """
  spec: {minKubeVersion: 1.35.0}
  """
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: everyAPI, role: focus, release: platform.Kubernetes, run: on((*call).namedRelease, confirmPlatform),
	}, {
		Phrase: string(phrase.OnOpenShift),
		Help:   `The same, with OpenShift's APIs, and with global catalogs in the namespace "openshift-marketplace".`,
		Example: `Given the cluster is OpenShift "4.21"
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: everyAPI, role: focus, release: platform.OpenShift, run: on((*call).namedRelease, confirmPlatform),
	}, {
		Phrase: string(phrase.Serves),
		Help:   "API is an add-on's, as group/version/Kind. A CRD that takes any content defines it, unless the cluster has it already.",
		Example: `Given the cluster serves "monitoring.coreos.com/v1/ServiceMonitor"
Then CustomResourceDefinition "servicemonitors.monitoring.coreos.com" exists`,
		APIs: everyAPI, run: on((*call).namedAPI, serveAPI),
		check: func(c *call) error { _, err := c.namedAPI(); return err },
	}, {
		Phrase: string(phrase.UpgradeToKubernetes),
		Help:   "Goes through each minor version on the way, and lets OLM settle on each. The catalogs stay. Simulator only.",
		Example: `Given "app" at "1.1.0" in catalog "main" has its CSV patched with:
  """
  spec: {minKubeVersion: 1.35.0}
  """
And I subscribe to "app"
When I upgrade the cluster to Kubernetes "1.35"
Then "app" is installed at "1.1.0"`,
		APIs: todaysAPIs, release: platform.Kubernetes, run: on((*call).namedRelease, upgradeCluster),
	}, {
		Phrase: string(phrase.UpgradeToOpenShift),
		Help:   "The same. It stops at a version that an operator blocks it from leaving, which fails the step unless the next one asserts that.",
		Example: `Given the cluster is OpenShift "4.20"
And I subscribe to "app"
When I upgrade the cluster to OpenShift "4.22"
Then the cluster is OpenShift "4.22"
And "app" is installed at "1.1.0"`,
		APIs: todaysAPIs, release: platform.OpenShift, run: on((*call).namedRelease, upgradeCluster),
	}, {
		Phrase: string(phrase.UpgradeBlockedBy),
		Help: "A bundle of package P, in any namespace, keeps OpenShift from the minor version after the one that it has now: " +
			"its olm.maxOpenShiftVersion is no later than that one, or is malformed.",
		Example: `Given the cluster is OpenShift "4.21"
And "app" at "1.1.0" in catalog "main" has property "olm.maxOpenShiftVersion":
  """
  "4.21"
  """
When I subscribe to "app"
Then the cluster upgrade is blocked by "app"`,
		APIs: todaysAPIs, role: assertion, excuses: func(err error) bool { return errors.Is(err, errUpgradeBlocked) },
		run: on((*call).upgradeBlockers, expectBlocker),
	}, {
		Phrase: phrase.CanBeUpgraded,
		Help:   "No bundle does.",
		Example: `Given the cluster is OpenShift "4.21"
When I subscribe to "app"
Then the cluster can be upgraded`,
		APIs: todaysAPIs, role: assertion,
		run: on((*call).upgradeBlockers, func(c *call, blockers []maxversion.Limited) error {
			if len(blockers) > 0 {
				return mismatchf("the upgrade from %s is blocked", c.Platform.Title()).sides("no operator blocks it", each(blockers, maxversion.Limited.String)...)
			}
			return nil
		}),
	}}
}

// PlatformOf returns the platform that a scenario's steps name, or else the given one. A cluster has to be opened
// on it, since a Background may use the cluster before that step is reached.
func (v *Vocabulary) PlatformOf(script []Input, otherwise platform.Platform) platform.Platform {
	for _, input := range script {
		step := v.Match(input.Text)
		if step == nil || step.release == nil {
			continue
		} else if step.UpgradesCluster() {
			break
		}
		if c, err := step.bind(input, verbatim); err == nil {
			otherwise, _ = c.namedRelease() // bind has checked it.
		}
	}
	return otherwise
}

// NamesPlatform reports whether the step is "the cluster is ...", which is a claim once the cluster has been upgraded.
func (s *Step) NamesPlatform() bool { return s.release != nil && s.role == focus }

// UpgradesCluster reports whether the step needs an ability.Upgradable.
func (s *Step) UpgradesCluster() bool { return s.release != nil && s.role == action }

func (c *call) namedRelease() (platform.Platform, error) { return c.step.release(c.arg("RELEASE")) }

func confirmPlatform(c *call, named platform.Platform) error {
	if c.upgraded {
		if _, same := named.On(c.Platform); !same || named.IsOpenShift() != c.Platform.IsOpenShift() {
			return mismatchf("the cluster is %s", c.Platform.Title()).sides(named.Title(), c.Platform.Title())
		}
		return nil
	}
	for _, kind := range []object.Kind{c.API.RequestKind(), c.API.InstallKind()} {
		if objects, err := c.cluster.List(c.ctx, kind, ""); err != nil {
			return err
		} else if len(objects) > 0 {
			return fmt.Errorf("this step holds for the whole scenario, so it has to come before the first %s; to move on from there, say: I upgrade the cluster to %s %q",
				kind.Kind, named.Distribution(), named.Version())
		}
	}
	return nil
}

func (c *call) namedAPI() (schema.GroupVersionKind, error) {
	text := c.arg("API")
	slash := strings.LastIndex(text, "/")
	gvk := schema.FromAPIVersionAndKind(text[:max(slash, 0)], text[slash+1:])
	faults := slices.Concat(validation.IsDNS1035Label(gvk.Version), validation.IsDNS1035Label(strings.ToLower(gvk.Kind)))
	if len(faults) > 0 || gvk.Kind == strings.ToLower(gvk.Kind) || (gvk.Group != "" && len(validation.IsDNS1123Subdomain(gvk.Group)) > 0) {
		return gvk, fmt.Errorf("%q is not group/version/Kind, such as monitoring.coreos.com/v1/ServiceMonitor", text)
	}
	return gvk, nil
}

func serveAPI(c *call, gvk schema.GroupVersionKind) error {
	_, served := c.Platform.Find(gvk)
	if discoverable, ok := c.cluster.(ability.Discoverable); ok && !served {
		var err error
		if served, err = discoverable.Serves(c.ctx, gvk); err != nil {
			return err
		}
	}
	if served {
		return nil
	}
	api := platform.Describe(gvk)
	_, isPlatforms := c.platformKind(func(kind object.Kind) bool { return kind.GroupKind() == gvk.GroupKind() })
	if isPlatforms || api.Server == platform.BuiltIn || !strings.Contains(gvk.Group, ".") {
		return fmt.Errorf("only the platform can serve this API, and no add-on. %s", c.Platform.WhereServed(gvk))
	}
	crd := platform.OpenCRD(api.Kind, gvk.Version)
	old, exists, err := cluster.Find(c.ctx, c.cluster, object.RefTo(crd))
	if err != nil {
		return err
	} else if !exists {
		return c.apply(crd)
	}
	crd.Spec.Versions[0].Storage = false
	others := slices.DeleteFunc(slices.Clone(old.(*apiextensionsv1.CustomResourceDefinition).Spec.Versions),
		func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return version.Name == gvk.Version })
	return setField(c, object.RefTo(crd), "spec.versions", append(others, crd.Spec.Versions...))
}

// platformKind finds a kind that the platform serves, in its most stable version.
func (w *World) platformKind(wanted func(object.Kind) bool) (kind object.Kind, found bool) {
	for api := range w.Platform.APIs() {
		if wanted(api.Kind) {
			return api.Kind, true
		}
	}
	return kind, false
}

var errUpgradeBlocked = errors.New("the cluster upgrade is blocked")

func upgradeCluster(c *call, to platform.Platform) error {
	upgradable, ok := c.cluster.(ability.Upgradable)
	if !ok {
		return errors.New("this back end's cluster cannot be upgraded")
	}
	route, err := c.Platform.Route(to)
	if err != nil {
		return err
	}
	c.upgraded = true
	for _, next := range route {
		blockers, err := maxversion.Blockers(c.ctx, c.cluster, c.API, c.Platform)
		if err != nil {
			return err
		} else if len(blockers) > 0 {
			return fmt.Errorf("%w at %s: %s", errUpgradeBlocked, c.Platform.Title(), english.And(each(blockers, maxversion.Limited.String)))
		}
		if err := upgradable.Upgrade(c.ctx, next); err != nil {
			return err
		}
		c.Platform = next
		if err := c.Settle(c.ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) upgradeBlockers() ([]maxversion.Limited, error) {
	if !c.Platform.IsOpenShift() {
		return nil, fmt.Errorf("only OpenShift lets an operator block its upgrade, and the cluster is %s; begin with: %s",
			c.Platform.Title(), phrase.OnOpenShift.With(platform.OpenShiftOn(c.Platform).Version()))
	}
	return maxversion.Blockers(c.ctx, c.cluster, c.API, c.Platform)
}

func expectBlocker(c *call, blockers []maxversion.Limited) error {
	pkg := c.arg("P")
	own := slices.DeleteFunc(slices.Clone(blockers), func(l maxversion.Limited) bool { return l.Package != pkg })
	if len(own) == 0 {
		return mismatchf("%q does not block the upgrade from %s", pkg, c.Platform.Title()).sides(pkg, each(blockers, maxversion.Limited.String)...)
	}
	c.messages = each(own, maxversion.Limited.String)
	return nil
}
