package outcome

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// tellingParts match the parts of OLM's messages that name a cause, the most specific first. None names a namespace.
var tellingParts = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`no operators found (?:from catalog \S+|in package \S+|(?:with name \S+ )?in channel \S+ of package \S+)`),
		regexp.MustCompile(`clusterserviceversion \S+ exists and is not referenced by a subscription`),
		regexp.MustCompile(`bundle \S+ requires an operator(?: with package: \S+ and with version in range: [^,]*| providing an API with group: \S*, version: \S+, kind: \w+)?`),
		regexp.MustCompile(`subscription \S+ exists`),
		regexp.MustCompile(`in multiple catalogs with the same priority(?: \[[^\]]*\])?`),
		regexp.MustCompile(`no bundles found for package "[^"]*"(?: matching version "[^"]*")?(?: in channels \[[^\]]*\])?`),
		regexp.MustCompile(`catalog "[^"]*" is not being served`),
	}
})

// gist is what stays the same in a message from one run to the next. OLM v0 lists constraints in any order, and
// where bundles clash over both a package and an API it names either.
func gist(message string) []string {
	if strings.Contains(message, "listing bundles") || strings.Contains(message, "list bundles") {
		// The rest is the connection's error.
		return []string{"error using catalogsource"}
	}
	var points []string
	for _, part := range tellingParts() {
		points = append(points, slices.Compact(slices.Sorted(slices.Values(part.FindAllString(message, -1))))...)
	}
	if len(points) > 0 {
		return points
	}
	// Of any other message, all counts but the words that may name a namespace.
	for _, part := range regexp.MustCompile(`\S*/\S*|\n`).Split(message, -1) {
		if part = strings.TrimSpace(part); part != "" {
			points = append(points, part)
		}
	}
	return points
}
