package steps

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Dialect returns another project's vocabulary by name. The empty name gives Standard.
func Dialect(name string) (*Vocabulary, error) {
	if name == "" {
		return Standard(), nil
	}
	if _, err := suggest.Pick("dialect", name, []string{"operator-controller"}); err != nil {
		return nil, err
	}
	return operatorController(), nil
}

// DefaultAPI is the API of scenarios that name none.
func (v *Vocabulary) DefaultAPI() cluster.API { return v.api }

// TagNeeds names what a tag calls for and no back end offers, if anything. Its scenario is then to be skipped.
func (v *Vocabulary) TagNeeds(tag string) string {
	if v.tagNeeds == nil {
		return ""
	}
	return v.tagNeeds(tag)
}

// GateOf returns the feature gate that a tag switches on, in a dialect whose tags are the names of gates.
func (v *Vocabulary) GateOf(tag string) (gate.Gate, bool) {
	g := gate.Gate(strings.TrimPrefix(tag, "@"))
	return g, v.tagNeeds != nil && gate.All().Has(g)
}

// Needs names what a use of the step calls for and no back end offers, if anything. Its scenario is then to be skipped.
func (s *Step) Needs(input Input) string {
	if s.needs == nil {
		return ""
	}
	return s.needs(input)
}

// operatorController is the vocabulary of operator-controller's own end-to-end suite, as of v1.11.0.
var operatorController = sync.OnceValue(func() *Vocabulary {
	v := &Vocabulary{api: cluster.V1, tagNeeds: gateOfTag}
	v.add("Catalogs", inDialect(dialectCatalogSteps()))
	v.add("ClusterExtensions", inDialect(dialectExtensionSteps()), inDialect(dialectConditionSteps()))
	v.add("Any resource", inDialect(dialectApplySteps()), inDialect(dialectResourceSteps()))
	v.add("Not simulated", inDialect(unsimulatedSteps()))
	return v
})

// inDialect gives steps what the whole dialect shares: any letter case, bare words as arguments, and its variables.
func inDialect(steps []Step) []Step {
	bareWords := strings.NewReplacer(
		" TYPE ", ` (?P<TYPE>[[:alnum:]]+) `,
		" STATUS", ` (?P<STATUS>[[:alnum:]]+)`,
		" REASON", ` (?P<R>[[:alnum:]]+)`,
		`\.\.\.`, `.*`,
	)
	for i := range steps {
		step := &steps[i]
		if step.pattern == nil {
			step.pattern = regexp.MustCompile("(?i)" + bareWords.Replace(compile(step.Phrase).String()))
		}
		step.APIs, step.expand = onlyV1, (*World).expandDialect
	}
	return steps
}

// anyOf is the pattern of a step that has several wordings.
func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:` + strings.Join(patterns, "|") + `)$`)
}

// Upstream's scenarios share a cluster, and keep apart by an id in every name. Here each has a cluster to itself.
const (
	scenarioID       = "1"
	dialectExtension = "ce-" + scenarioID
)

// dialectState is what the dialect's steps remember within a scenario.
type dialectState struct {
	// images are the catalog images pushed so far, and followed the tag that each ClusterCatalog names.
	images   map[catalogImage]*catalogs.Catalog
	followed map[string]string
	// applied says that there was an apply, and warnings are those of the last one.
	applied  bool
	warnings []string
	// constituents are the extension's objects when it was last found rolled out.
	constituents []object.Ref
	removed      map[object.Ref]object.Object
}

// catalogImage has the catalog's name as the scenario writes it.
type catalogImage struct{ catalog, tag string }

func dialectPackage(name string) string { return name + "-" + scenarioID }
func dialectCatalog(name string) string { return name + "-catalog-" + scenarioID }

// testNamespace does not exist until a step makes it.
func (w *World) testNamespace() string { return w.cluster.Site().Namespace("test") }

func (w *World) expanderFor(step *Step) func(string) (string, error) {
	if step.expand == nil {
		return w.Expand
	}
	return func(text string) (string, error) { return step.expand(w, text) }
}

// expandDialect leaves a variable as it is until a step has given it a value.
func (w *World) expandDialect(text string) (string, error) {
	return os.Expand(text, func(variable string) string {
		name, detail, _ := strings.Cut(variable, ":")
		switch {
		case variable == "SCENARIO_ID":
			return scenarioID
		case variable == "NAME":
			return dialectExtension
		case variable == "COS_NAME":
			return "cos-" + scenarioID
		case variable == "TEST_NAMESPACE":
			return w.testNamespace()
		case variable == "OLM_NAMESPACE":
			return "olmv1-system"
		case name == "PACKAGE" && w.dialect.hasPackage(detail):
			return dialectPackage(detail)
		case name == "CATALOG" && w.dialect.followed[detail] != "":
			return dialectCatalog(detail)
		default:
			return "${" + variable + "}"
		}
	}), nil
}
