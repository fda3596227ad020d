package compare

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
)

var (
	planName       = regexp.MustCompile(`\binstall-[a-z0-9]{5}\b`)
	imageReference = regexp.MustCompile(`Installed bundle \S+ successfully`)
	// roleName is that of a refused role or binding, which ends in a hash upstream and in a number in the simulator.
	roleName = regexp.MustCompile(`\S+-(?:\d+|[0-9A-Za-z]{35,38})(: \w+\.rbac\.authorization\.k8s\.io )"[^"]*"`)
	// transportError is the network's account of a catalog that is down, with its addresses.
	transportError = regexp.MustCompile(`(error using catalogsource \S+: )[^\]]*?(, error using catalogsource|\]$|$)`)
)

// newMask hides the names that are random, or that differ from one back end to another.
func newMask(site cluster.Site, namespaces []string) func(string) string {
	var pairs []string
	longestFirst := slices.SortedFunc(slices.Values(namespaces), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, namespace := range longestFirst {
		pairs = append(pairs, namespace, fmt.Sprintf("<namespace %d>", slices.Index(namespaces, namespace)+1))
	}
	if global := site.CatalogNamespace(); global != "olm" && global != "" {
		pairs = append(pairs, global, "olm")
	}
	names := strings.NewReplacer(pairs...)
	return func(text string) string {
		text = planName.ReplaceAllString(names.Replace(text), "<plan>")
		text = roleName.ReplaceAllString(text, "<role>$1<role>")
		text = imageReference.ReplaceAllString(text, "Installed bundle <image> successfully")
		if !strings.Contains(text, "/@existing: ") {
			text = transportError.ReplaceAllString(text, "$1<cause>$2")
		}
		return text
	}
}

// Lines words facts for comparing. Against an older operator-controller than the simulator's, it leaves out
// what that is known to put differently.
func Lines(facts []Fact, olderV1 bool) []string {
	lines := []string{}
	for _, fact := range facts {
		switch {
		case olderV1 && fact.QuietDeprecation:
		case olderV1 || fact.Message == "":
			lines = append(lines, fact.Claim)
		default:
			lines = append(lines, fact.Claim+": "+fact.Message)
		}
	}
	return lines
}
