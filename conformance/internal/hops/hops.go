// Package hops makes scenarios of real upgrades: the last four of each community package's default channel, on the
// bundles' true manifests.
package hops

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
)

const perPackage = 4

// Hop is an upgrade from one bundle to the one that replaces it.
type Hop struct {
	Package, Channel, From, To string
	// OwnNamespace is set if the older bundle cannot watch all namespaces, which OLM v1 needs.
	OwnNamespace bool
}

// Write finds the hops in the community catalog, which has the install modes, and writes a folder for each into out.
// The bundles come from the unpacked repository. Only every oneIn-th package is taken.
func Write(catalogFolder, repository, out string, oneIn int) error {
	catalog, err := new(catalogs.Library).Load(filepath.Join(catalogFolder, "community-full.json.gz"), "")
	if err != nil {
		return err
	}
	written := 0
	for i, pkg := range catalog.Packages() {
		if i%oneIn != 0 {
			continue
		}
		for _, hop := range lastHops(pkg) {
			switch err := hop.write(repository, out); {
			case err == nil:
				written++
			case !errors.Is(err, errNoFolder):
				return err
			}
		}
	}
	if written == 0 {
		return fmt.Errorf("%s has none of the bundles: it should be the unpacked community repository", repository)
	}
	return nil
}

func lastHops(pkg *catalogs.Package) []Hop {
	var pairs [][2]*catalogs.Bundle
	for _, entry := range pkg.Channel(pkg.DefaultChannel).Entries {
		if from := pkg.Bundle(entry.Replaces); from != nil {
			pairs = append(pairs, [2]*catalogs.Bundle{from, pkg.Bundle(entry.Name)})
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]*catalogs.Bundle) int {
		return semver.MustParse(a[1].Version).Compare(semver.MustParse(b[1].Version))
	})
	var hops []Hop
	for _, pair := range pairs[max(0, len(pairs)-perPackage):] {
		own := !supports(pair[0], v1alpha1.InstallModeTypeAllNamespaces)
		if hasDependencies(pair[0]) || hasDependencies(pair[1]) || own && !supports(pair[0], v1alpha1.InstallModeTypeOwnNamespace) {
			continue
		}
		shared := slices.IndexFunc(pkg.Channels, func(channel *catalogs.Channel) bool { return lists(channel, pair[0]) && lists(channel, pair[1]) })
		if shared >= 0 {
			hops = append(hops, Hop{pkg.Name, pkg.Channels[shared].Name, pair[0].Version, pair[1].Version, own})
		}
	}
	return hops
}

func lists(channel *catalogs.Channel, bundle *catalogs.Bundle) bool {
	return slices.ContainsFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == bundle.Name })
}

func hasDependencies(bundle *catalogs.Bundle) bool {
	return slices.ContainsFunc(bundle.Properties, func(p catalogs.Property) bool { return strings.HasSuffix(p.Type, ".required") })
}

func supports(bundle *catalogs.Bundle, mode v1alpha1.InstallModeType) bool {
	manifests, err := bundle.Manifests()
	return err == nil && slices.Contains(manifests.CSV.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: true})
}

var errNoFolder = errors.New("no folder is named after the version")

func (h Hop) write(repository, out string) error {
	name := h.Package + "--" + h.To
	source := func(version string) string { return filepath.Join(repository, "operators", h.Package, version) }
	for _, version := range []string{h.From, h.To} {
		if _, err := os.Stat(source(version)); err != nil {
			return errNoFolder
		}
	}
	for _, version := range []string{h.From, h.To} {
		if err := os.CopyFS(filepath.Join(out, name, "pair", version), os.DirFS(source(version))); err != nil {
			return err
		}
	}
	text := "Feature: " + name + "\n"
	if h.OwnNamespace {
		text += h.scenario(name, "v0", "    And the operator group targets its own namespace\n")
	} else {
		text += h.scenario(name, "v0", "") + h.scenario(name, "v1", "")
	}
	return os.WriteFile(filepath.Join(out, name, "hop.feature"), []byte(text), 0o600)
}

func (h Hop) scenario(name, api, group string) string {
	return fmt.Sprintf(`  @olm:%[2]s
  Scenario: %[1]s %[2]s
    Given a catalog "c" from "pair/%[6]s" in mode "semver"
%[3]s    When I follow %[4]q on channel %[5]q
    Then %[4]q is installed at %[6]q
    When catalog "c" is replaced from "pair" in mode "semver"
    Then %[4]q is installed at %[7]q
`, name, api, group, h.Package, h.Channel, h.From, h.To)
}
