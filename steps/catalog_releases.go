package steps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/versions"
)

func releaseSteps() []Step {
	remove := editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
		if channel, given := c.optional("CH"); given && channel == "" {
			return nil, errors.New("the channel's name is empty")
		}
		return old.WithoutEntries(c.arg("P"), c.arg("V"), c.arg("CH"))
	})
	relate := editBundles(func(c *call, old *catalogs.Catalog, version string) (*catalogs.Catalog, error) {
		return old.WithRelations(catalogs.Row{Package: c.arg("P"), Version: version, Provides: c.arg("APIS"), Requires: c.arg("REQUIREMENTS")})
	})
	return []Step{{
		Phrase: `I publish "P" at "V" [to channel "CH"] [in catalog "C"] [replacing "OLD"] [skipping "SKIPS"] [with skipRange "SKIPRANGE"]`,
		Help: "Adds one bundle, or puts one that the catalog has into a further channel, which may be new. By default it replaces the head of the default channel. " +
			"A new bundle keeps the APIs, requirements and install modes of the release before it.",
		Example: `Given I subscribe to "app"
When I publish "app" at "1.2.0"
Then "app" is upgraded from "1.1.0" to "1.2.0"`,
		APIs: everyAPI, role: catalogEdit, run: gainContent(false, publish),
	}, {
		Phrase: `I remove "P" [at "V"] from catalog "C"`,
		Help:   "Removes one bundle from all its channels, or the whole package. Edges that name the bundle stay, as after pruning.",
		Example: `Given I remove "app" at "1.0.0" from catalog "main"
When I subscribe to "app" starting at "1.0.0"
Then resolution fails`,
		APIs: everyAPI, role: catalogEdit, run: remove,
	}, {
		Phrase: `I remove "P" at "V" from channel "CH" [in catalog "C"]`,
		Help:   "The same, for one channel.",
		Example: `Given I remove "app" at "1.1.0" from channel "stable"
When I subscribe to "app"
Then "app" is installed at "1.0.0"`,
		APIs: everyAPI, role: catalogEdit, run: remove,
	}, {
		Phrase: `I remove channel "CH" of "P" [from catalog "C"]`,
		Help:   "Bundles that no other channel has go with it.",
		Example: `Given I subscribe to "app" on channel "fast"
When I remove channel "fast" of "app"
Then resolution fails with "no operators found in channel fast"`,
		APIs: everyAPI, role: catalogEdit, run: remove,
	}, {
		Phrase: `I set the default channel of "P" to "CH" [in catalog "C"]`,
		Help:   "The channel must exist.",
		Example: `Given I set the default channel of "app" to "fast"
When I subscribe to "app"
Then "app" is installed at "2.0.0"`,
		APIs: everyAPI, role: catalogEdit,
		run: editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
			return old.WithDefaultChannel(c.arg("P"), c.arg("CH"))
		}),
	}, {
		Phrase: `"P" [at "V"] [in catalog "C"] requires "REQUIREMENTS"`,
		Help:   "As in a table's column, for one bundle or for all. It takes the place of an earlier requirement of the same package.",
		Example: `Given "app" requires "db >=1.0.0"
When I subscribe to "app"
Then "db" is installed as a dependency of "app"`,
		APIs: everyAPI, role: catalogEdit, run: relate,
	}, {
		Phrase: `"P" [at "V"] [in catalog "C"] provides "APIS"`,
		Help:   "The same, for APIs as group/version/Kind.",
		Example: `Given "app" provides "app.example.com/v1/Site"
When I subscribe to "app"
Then CustomResourceDefinition "sites.app.example.com" exists`,
		APIs: everyAPI, role: catalogEdit, run: relate,
	}, {
		Phrase: `"P" [at "V"] [in catalog "C"] supports only install mode "MODES"`,
		Help:   "One or more of OwnNamespace, SingleNamespace, MultiNamespace and AllNamespaces. A table's bundles support all four.",
		Example: `Given "app" supports only install mode "OwnNamespace"
When I subscribe to "app"
Then the CSV of "app" has phase "Failed" with reason "UnsupportedOperatorGroup"`,
		APIs: everyAPI, role: catalogEdit, run: editBundles(setInstallModes),
	}}
}

