package steps

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Vocabulary is a set of steps. It is safe for concurrent use.
type Vocabulary struct {
	steps []*Step
	// api is that of scenarios which name none.
	api cluster.API
	// tagNeeds, if set, names what a tag calls for and no back end offers.
	tagNeeds func(tag string) string
	// matches remembers the step for each text, since scenarios repeat most of theirs.
	matches sync.Map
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
	v.add("Catalogs", catalogContentSteps(), catalogSettingSteps(), bundleEditSteps())
	v.add("The platform", platformSteps())
	v.add("Namespaces", namespaceSteps())
	v.add("Subscriptions", subscriptionSteps(), planSteps())
	v.add("Extensions", extensionSteps())
	v.add("Either API", followSteps())
	v.add("Any object", objectSteps(), foundSteps())
	v.add("Assertions on what is installed", installedAssertions(), historyAssertions())
	v.add("Assertions on why", causeAssertions())
	v.add("Assertions on Subscriptions, plans and CSVs", subscriptionAssertions())
	v.add("Assertions on conditions and messages", resolutionAssertions(), conditionAssertions(), messageAssertions())
	v.add("Assertions on any object", objectAssertions())
	return v
})

func (v *Vocabulary) add(topic string, groups ...[]Step) {
	for _, group := range groups {
		for _, step := range group {
			step.Topic = topic
			if step.pattern == nil {
				step.pattern = compile(step.Phrase)
			}
			v.steps = append(v.steps, &step)
		}
	}
}

// Steps lists the steps by topic.
func (v *Vocabulary) Steps() []*Step { return v.steps }

// Match returns the step with the given text, or nil.
func (v *Vocabulary) Match(text string) *Step {
	if known, ok := v.matches.Load(text); ok {
		return known.(*Step)
	}
	var found *Step
	for _, step := range v.steps {
		if step.pattern.MatchString(text) {
			found = step
			break
		}
	}
	v.matches.Store(text, found)
	return found
}

// ErrUndefined marks a text that no step matches.
var ErrUndefined = errors.New("undefined step")

// Undefined is the error for a text that no step matches. It names the nearest step.
func (v *Vocabulary) Undefined(text string) error {
	if strings.ContainsAny(text, "“”„‘’") {
		return fmt.Errorf(`%w; it has curly quotes, where steps take straight ones (")`, ErrUndefined)
	}
	if strings.ContainsRune(text, '\u00a0') {
		return fmt.Errorf("%w; it has a non-breaking space, where steps take a plain one", ErrUndefined)
	}
	if v.Match(collapseSpace(text)) != nil {
		return fmt.Errorf("%w; it has a tab or several spaces between two words, where steps take one space", ErrUndefined)
	}
	nearest, _ := v.nearest(text)
	return fmt.Errorf("%w; the nearest is: %s", ErrUndefined, nearest.Phrase)
}

// Resembles reports whether a text is a step, or a slip away from one.
func (v *Vocabulary) Resembles(text string) bool {
	if v.Match(text) != nil {
		return true
	}
	_, distance := v.nearest(text)
	return distance <= 2
}

var (
	quotedText     = regexp.MustCompile(`"[^"]*"`)
	optionalClause = regexp.MustCompile(` \[([^\]]*)\]`)
)

func (v *Vocabulary) nearest(text string) (*Step, int) {
	const longestPhrase = 200
	typed := quotedText.ReplaceAllString(text, `""`)
	typed = typed[:min(len(typed), longestPhrase)]
	var nearest *Step
	var best int
	for _, step := range v.steps {
		for _, form := range forms(quotedText.ReplaceAllString(step.Phrase, `""`)) {
			if distance := suggest.Distance(typed, form); nearest == nil || distance < best {
				nearest, best = step, distance
			}
		}
	}
	return nearest, best
}

// forms spells a phrase out, with and without each optional clause.
func forms(phrase string) []string {
	clause := optionalClause.FindStringSubmatchIndex(phrase)
	if clause == nil {
		return []string{strings.Replace(phrase, "SUBJECT", "subscription", 1), strings.Replace(phrase, "SUBJECT", "extension", 1)}
	}
	before, inside, after := phrase[:clause[0]], phrase[clause[2]:clause[3]], phrase[clause[1]:]
	return append(forms(before+after), forms(before+" "+inside+after)...)
}
