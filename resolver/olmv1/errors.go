package olmv1

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// CrashError says that upstream's resolver panics on a skipRange, and so reports nothing.
type CrashError struct {
	entry catalogs.Entry
}

func (e *CrashError) Error() string {
	return fmt.Sprintf("operator-controller would panic on the skipRange %q of %q", e.entry.SkipRange, e.entry.Name)
}

// noSingleBundle is the failure for no nominee, or for a tie. A tie names those of lower priority too.
// Upstream: internal/operator-controller/resolve/catalog.go, resolutionError.Error.
func (r *resolution) noSingleBundle(nominees []candidate) error {
	var text strings.Builder
	if r.Installed != nil {
		fmt.Fprintf(&text, "error upgrading from currently installed version %q: ", r.Installed.Version)
	}
	if len(nominees) == 0 {
		fmt.Fprintf(&text, "no bundles found for package %q", r.Request.PackageName)
	} else {
		fmt.Fprintf(&text, "found bundles for package %q", r.Request.PackageName)
	}
	if r.Request.Version != "" {
		fmt.Fprintf(&text, " matching version %q", r.Request.Version)
	}
	if len(r.Request.Channels) > 0 {
		fmt.Fprintf(&text, " in channels %v", r.Request.Channels)
	}
	if len(nominees) > 0 {
		names := make([]string, len(nominees))
		for i, nominee := range nominees {
			names[i] = nominee.Catalog
		}
		slices.Sort(names)
		fmt.Fprintf(&text, " in multiple catalogs with the same priority %v", names)
	}
	return errors.New(text.String())
}

// Upstream: internal/operator-controller/catalogmetadata/client/client.go, validateCatalog.
func notServed(pkg, catalog string) error {
	return fmt.Errorf("error walking catalogs: error getting package %q from catalog %q: catalog %[2]q is not being served", pkg, catalog)
}

// Upstream: internal/operator-controller/bundleutil/bundle.go, GetVersionAndRelease.
func unreadableVersion(bundle *catalogs.Bundle, cause error) error {
	if !slices.ContainsFunc(bundle.Properties, func(p catalogs.Property) bool { return p.Type == property.TypePackage }) {
		cause = fmt.Errorf("no package property found in bundle %q", bundle.Name)
	}
	return fmt.Errorf("error getting resolved bundle version for bundle %q: %w", bundle.Name, cause)
}

func unsupportedDependency(bundle *catalogs.Bundle, propertyType string) error {
	return fmt.Errorf("validating bundle %q: bundle %[1]q has a dependency declared via property %q which is currently not supported", bundle.Name, propertyType)
}
