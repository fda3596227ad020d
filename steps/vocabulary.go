package steps

import (
	"regexp"
	"sync"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grammar"
)

// Vocabulary is a set of steps. It is safe for concurrent use.
type Vocabulary struct {
	steps []*Step
	// api is that of scenarios which name none.
	api cluster.API
	// tagNeeds, if set, names what a tag calls for and no back end offers.
	tagNeeds func(tag string) string
	// grammar is nil in a dialect, whose wording is not ours to forgive.
	grammar func() *grammar.Grammar
	// own are the patterns of the user's own steps.
	own []*regexp.Regexp
	// readings remembers what each text means, since scenarios repeat most of theirs.
	readings sync.Map
}

// ExampleBackground is the world that every Step.Example starts in.
const ExampleBackground = `Given a catalog "main" with bundles:
  | package | version | channel | replaces | provides                  |
  | app     | 1.0.0   | stable  |          |                           |
  | app     | 1.1.0   | stable  | 1.0.0    |                           |
  | app     | 2.0.0   | fast    | 1.1.0    |                           |
  | db      | 1.0.0   | stable  |          | db.example.com/v1/Cluster |`

// Standard returns olmspec's own vocabulary.
func Standard() *Vocabulary { return standard() }

var standard = sync.OnceValue(func() *Vocabulary {
	v := &Vocabulary{api: cluster.V0}
	v.grammar = sync.OnceValue(v.newGrammar)
	v.add("Catalogs", catalogContentSteps(), releaseSteps(), catalogSettingSteps(), bundleEditSteps(), bundlePullSteps())
	v.add("The platform", platformSteps())
	v.add("Namespaces", namespaceSteps())
	v.add("Subscriptions", subscriptionSteps(), planSteps())
	v.add("Extensions", extensionSteps())
	v.add("Either API", followSteps(), moveSteps())
	v.add("Any object", objectSteps(), foundSteps())
	v.add("Assertions on what is installed", installedAssertions(), historyAssertions(), upgradeAssertions())
	v.add("Assertions on whether it works", healthAssertions(), partAssertions())
	v.add("Assertions on why", causeAssertions())
	v.add("Assertions on Subscriptions, plans and CSVs", subscriptionAssertions(), planAssertions())
	v.add("Assertions on conditions and messages", resolutionAssertions(), conditionAssertions(), messageAssertions())
	v.add("Assertions on any object", objectAssertions())
	v.add("Assertions on catalogs", catalogAssertions())
	return v
})

func (v *Vocabulary) add(topic string, groups ...[]Step) {
	for _, group := range groups {
		for _, step := range group {
			step.Topic, step.vocabulary = topic, v
			if step.pattern == nil {
				step.pattern = compile(step.Phrase)
			}
			v.steps = append(v.steps, &step)
		}
	}
}

// Steps lists the steps by topic.
func (v *Vocabulary) Steps() []*Step { return v.steps }
