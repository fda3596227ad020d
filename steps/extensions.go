package steps

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func extensionSteps() []Step {
	return []Step{{
		Phrase: string(phrase.InstallExtension) + inNamespace,
		Help:   "Creates a ClusterExtension (in 2023, an Operator), named after the package unless a name is given. The 2023 APIs take one channel, and no catalog or policy.",
		Example: `When I install extension "app" at version "1.x" on channel "stable"
Then "app" is installed at "1.1.0"`,
		APIs: extensionAPIs, run: func(c *call) error { return c.installExtension(c.clause("RANGE"), c.arg("LIST")) },
	}, {
		Phrase: string(phrase.SetVersion),
		Help:   "E is an extension's name, or else its package.",
		Example: `Given I install extension "app" at version "1.0.0"
When I set the version of extension "app" to "1.1.0"
Then "app" is installed at "1.1.0"`,
		APIs: extensionAPIs,
		run: onRequest("E", func(c *call, extension object.Ref) error {
			return setField(c, extension, c.extensionField("version"), c.arg("RANGE"))
		}),
	}, {
		Phrase: string(phrase.UnsetVersion),
		Help:   "The extension then moves as far as the catalog lets it.",
		Example: `Given I install extension "app" at version "1.0.0"
When I unset the version of extension "app"
Then "app" went through "1.0.0, 1.1.0, 2.0.0"`,
		APIs: extensionAPIs, run: onRequest("E", unpin),
	}, {
		Phrase: string(phrase.ExtensionChannel),
		Help:   "An empty list stands for all channels.",
		Example: `Given I install extension "app" on channel "stable"
When I switch extension "app" to channel "fast"
Then "app" is installed at "2.0.0"`,
		APIs: extensionAPIs, run: onRequest("E", func(c *call, extension object.Ref) error { return c.setChannel(extension, c.arg("LIST")) }),
	}, {
		Phrase: string(phrase.SetPolicy),
		Help:   "CatalogProvided follows the catalog's edges; SelfCertified ignores them.",
		Example: `Given I install extension "app"
When I set the policy of extension "app" to "SelfCertified"
And I set the version of extension "app" to "1.0.0"
Then "app" is installed at "1.0.0"`,
		APIs: onlyV1,
		run: onRequest("E", func(c *call, extension object.Ref) error {
			return setField(c, extension, c.extensionField("upgradeConstraintPolicy"), c.arg("POLICY"))
		}),
	}, {
		Phrase: `I set the selector of extension "E" to "SELECTOR"`,
		Help:   "Selects catalogs by their labels, as kubectl writes it. An empty selector takes all.",
		Example: `Given I install extension "app"
When I set the selector of extension "app" to "tier notin (beta)"
Then resolution succeeds`,
		APIs: onlyV1, run: onRequest("E", setSelector),
		check: func(c *call) error { _, err := c.selector(); return err },
	}, {
		Phrase: `I configure extension "E" with:`,
		Help:   "Merges the YAML into spec.config.inline, which may have a watchNamespace and a deploymentConfig. The scenario needs the @gate: tag of each.",
		Example: `Given I install extension "app"
When I configure extension "app" with:
  """
  watchNamespace: ${NAMESPACE}
  """
Then it is rejected with "needs the tag @gate:SingleOwnNamespaceInstallSupport"`,
		APIs: onlyV1, takes: aDocString, check: checkMapping,
		run: onRequest("E", func(c *call, extension object.Ref) error {
			inline, err := c.mapping()
			if err != nil {
				return err
			}
			return setField(c, extension, "spec.config", ocv1.ClusterExtensionConfig{
				ConfigType: ocv1.ClusterExtensionConfigTypeInline, Inline: &apiextensionsv1.JSON{Raw: inline},
			})
		}),
	}, {
		Phrase: `I turn off CRD upgrade safety for extension "E"`,
		Help:   "Sets the preflight check's enforcement to None.",
		Example: `Given I install extension "db"
When I turn off CRD upgrade safety for extension "db"
Then "db" is installed at "1.0.0"`,
		APIs: onlyV1,
		run: onRequest("E", func(c *call, extension object.Ref) error {
			return setField(c, extension, "spec.install.preflight.crdUpgradeSafety.enforcement", ocv1.CRDUpgradeSafetyEnforcementNone)
		}),
	}, {
		Phrase: `I delete extension "E"`,
		Help:   "What it installed goes with it.",
		Example: `Given I install extension "app"
When I delete extension "app"
Then nothing is installed`,
		APIs: extensionAPIs, run: onRequest("E", deleteObject),
	}}
}

