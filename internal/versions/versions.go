// Package versions is about the versions of bundles, as text. The resolvers each compare them in upstream's own way.
package versions

import (
	"fmt"
	"strings"

	"github.com/blang/semver/v4"
)

// Check takes a version as strictly as OLM does.
func Check(text string) error {
	if _, err := semver.Parse(text); err != nil {
		return fmt.Errorf("bad version %q, which should look like 1.2.3: %w", text, err)
	}
	return nil
}

// Compare puts one that does not parse first.
func Compare(a, b string) int {
	x, _ := semver.ParseTolerant(a)
	y, _ := semver.ParseTolerant(b)
	return x.Compare(y)
}

// BundleName is the name that a bundle has by convention. A CSV's name cannot have a "+".
func BundleName(pkg, version string) string {
	return pkg + ".v" + strings.ReplaceAll(version, "+", "-")
}