// editBundles edits the bundle at the step's V, or else each of the package's.
func editBundles(edit func(c *call, old *catalogs.Catalog, version string) (*catalogs.Catalog, error)) func(*call) error {
	return editContent(func(c *call, content *catalogs.Catalog) (*catalogs.Catalog, error) {
		if version, given := c.optional("V"); given {
			return edit(c, content, version)
		}
		pkg, err := c.packageIn(c.arg("P"), c.arg("C"))
		for i := 0; err == nil && i < len(pkg.Bundles); i++ {
			content, err = edit(c, content, pkg.Bundles[i].Version)
		}
		return content, err
	})
}

func publish(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
	pkg := cmp.Or(old.Package(c.arg("P")), new(catalogs.Package))
	row := catalogs.Row{
		Package: c.arg("P"), Version: c.arg("V"), Channel: cmp.Or(c.arg("CH"), pkg.DefaultChannel),
		Replaces: c.arg("OLD"), Skips: c.arg("SKIPS"), SkipRange: c.arg("SKIPRANGE"),
	}
	if len(splitList(row.Channel)) > 1 {
		return nil, fmt.Errorf("%q is a list; publish to one channel a step, since each has its own head", row.Channel)
	}
	existing, earlier := pkg.BundleAt(row.Version), pkg.BundleAt(row.Replaces)
	if channel := pkg.Channel(row.Channel); channel != nil {
		if existing != nil && entryOf(channel, existing.Name).Name != "" {
			return nil, fmt.Errorf("channel %q has %s %s already", channel.Name, pkg.Name, row.Version)
		}
		if row.Replaces == "" {
			var err error
			if earlier, err = headOf(pkg, channel); err != nil {
				return nil, err
			}
			if row.Replaces, err = replacedHead(row, earlier); err != nil {
				return nil, err
			}
		}
	}
	if earlier = cmp.Or(earlier, releaseBelow(pkg, row.Version)); existing != nil || earlier == nil {
		return old.WithRows([]catalogs.Row{row})
	}
	return old.WithRelease(row, earlier)
}

// replacedHead is what a row that names nothing replaces: the head, unless it skips that.
func replacedHead(row catalogs.Row, head *catalogs.Bundle) (string, error) {
	switch skips := splitList(row.Skips); {
	case slices.Contains(skips, head.Version) || slices.Contains(skips, head.Name):
		return "", nil
	case versions.Compare(row.Version, head.Version) < 0:
		return "", fmt.Errorf("%s is below %s, the head of channel %q; if it is to replace that, say: replacing the head", row.Version, head.Version, row.Channel)
	default:
		return head.Version, nil
	}
}

// releaseBelow is the package's highest bundle below a version, or nil.
func releaseBelow(pkg *catalogs.Package, version string) (highest *catalogs.Bundle) {
	for _, bundle := range pkg.Bundles {
		if versions.Compare(bundle.Version, version) < 0 && (highest == nil || versions.Compare(bundle.Version, highest.Version) > 0) {
			highest = bundle
		}
	}
	return highest
}

func setInstallModes(c *call, old *catalogs.Catalog, version string) (*catalogs.Catalog, error) {
	all := []v1alpha1.InstallModeType{
		v1alpha1.InstallModeTypeOwnNamespace, v1alpha1.InstallModeTypeSingleNamespace,
		v1alpha1.InstallModeTypeMultiNamespace, v1alpha1.InstallModeTypeAllNamespaces,
	}
	named := splitList(c.arg("MODES"))
	for _, name := range named {
		if err := checkWord("install mode", name, all...); err != nil {
			return nil, err
		}
	}
	var modes []v1alpha1.InstallMode
	for _, mode := range all {
		modes = append(modes, v1alpha1.InstallMode{Type: mode, Supported: slices.Contains(named, string(mode))})
	}
	list, err := json.Marshal(modes)
	if err != nil {
		return nil, err
	}
	return old.WithCSVPatch(c.arg("P"), version, fmt.Appendf(nil, "spec: {installModes: %s}", list))
}
