package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/steps"
)

// directives are what a scenario's tags ask for.
type directives struct {
	apis              []cluster.API
	variants, catches variant.Set
	gates             gate.Set
	since             []semver.Version
}

var tagPrefixes = []string{"@olm", "@variant", "@catches", "@since", "@gate"}

func readDirectives(scenario *feature.Scenario, vocabulary *steps.Vocabulary, defaultAPI cluster.API) (directives, error) {
	var d directives
	for _, tag := range scenario.Tags {
		name := tag.Name
		if g, ok := vocabulary.GateOf(name); ok {
			name = "@gate:" + string(g)
		}
		if err := d.read(name); err != nil {
			return d, tagFault(scenario, tag, err)
		}
	}
	if d.apis == nil {
		d.apis = []cluster.API{defaultAPI}
	}
	return d, nil
}

func tagFault(scenario *feature.Scenario, tag feature.Tag, err error) error {
	return &usertext.Error{File: scenario.File, Line: tag.Line, Err: fmt.Errorf("%s: %w", tag.Name, err)}
}

// checkVariants is for selected scenarios only, since the default API of one run need not suit the others.
func (d *directives) checkVariants(scenario *feature.Scenario) error {
	for _, tag := range scenario.Tags {
		prefix, name, _ := strings.Cut(tag.Name, ":")
		if prefix == "@gate" && namesGate(tag.Name) && !slices.Contains(d.apis, cluster.V1) {
			return tagFault(scenario, tag, fmt.Errorf("gates are OLM v1's, and have no meaning for @olm:%s", d.apis[0]))
		}
		knows := func(api cluster.API) bool { return api.Knows(variant.Variant(name)) }
		if (prefix == "@variant" || prefix == "@catches") && !slices.ContainsFunc(d.apis, knows) {
			return tagFault(scenario, tag, fmt.Errorf("this variant has no meaning for @olm:%s", d.apis[0]))
		}
	}
	return nil
}

func (d *directives) read(tag string) (err error) {
	prefix, value, _ := strings.Cut(tag, ":")
	switch prefix {
	case "@olm":
		d.apis, err = addParsed(d.apis, cluster.ParseAPI, value)
	case "@variant":
		d.variants, err = addParsed(d.variants, variant.Parse, value)
	case "@catches":
		d.catches, err = addParsed(d.catches, variant.Parse, value)
	case "@gate":
		if namesGate(tag) {
			d.gates, err = addParsed(d.gates, gate.Parse, value)
		}
	case "@since":
		version, err := semver.ParseTolerant(value)
		if err != nil {
			return errors.New("bad version")
		}
		d.since = append(d.since, version)
	default:
		return checkOwnTag(tag)
	}
	return err
}

// checkOwnTag refuses a user's tag that is a slip away from one of ours, since without it the scenario would run under another API or variant.
func checkOwnTag(tag string) error {
	separator := strings.IndexAny(tag, ":=")
	if separator < 0 {
		return nil
	}
	for _, prefix := range tagPrefixes {
		meant, distance := prefix+":"+tag[separator+1:], suggest.Distance(tag[:separator], prefix)
		if prefix == "@gate" && !namesGate(meant) {
			continue
		}
		if distance == 0 || (distance <= (len(prefix)-2)/3 && new(directives).read(meant) == nil) {
			return fmt.Errorf("unknown tag; did you mean %q?", meant)
		}
	}
	return nil
}

// namesGate tells a @gate: tag that has, or nearly has, one of our gates from a user's own, such as @gate:release.
func namesGate(tag string) bool {
	_, near := suggest.Nearest(strings.TrimPrefix(tag, "@gate:"), gate.All())
	return near
}

func addParsed[T comparable](list []T, parse func(string) (T, error), text string) ([]T, error) {
	value, err := parse(text)
	if err != nil || slices.Contains(list, value) {
		return list, err
	}
	return append(list, value), nil
}

// sinceFor picks the latest @since: that applies to the API: v0's releases are 0.x, and v1's are later.
func (d *directives) sinceFor(api cluster.API) *semver.Version {
	var latest *semver.Version
	for _, version := range d.since {
		forAPI := len(d.apis) == 1 || (version.Major == 0) == (api == cluster.V0)
		if forAPI && (latest == nil || version.GT(*latest)) {
			latest = &version
		}
	}
	return latest
}

func (d *directives) gatesFor(api cluster.API) gate.Set {
	if api != cluster.V1 {
		return nil
	}
	return d.gates
}

func knownTo(api cluster.API, variants variant.Set) variant.Set {
	return slices.DeleteFunc(slices.Clone(variants), func(v variant.Variant) bool { return !api.Knows(v) })
}

var (
	separators = regexp.MustCompile(`[^\pL\pN]`)
	sinceTag   = regexp.MustCompile(`(?i)^@since[-_./;]?(v?\d+\.\d.*)$`)
)

// tagMeantBy returns the tag of ours that a user's tag is a slip away from, such as @olm:v1 for @olm-v1, or else "".
func tagMeantBy(tag string) string {
	if prefix, _, _ := strings.Cut(tag, ":"); slices.Contains(tagPrefixes, prefix) {
		return ""
	}
	if since := sinceTag.FindStringSubmatch(tag); since != nil {
		return "@since:" + since[1]
	}
	typed := bare(tag)
	if meant := cmp.Or(ourTags()[typed], ourTags()[strings.Replace(typed, "olm", "olmv", 1)]); meant != "" {
		return meant
	}
	for _, known := range slices.Sorted(maps.Keys(ourTags())) {
		// The lengths rule out most tags cheaply, and this runs for each tag of each scenario.
		if longer := len(typed) - len(known); longer*longer <= 1 && suggest.IsSlip(typed, known) {
			return ourTags()[known]
		}
	}
	return ""
}

func bare(tag string) string { return strings.ToLower(separators.ReplaceAllString(tag, "")) }

// ourTags are by their bare letters and digits.
var ourTags = sync.OnceValue(func() map[string]string {
	tags := map[string]string{}
	add := func(tag string) { tags[bare(tag)] = tag }
	for _, api := range cluster.APIs() {
		add("@olm:" + string(api))
	}
	for _, name := range variant.All() {
		add("@variant:" + string(name))
		add("@catches:" + string(name))
	}
	return tags
})
