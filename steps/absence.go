package steps

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// A claim of absence holds for any wrong name. These checks refuse a name that is plainly meant for something else.

func (c *call) checkPackageName(name string) error {
	for _, content := range c.shelf.contents {
		if content.Package(name) != nil {
			return nil
		}
	}
	if strings.ContainsAny(name, " ,;*") {
		return fmt.Errorf("%q is not the name of one package, so this could not fail", name)
	}
	if meant := c.packageMeantBy(name); meant != "" && meant != name {
		return fmt.Errorf("no catalog has had a package %q, so this could not fail; did you mean %q?", name, meant)
	}
	return nil
}

// packageMeantBy guesses the package behind a name that no catalog has had: a request's, a bundle's, or a typo.
func (c *call) packageMeantBy(name string) string {
	if request, _ := c.request(name); request != nil {
		return cluster.RequestedPackage(request)
	}
	if bundle := c.shelf.bundleNamed(name); bundle != nil {
		return bundle.Package
	}
	for _, known := range c.shelf.packageNames() {
		if suggest.IsSlip(name, known) && !c.shelf.mentions(name) && !c.isNamedElsewhere(name) {
			return known
		}
	}
	return ""
}

// isNamedElsewhere finds a package that a later step brings in.
func (c *call) isNamedElsewhere(name string) bool {
	return slices.ContainsFunc(c.Script, func(input Input) bool {
		return (input.Text != c.text && strings.Contains(input.Text, `"`+name+`"`)) ||
			slices.Contains(slices.Concat(input.Table...), name) ||
			(input.DocString != nil && strings.Contains(*input.DocString, name))
	})
}

func (c *call) checkCSVName(name string) error {
	csvs, err := c.csvsOf(name)
	if err != nil || len(csvs) == 0 || c.shelf.bundleNamed(name) != nil {
		return err
	}
	return fmt.Errorf("%q is a package and no CSV's name, so this could not fail; did you mean %q?", name, csvs[0].Name)
}

// checkBuild finds a version that lacks the build metadata of the one that was installed.
func (c *call) checkBuild(pkg, version string, way []string) error {
	i := slices.IndexFunc(way, func(installed string) bool { return strings.HasPrefix(installed, version+"+") })
	if i < 0 {
		return nil
	}
	for _, content := range c.shelf.contents {
		if _, err := content.Find(pkg, version); err == nil {
			return nil
		}
	}
	return fmt.Errorf("no catalog has had %q at %s, so this could not fail; did you mean %q?", pkg, version, way[i])
}

// checkFieldNames refuses a field that the kind lacks. Said to be empty, such a field would match any object.
func checkFieldNames(kind object.Kind, subset map[string]any) error {
	if _, builtIn := object.Known(kind.GroupKind()); !builtIn {
		return nil
	}
	written := &unstructured.Unstructured{Object: subset}
	written.SetGroupVersionKind(kind.GroupVersionKind)
	if _, err := object.TypedStrictly(written); err != nil && strings.Contains(err.Error(), "unknown field") {
		return fmt.Errorf("a %s can have nothing there, so this could not fail: %w", kind.Kind, err)
	}
	return nil
}
