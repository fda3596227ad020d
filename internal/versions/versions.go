// Package versions is about the versions of bundles, as text. The resolvers each compare them in upstream's own way.
package versions

import (
	"errors"
	"fmt"
	"slices"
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

// CheckV0Range refuses what OLM v0 cannot parse, and the ranges on which its library panics.
func CheckV0Range(text string) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it is not a version range")
		}
	}()
	for alternative := range strings.SplitSeq(text, "||") {
		// The library drops words of one character, so they make no alternative either.
		if !slices.ContainsFunc(strings.Fields(alternative), func(word string) bool { return len(word) > 1 }) {
			return errors.New("an alternative has no version")
		}
	}
	_, err = semver.ParseRange(text)
	return err
}

// CheckSkipRange says why an entry's skipRange, unless it is empty, is no range.
func CheckSkipRange(text string) error {
	if text == "" {
		return nil
	} else if err := CheckV0Range(text); err != nil {
		return fmt.Errorf("invalid skipRange %q: %w", text, err)
	}
	return nil
}
