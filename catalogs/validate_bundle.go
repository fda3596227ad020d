package catalogs

import (
	"cmp"
	_ "crypto/sha256" // An image reference parses only if its digest's algorithm is linked in.
	_ "crypto/sha512"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver/v4"
	opm "github.com/operator-framework/operator-registry/alpha/property"
	"go.podman.io/image/v5/docker/reference"

	"github.com/olmspec/olmspec/internal/documents"
)

// longestRelease is the limit that the CSV's schema sets.
const longestRelease = 20

// soundTexts have passed their checks. The bundles of a package mostly repeat the same APIs and images.
type soundTexts struct{ apis, images map[string]bool }

// check validates a bundle, and returns its version and release, which no other bundle of the package may share.
// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel; alpha/model/model.go, Bundle.Validate; alpha/model/versionrelease.go, NewRelease.
func (b *Bundle) check(sound soundTexts) (string, error) {
	selves, err := valuesOf[packageValue](b.Properties, opm.TypePackage)
	if err = cmp.Or(err, b.content.flaw, b.checkProperties(sound.apis), b.checkImages(sound.images)); err != nil {
		return "", err
	}
	switch {
	case b.Name == "":
		return "", errors.New("name must be set")
	case len(selves) != 1:
		return "", fmt.Errorf("must have exactly 1 %q property, found %d", opm.TypePackage, len(selves))
	case selves[0].PackageName != b.Package:
		return "", fmt.Errorf("package %q does not match %q property %q", b.Package, opm.TypePackage, selves[0].PackageName)
	}
	self := selves[0]
	version, err := semver.Parse(self.Version)
	if err != nil {
		return "", fmt.Errorf("error parsing version %q: %w", self.Version, err)
	}
	if self.Release == "" {
		return self.Version, nil
	}
	if len(self.Release) > longestRelease {
		return "", fmt.Errorf("invalid release %q: exceeds maximum length of %d characters", self.Release, longestRelease)
	}
	for segment := range strings.SplitSeq(self.Release, ".") {
		if _, err := semver.NewPRVersion(segment); err != nil {
			return "", fmt.Errorf("invalid release %q: %w", self.Release, err)
		}
	}
	if len(version.Build) > 0 {
		return "", errors.New("cannot use build metadata in version with a release version")
	}
	released := self.Version + "-" + self.Release
	if name := b.Package + "-v" + released; b.Name != name {
		return "", fmt.Errorf("name %q does not match normalized name %q", b.Name, name)
	}
	return released, nil
}

// Upstream: operator-registry/alpha/property/property.go, Parse.
func (b *Bundle) checkProperties(sound map[string]bool) error {
	for i, property := range b.Properties {
		if len(property.Value) == 0 {
			return fmt.Errorf("property[%d] of type %q has no value", i, property.Type)
		}
		if property.Type != opm.TypeGVK && property.Type != opm.TypeGVKRequired || sound[string(property.Value)] {
			continue
		}
		if err := documents.Unmarshal(property.Value, new(gvkValue)); err != nil {
			return fmt.Errorf("parse property[%d] of type %q: %w", i, property.Type, err)
		}
		sound[string(property.Value)] = true
	}
	_, err := valuesOf[packageRequiredValue](b.Properties, opm.TypePackageRequired)
	return err
}

func (b *Bundle) checkImages(sound map[string]bool) error {
	if b.Image == "" && !b.content.inline {
		return errors.New("bundle image must be set")
	}
	for _, image := range append([]string{b.Image}, b.relatedImages...) {
		if sound[image] {
			continue
		}
		if err := checkImage(image); err != nil {
			return err
		}
		sound[image] = true
	}
	return nil
}

// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, validateImagePullSpec.
func checkImage(image string) error {
	if image == "" || strings.HasPrefix(image, placeholderHost+"/") {
		return nil
	}
	if _, err := reference.ParseNormalizedNamed(image); err != nil {
		return fmt.Errorf("invalid image pull spec %q: %w", image, err)
	}
	return nil
}
