package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
)

// change is something that operator-controller has said differently since a release. docs/fidelity.md lists them.
type change struct {
	release string
	// update puts a fact of an earlier release as it is put today.
	update func(*Fact)
	// hide takes from the facts of both sides what an earlier release cannot be held to. An empty claim is dropped.
	hide func(*Fact)
}

const lacksAllNamespaces = "unsupported bundle: bundle does not support AllNamespaces install mode"

// changes are those between v1.5.1, which the real back ends run, and the release that is simulated.
var changes = sync.OnceValue(func() []change {
	return []change{
		{release: "1.6.0", update: rewording(`^desired state reached$`, "Desired state reached")},
		{release: "1.6.0", update: rewording(`^(error for resolved bundle \S+ with version \S+ )error rendering bundle: `, "$1")},
		{release: "1.6.0", update: rewording(`invalid option\(s\): invalid target namespaces .*`, lacksAllNamespaces)},
		{release: "1.6.0", hide: eachCRDFinding(`(?s)(: unhandled: unhandled changes found).*`, "$1")},
		{release: "1.8.0", hide: hideDeprecationForm},
		{release: "1.9.0", update: rewording(`bundle contains unsupported resource: Name: (\S+), Kind: (\S+)$`, `unsupported resource "$1" with kind "$2"`)},
		{release: "1.9.0", update: rewording(`(improper constraint: )([^"].*)$`, `$1"$2"`)},
		{release: "1.10.0", hide: eachCRDFinding(`(?s): (pattern|nullable|oneOf|unhandled): .*`, ": unhandled: unhandled changes found")},
		{release: "1.10.0", hide: eachCRDFinding(`\.(items|additionalProperties)\b`, "[*]")},
		{release: "1.10.0", hide: eachCRDFinding(`\.(allOf|anyOf|oneOf)\[\d+\]`, "")},
		{release: "1.11.0", hide: func(f *Fact) {
			if strings.HasSuffix(f.Claim, ": pod annotation olm.operatorNamespace") {
				f.Claim = ""
			}
		}},
	}
})

func rewording(pattern, replacement string) func(*Fact) {
	old := regexp.MustCompile(pattern)
	return func(f *Fact) { f.Message = old.ReplaceAllString(f.Message, replacement) }
}

func eachCRDFinding(pattern, replacement string) func(*Fact) {
	old := regexp.MustCompile(pattern)
	return func(f *Fact) {
		f.Message = sortCRDFindings(f.Message, func(finding string) string { return old.ReplaceAllString(finding, replacement) })
	}
}

// hideDeprecationForm keeps which deprecation conditions are True, and their texts. Earlier releases give the
// others another status and reason, and join the texts in another way.
func hideDeprecationForm(f *Fact) {
	switch {
	case !strings.HasSuffix(f.condition.Type, "Deprecated"):
	case f.condition.Status != "True":
		f.Claim = ""
	default:
		f.Message = strings.ReplaceAll(strings.TrimPrefix(f.Message, "\n"), ";", "\n")
	}
}

// Release is the OLM that a real back end runs. Version is empty if it is not known.
type Release struct {
	API     cluster.API
	Version string
}

// before reports whether this is an operator-controller that is known to be earlier than the given one.
func (r Release) before(release string) bool {
	version, err := semver.ParseTolerant(r.Version)
	return r.API == cluster.V1 && err == nil && version.LT(semver.MustParse(release))
}

// Lines words both sides for comparing, in order. They are equal if the release did what the simulator did.
func (r Release) Lines(simulated, onCluster []Fact) (expected, found []string) {
	simulated, onCluster = slices.Clone(simulated), slices.Clone(onCluster)
	forgiveTruncation(simulated, onCluster)
	for _, c := range changes() {
		if r.before(c.release) {
			edit(onCluster, c.update)
			edit(onCluster, c.hide)
			edit(simulated, c.hide)
		}
	}
	return lines(simulated), lines(onCluster)
}

func edit(facts []Fact, with func(*Fact)) {
	for i := 0; i < len(facts) && with != nil; i++ {
		with(&facts[i])
	}
}

func lines(facts []Fact) []string {
	lines := []string{}
	for _, fact := range facts {
		switch {
		case fact.Claim == "":
		case fact.Message == "":
			lines = append(lines, fact.Claim)
		default:
			lines = append(lines, fact.Claim+": "+sortCRDFindings(fact.Message, strings.TrimSpace))
		}
	}
	slices.Sort(lines)
	return lines
}

// Obstacle says why the release cannot be compared with the simulator on a bundle that the changes show, or is empty.
func (r Release) Obstacle(simulated, onCluster []cluster.Change) string {
	switch {
	case !r.before("1.6.0"):
		return ""
	case refuses(onCluster, "unsupported bundle: webhookDefinitions are not supported"):
		return "a bundle has webhooks, which operator-controller installs since 1.6.0"
	case refuses(simulated, lacksAllNamespaces):
		return "a bundle lacks the install mode AllNamespaces, which operator-controller requires since 1.6.0"
	default:
		return ""
	}
}

func refuses(changes []cluster.Change, message string) bool {
	return slices.ContainsFunc(changes, func(change cluster.Change) bool {
		progressing, _ := cluster.ConditionsOf(change.After).Find(ocv1.TypeProgressing)
		return strings.HasSuffix(progressing.Message, message)
	})
}
