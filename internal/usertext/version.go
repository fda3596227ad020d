package usertext

import (
	"fmt"

	"github.com/blang/semver/v4"
)

// CheckVersion takes a bundle's version as strictly as OLM does.
func CheckVersion(text string) error {
	if _, err := semver.Parse(text); err != nil {
		return fmt.Errorf("bad version %q, which should look like 1.2.3: %w", text, err)
	}
	return nil
}
