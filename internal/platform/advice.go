package platform

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// How OLM and Kubernetes' clients say that a cluster falls short.
var (
	missingKinds = []*regexp.Regexp{
		regexp.MustCompile(`GroupVersionKind (?P<version>\S+), Kind=(?P<kind>\w+) not found on the cluster`),
		regexp.MustCompile(`no matches for kind "(?P<kind>\w+)" in version "(?P<version>[^"]+)"`),
	}
	tooOld = regexp.MustCompile(`minKubeVersion \(([^)]+)\) > server version`)
)

// Advice reads an error of OLM's, and says where to find each API or version that p lacks. Each is a sentence.
func (p Platform) Advice(message string) []string {
	var advice []string
	add := func(sentence string) {
		if sentence != "" && !slices.Contains(advice, sentence) {
			advice = append(advice, sentence)
		}
	}
	for _, pattern := range missingKinds {
		for _, match := range pattern.FindAllStringSubmatch(message, -1) {
			add(p.WhereServed(schema.FromAPIVersionAndKind(match[pattern.SubexpIndex("version")], match[pattern.SubexpIndex("kind")])))
		}
	}
	if match := tooOld.FindStringSubmatch(message); match != nil {
		if newer, found := p.AtLeast(match[1]); found {
			add(fmt.Sprintf("The cluster is %s, and %s is new enough: %s.", p.Title(), newer.Title(), newer.howToName()))
		}
	}
	return advice
}

// WhereServed says which platform or step has an API that p lacks. It is empty if p has the API.
func (p Platform) WhereServed(gvk schema.GroupVersionKind) string {
	if _, served := p.Find(gvk); served {
		return ""
	}
	name := gvk.GroupVersion().String() + "/" + gvk.Kind
	lacks := fmt.Sprintf("%s does not serve %s", p.Title(), name)
	other, found := p.nearestWith(gvk)
	switch {
	case !found && Describe(gvk).Server == BuiltIn, !found && !strings.Contains(gvk.Group, "."):
		return lacks + ", and no known release does."
	case !found:
		return fmt.Sprintf("%s. If an add-on does, say: the cluster serves %q.", lacks, name)
	case other.IsOpenShift() != p.IsOpenShift() && !strings.HasSuffix(gvk.Group, ".openshift.io"):
		return fmt.Sprintf("%s. %s does: %s. For an add-on, say: the cluster serves %q.", lacks, other.Title(), other.howToName(), name)
	case other.IsOpenShift() != p.IsOpenShift():
		return fmt.Sprintf("%s. %s does: %s.", lacks, other.Title(), other.howToName())
	case other.kubernetes.before(p.filled().kubernetes):
		return fmt.Sprintf("%s. The last release that does is %s: %s.", lacks, other.Title(), other.howToName())
	default:
		return fmt.Sprintf("%s. The first release that does is %s: %s.", lacks, other.Title(), other.howToName())
	}
}

// nearestWith prefers p's own distribution.
func (p Platform) nearestWith(gvk schema.GroupVersionKind) (Platform, bool) {
	distance := func(other Platform) int {
		apart := int(other.kubernetes.minor) - int(p.filled().kubernetes.minor)
		return max(apart, -apart)
	}
	for _, candidates := range [][]Platform{p.siblings(), OpenShiftOn(p).siblings()} {
		candidates = slices.DeleteFunc(candidates, func(other Platform) bool {
			_, served := other.Find(gvk)
			return !served
		})
		if len(candidates) > 0 {
			return slices.MinFunc(candidates, func(a, b Platform) int { return distance(a) - distance(b) }), true
		}
	}
	return p, false
}

func (p Platform) howToName() string {
	return fmt.Sprintf("use --platform %s, or the step: the cluster is %s %q", p, p.Distribution(), p.Version())
}
