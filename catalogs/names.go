package catalogs

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/internal/versions"
)

// placeholderHost is in a reserved domain, so that nothing can ever be pulled from it.
const placeholderHost = "bundles.olmspec.invalid"

// placeholderImage is the reference of a bundle that was never pushed.
func placeholderImage(pkg, version string) string {
	return placeholderHost + "/" + pkg + ":v" + strings.ReplaceAll(version, "+", "_")
}

// Unpushed says that the bundle came from a table or a folder, so its Image is a placeholder.
func (b *Bundle) Unpushed() bool { return strings.HasPrefix(b.Image, placeholderHost+"/") }

func checkPackageName(name string) error {
	if name == "" {
		return errors.New("a package name is required")
	}
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf(`invalid package name %q: use at most 63 lower-case letters, digits and inner "-"`, name)
	}
	return nil
}

func checkBundleName(name string) error {
	if len(name) > longestName || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf(`%q cannot name a CSV: use at most %d lower-case letters, digits and inner "-" or "."`, name, longestName)
	}
	return nil
}

func checkWrittenRange(text string) error {
	if len(text) > longestRange {
		return errRangeTooLong
	}
	if err := versions.CheckV0Range(text); err != nil {
		return fmt.Errorf(`%q is not a range such as ">=1.0.0 <2.0.0": %w`, text, err)
	}
	return nil
}

// checkEdge accepts a version or a bundle's name.
func checkEdge(text string) error {
	if meansVersion(text) {
		return versions.Check(text)
	}
	if strings.ContainsAny(text, " \t<>=|^~*") {
		return fmt.Errorf("%q is neither a version nor a bundle's name; a range goes under skipRange", text)
	}
	return nil
}

// meansVersion is true of "1.2.3", and also of "1.2" and "v1.2.3", which must not pass as the names of absent bundles.
func meansVersion(text string) bool {
	major, _, _ := strings.Cut(strings.TrimLeft(text, "vV"), ".")
	return major != "" && strings.Trim(major, "0123456789") == ""
}

func isCustomGroup(group string) bool {
	return strings.Contains(group, ".") && len(validation.IsDNS1123Subdomain(group)) == 0
}