func (c *call) installExtension(version clause, channels string) error {
	if version.given && version.value == "" {
		return fmt.Errorf("the version is empty; leave out the clause to ask for any version")
	}
	meta := metav1.ObjectMeta{Name: cmp.Or(c.arg("NAME"), c.arg("P"))}
	if c.API.Is2023() {
		if c.arg("C") != "" || c.arg("POLICY") != "" {
			return fmt.Errorf("a catalog or a policy has no meaning for @olm:%s: an Operator has neither", c.API)
		}
		channel, err := c.oneChannel(channels)
		if err != nil {
			return err
		}
		return c.apply(&operator2023.Operator{ObjectMeta: meta, Spec: operator2023.OperatorSpec{PackageName: c.arg("P"), Version: version.value, Channel: channel}})
	}
	filter := &ocv1.CatalogFilter{
		PackageName:             c.arg("P"),
		Version:                 version.value,
		Channels:                c.channels(channels),
		UpgradeConstraintPolicy: ocv1.UpgradeConstraintPolicy(c.arg("POLICY")),
	}
	if catalog, named := c.optional("C"); named {
		filter.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{ocv1.MetadataNameLabel: catalog}}
	}
	return c.apply(&ocv1.ClusterExtension{ObjectMeta: meta, Spec: ocv1.ClusterExtensionSpec{
		Namespace: c.namespace,
		Source:    ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: filter},
	}})
}

func (w *World) extensionField(name string) string {
	if w.API == cluster.V1 {
		return "spec.source.catalog." + name
	}
	return "spec." + name
}

func unpin(c *call, extension object.Ref) error {
	return unsetField(c, extension, c.extensionField("version"))
}

// setChannel edits a Subscription, an Operator or a ClusterExtension.
func (c *call) setChannel(request object.Ref, list string) error {
	if c.API == cluster.V1 {
		return setField(c, request, c.extensionField("channels"), c.channels(list))
	}
	channel, err := c.oneChannel(list)
	switch {
	case err != nil:
		return err
	case channel == "":
		return unsetField(c, request, "spec.channel")
	default:
		return setField(c, request, "spec.channel", channel)
	}
}

// channels reads an extension's list. Resolution fails if no name is right, but passes over a wrong one beside a right one.
func (w *World) channels(list string) []string {
	names := splitList(list)
	known := func(name string) bool {
		return slices.ContainsFunc(w.shelf.contents, func(content *catalogs.Catalog) bool {
			return slices.ContainsFunc(content.Packages(), func(p *catalogs.Package) bool { return p.Channel(name) != nil })
		})
	}
	for _, name := range names {
		w.warnUnless(func() bool { return known(name) || !slices.ContainsFunc(names, known) }, "no catalog of the scenario has a channel %q", name)
	}
	return names
}

func (w *World) oneChannel(list string) (string, error) {
	if w.API.Is2023() && len(splitList(list)) > 1 {
		return "", fmt.Errorf("a list of channels has no meaning for @olm:%s: an Operator has one", w.API)
	}
	return list, nil
}

func setSelector(c *call, extension object.Ref) error {
	selector, err := c.selector()
	if err != nil {
		return err
	}
	// Only expressions are written, since a merge patch would add labels to the old ones.
	return setField(c, extension, c.extensionField("selector"), struct {
		Labels      json.RawMessage                   `json:"matchLabels"`
		Expressions []metav1.LabelSelectorRequirement `json:"matchExpressions"`
	}{Expressions: selector})
}

// selector reads kubectl's syntax. metav1.ParseToLabelSelector would refuse "!=".
func (c *call) selector() ([]metav1.LabelSelectorRequirement, error) {
	requirements, err := labels.ParseToRequirements(c.arg("SELECTOR"))
	if err != nil {
		return nil, fmt.Errorf("bad selector %q: %w", c.arg("SELECTOR"), err)
	}
	var expressions []metav1.LabelSelectorRequirement
	for _, requirement := range requirements {
		expression := metav1.LabelSelectorRequirement{Key: requirement.Key(), Values: requirement.ValuesUnsorted()}
		switch requirement.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			expression.Operator = metav1.LabelSelectorOpIn
		case selection.NotEquals, selection.NotIn:
			expression.Operator = metav1.LabelSelectorOpNotIn
		case selection.Exists:
			expression.Operator = metav1.LabelSelectorOpExists
		case selection.DoesNotExist:
			expression.Operator = metav1.LabelSelectorOpDoesNotExist
		default:
			return nil, fmt.Errorf("bad selector %q: a label selector has no operator %q", c.arg("SELECTOR"), requirement.Operator())
		}
		expressions = append(expressions, expression)
	}
	return expressions, nil
}
