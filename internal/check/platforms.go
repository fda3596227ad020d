package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
)

// offers reports whether a repository has any package on a platform that fits.
func offers(repo *repository.Repository, fits func(platform.Platform) bool) bool {
	return slices.ContainsFunc(repo.Found(), func(f repository.Found) bool { return slices.ContainsFunc(f.Platforms, fits) })
}

// retires is true of a platform that the whole repository has left for later ones. To lose the latest is an accident.
func (c *checker) retires(on platform.Platform) bool {
	isLater := func(other platform.Platform) bool {
		return other.Distribution() == on.Distribution() && other.KubernetesMinor() > on.KubernetesMinor()
	}
	return on.Named() && offers(c.repo, isLater) && !offers(c.repo, func(other platform.Platform) bool { return other == on })
}

// refuseUnusedPlatforms keeps a check that had no platform to run on from passing.
func (c *checker) refuseUnusedPlatforms(parts []*part) error {
	if len(c.platforms) == 0 || len(c.knownPackages()) == 0 {
		return nil
	}
	if slices.ContainsFunc(parts, func(p *part) bool { return len(p.ranOn)+len(p.causes) > 0 }) {
		return nil
	}
	// A change may well reach none of the packages that are there.
	isAsked := func(on platform.Platform) bool { return slices.Contains(c.platforms, on) }
	if base := c.repo.Base(); base != nil && (offers(c.repo, isAsked) || offers(base, isAsked)) {
		return nil
	}
	return errors.New("there is nothing to check: no package is offered on " + spanOf(c.platforms) + "; --list names the platforms that were found")
}

// spanOf names platforms, with three or more in a row as "4.12 to 4.16".
func spanOf(platforms []platform.Platform) string {
	platforms = slices.Compact(slices.SortedFunc(slices.Values(platforms), platform.Compare))
	var distributions []string
	for _, same := range grouping.By(platforms, platform.Platform.Distribution) {
		var spans []string
		for len(same) > 0 {
			length := 1
			for length < len(same) && same[length].KubernetesMinor() == same[length-1].KubernetesMinor()+1 {
				length++
			}
			span := same[0].Version()
			if length < 3 {
				length = 1
			} else {
				span += " to " + same[length-1].Version()
			}
			if len(spans) == 0 {
				span = same[0].Distribution() + " " + span
			}
			spans, same = append(spans, span), same[length:]
		}
		distributions = append(distributions, english.And(spans))
	}
	return strings.Join(distributions, ", and ")
}
