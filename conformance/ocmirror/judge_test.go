package ocmirror

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"
	filter "github.com/sherine-k/catalog-filter/pkg/filter/mirror-config/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
)

// judge asks the filter in the way that oc-mirror does.
//
// Upstream: oc-mirror/internal/pkg/operator/catalog_handler.go, filterCatalog; filtered_collector.go, isFullCatalog.
func judge(ctx context.Context, m imageset.Mirror, packages ...*catalogs.Package) (*declcfg.DeclarativeConfig, error) {
	full := declared(packages...)
	if m.Full && len(m.Packages) == 0 {
		return full, nil
	}
	var config filter.FilterConfiguration
	config.Kind, config.APIVersion = "FilterConfiguration", "olm.operatorframework.io/filter/mirror/v1alpha1"
	for _, p := range m.Packages {
		asked := filter.Package{Name: p.Name, DefaultChannel: p.DefaultChannel, VersionRange: constraint(p.Range)}
		for _, c := range p.Channels {
			asked.Channels = append(asked.Channels, filter.Channel{Name: c.Name, VersionRange: constraint(c.Range)})
		}
		config.Packages = append(config.Packages, asked)
	}
	if err := config.Validate(); err != nil {
		return nil, err
	}
	return filter.NewMirrorFilter(config, filter.InFull(m.Full)).FilterCatalog(ctx, full)
}

func constraint(r imageset.Range) string {
	var terms []string
	for _, bound := range [][2]string{{">=", r.Min}, {"<=", r.Max}} {
		if bound[1] != "" {
			terms = append(terms, bound[0]+bound[1])
		}
	}
	return strings.Join(terms, " ")
}

// declared shares nothing with the packages, so the filter may edit it.
func declared(packages ...*catalogs.Package) *declcfg.DeclarativeConfig {
	config := new(declcfg.DeclarativeConfig)
	for _, p := range packages {
		config.Packages = append(config.Packages, declcfg.Package{Schema: declcfg.SchemaPackage, Name: p.Name, DefaultChannel: p.DefaultChannel})
		for _, c := range p.Channels {
			channel := declcfg.Channel{Schema: declcfg.SchemaChannel, Package: p.Name, Name: c.Name}
			for _, e := range c.Entries {
				channel.Entries = append(channel.Entries, declcfg.ChannelEntry{Name: e.Name, Replaces: e.Replaces, Skips: slices.Clone(e.Skips), SkipRange: e.SkipRange})
			}
			config.Channels = append(config.Channels, channel)
		}
		for _, b := range p.Bundles {
			self, _ := json.Marshal(property.Package{PackageName: p.Name, Version: b.Version})
			config.Bundles = append(config.Bundles, declcfg.Bundle{
				Schema: declcfg.SchemaBundle, Package: p.Name, Name: b.Name, Properties: []property.Property{{Type: property.TypePackage, Value: self}},
			})
		}
		deprecation := declcfg.Deprecation{Schema: declcfg.SchemaDeprecation, Package: p.Name}
		for _, d := range p.Deprecations {
			deprecation.Entries = append(deprecation.Entries, declcfg.DeprecationEntry{Reference: declcfg.PackageScopedReference{Schema: string(d.Schema), Name: d.Name}})
		}
		config.Deprecations = append(config.Deprecations, deprecation)
	}
	return config
}

// facts has a line for each thing that has to be equal.
func facts(config *declcfg.DeclarativeConfig) (lines []string) {
	for _, p := range config.Packages {
		lines = append(lines, fmt.Sprintf("package %s, default %s", p.Name, p.DefaultChannel))
	}
	for _, c := range config.Channels {
		lines = append(lines, fmt.Sprintf("channel %s/%s", c.Package, c.Name))
		for _, e := range c.Entries {
			lines = append(lines, fmt.Sprintf("entry %s/%s %v", c.Package, c.Name, e))
		}
	}
	for _, b := range config.Bundles {
		lines = append(lines, "bundle "+b.Name)
	}
	for _, d := range config.Deprecations {
		for _, e := range d.Entries {
			lines = append(lines, fmt.Sprintf("deprecation %s %v", d.Package, e.Reference))
		}
	}
	slices.Sort(lines)
	return lines
}
