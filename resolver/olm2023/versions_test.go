package olm2023

import (
	"strings"
	"testing"

	masterminds "github.com/Masterminds/semver/v3"

	"github.com/olmspec/olmspec/catalogs"
)

// Apart from prereleases, a range means what it does to today's library.
func FuzzConstraint(f *testing.F) {
	f.Add(">= 1.2, <2 || ^0.3.x !=0.3.1", uint8(1), uint8(3))
	f.Add("~1.1", uint8(1), uint8(2))
	f.Fuzz(func(t *testing.T, text string, major, minor uint8) {
		ours, err := parseConstraint(text)
		today, refused := masterminds.NewConstraint(text)
		if err != nil || refused != nil || strings.Contains(text, "-") {
			return
		}
		version := masterminds.New(uint64(major), uint64(minor), 0, "", "")
		var c candidate
		c.Bundle = &catalogs.Bundle{Version: version.String()}
		if got := ours(&c); got != today.Check(version) {
			t.Errorf("that %q holds %s is %t", text, version, got)
		}
	})
}
