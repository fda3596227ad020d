package compare

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// crdRefusal starts the findings of OLM v1's check of one CRD's upgrade.
const crdRefusal = "validating upgrade for CRD "

// findingStart tells a finding's first line from the rest of it: "CHECK: " or "VERSION: ^PATH: ".
var findingStart = regexp.MustCompile(`^(\w+: \w|\w+( -> \w+)?: \^)`)

// sortCRDFindings rewrites a refusal of CRD upgrades with its CRDs and findings in order, each edited and given
// once. Upstream's order changes from one attempt to the next. Other messages are returned as they are.
func sortCRDFindings(message string, edit func(finding string) string) string {
	parts := strings.Split(message, crdRefusal)
	for i, part := range parts[1:] {
		name, text, _ := strings.Cut(part, ": ")
		var findings []string
		for line := range strings.Lines(text) {
			if len(findings) == 0 || findingStart.MatchString(line) {
				findings = append(findings, "")
			}
			findings[len(findings)-1] += line
		}
		distinct := sets.Set[string]{}
		for _, finding := range findings {
			distinct.Insert(edit(strings.TrimSpace(finding)))
		}
		parts[i+1] = name + ": " + strings.Join(sets.List(distinct), "\n") + "\n"
	}
	slices.Sort(parts[1:])
	return strings.Join(parts, crdRefusal)
}

// forgiveTruncation drops the findings from both sides where either has cut them off at the limit of a message.
// Which of them fit is a matter of chance.
func forgiveTruncation(simulated, onCluster []Fact) {
	for _, fact := range slices.Concat(simulated, onCluster) {
		if !strings.HasSuffix(fact.Message, "[message truncated]") {
			continue
		}
		cut := func(f *Fact) {
			if start, _, refused := strings.Cut(f.Message, crdRefusal); refused && f.Claim == fact.Claim {
				f.Message = start + "<more CRD findings than a message holds>"
			}
		}
		edit(simulated, cut)
		edit(onCluster, cut)
	}
}
