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
	roleName          = regexp.MustCompile(`\S+-(?:\d+|[0-9A-Za-z]{35,38})(: \w+\.rbac\.authorization\.k8s\.io )"[^"]*"`)
	forbiddenRoleName = regexp.MustCompile(`\S+-(?:\d+|[0-9A-Za-z]{35,38})(: \w+\.rbac\.authorization\.k8s\.io is forbidden)`)
	// webhookName is the name that the API server generates for a webhook configuration of OLM v0.
	webhookName = regexp.MustCompile(`(WebhookConfiguration\.admissionregistration\.k8s\.io "[^"]*)[a-z0-9]{5}"`)
	// pullError is the registry's account of an image that it does not have.
	pullError = regexp.MustCompile(`(?s)(error creating image source: ).*`)
	// manifestFile is a file of a bundle's image, for which the simulator may name the object.
	manifestFile = regexp.MustCompile(`(error parsing objects in|unable to decode) "[^"]*"`)
	// unmappedObject is one of the objects whose kinds Helm does not find. They come in the order of their hashes.
	unmappedObject = regexp.MustCompile(`resource mapping not found for name: .*\nensure CRDs are installed first`)
	// clash says why two bundles exclude each other. If they share a package and APIs, upstream names any one of those.
	clash = regexp.MustCompile(`( and \S+ )(?:originate from package [^\s,]+|provide \w+ \([^)]*\))`)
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
		text = forbiddenRoleName.ReplaceAllString(text, "<role>$1")
		text = imageReference.ReplaceAllString(text, "Installed bundle <image> successfully")
		text = webhookName.ReplaceAllString(text, `$1<random>"`)
		text = pullError.ReplaceAllString(text, "$1<cause>")
		text = manifestFile.ReplaceAllString(text, "$1 <file>")
		text = clash.ReplaceAllString(text, "$1<clash>")
		text = sortMatches(unmappedObject, text)
		if !strings.Contains(text, "/@existing: ") {
			text = transportError.ReplaceAllString(text, "$1<cause>$2")
		}
		return text
	}
}

// sortMatches has the matches change places, so that they are in order.
func sortMatches(pattern *regexp.Regexp, text string) string {
	sorted := slices.Sorted(slices.Values(pattern.FindAllString(text, -1)))
	return pattern.ReplaceAllStringFunc(text, func(string) (next string) {
		next, sorted = sorted[0], sorted[1:]
		return next
	})
}
