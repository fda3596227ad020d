// Package steps is the scenario vocabulary. Each step is declared once, with its phrase, help and example; its
// pattern, the step reference and suggestions all come from that. A step works on a cluster.Cluster and never
// asks which back end it has.
package steps

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

// Step is one phrase of a vocabulary.
type Step struct {
	// Phrase is as the manual writes it: "P" is a quoted argument, [...] an optional clause, and a final colon
	// announces a table or doc string.
	Phrase string
	Topic  string
	Help   string
	// Example is Gherkin that passes after ExampleBackground, under the first of APIs.
	Example string
	APIs    []cluster.API

	vocabulary *Vocabulary

	role  role
	takes attachment
	// excuses picks the errors of the step before that this step asserts on. They then do not fail that step.
	excuses func(error) bool
	// readsMessage says that the step looks at the message which the assertion before it found.
	readsMessage bool
	// denies says that the step claims that something is absent from the current namespace.
	denies bool
	// tellsVersion says that the step claims where a package stands, so that it can follow one that fell short.
	tellsVersion bool
	// starts says that the step asks for a package, and that its V is where that starts.
	starts bool
	// seeds says that the step sets a status, which only the simulator allows.
	seeds bool
	// release reads the step's RELEASE of a platform.
	release func(string) (platform.Platform, error)
	// needs names what a use of the step calls for and no back end offers, if anything.
	needs func(Input) string
	// expand stands in for World.Expand, in a dialect with variables of its own.
	expand  func(*World, string) (string, error)
	pattern *regexp.Regexp
	// checkPhase refuses a PHASE that the step's kind of object never has.
	checkPhase func(string) error
	// check finds the faults of the step's table or files without a cluster, for linting.
	check func(*call) error
	run   func(*call) error
}

type role int

const (
	// action changes the cluster, and ends when OLM has settled.
	action role = iota
	// catalogEdit is published together with its neighbours.
	catalogEdit
	// focus changes what later steps refer to.
	focus
	assertion
)

type attachment int

const (
	nothing attachment = iota
	aTable
	aDocString
)

var (
	everyAPI      = cluster.APIs()
	onlyV0        = []cluster.API{cluster.V0}
	onlyV1        = []cluster.API{cluster.V1}
	todaysAPIs    = []cluster.API{cluster.V0, cluster.V1}
	extensionAPIs = []cluster.API{cluster.V1, cluster.April2023, cluster.October2023}
)

// Pattern matches the step's text in the exact words of its phrase. Vocabulary.Wording puts a text into those.
func (s *Step) Pattern() *regexp.Regexp { return s.pattern }

// Asserts reports whether the step is an assertion.
func (s *Step) Asserts() bool { return s.role == assertion }

// TakesMessage reports whether one of the step's arguments is free text.
func (s *Step) TakesMessage() bool {
	return s.pattern.SubexpIndex("TEXT") >= 0 || s.pattern.SubexpIndex("M") >= 0
}

var phraseToken = regexp.MustCompile(`"[^"]*"| ?\[|\]|\b(?:N|KIND|SUBJECT)\b`)

// compile turns a phrase into a pattern with a named group for each argument.
func compile(phrase string) *regexp.Regexp {
	var pattern strings.Builder
	end := 0
	for _, span := range phraseToken.FindAllStringIndex(phrase, -1) {
		pattern.WriteString(regexp.QuoteMeta(phrase[end:span[0]]))
		pattern.WriteString(tokenPattern(phrase[span[0]:span[1]]))
		end = span[1]
	}
	return regexp.MustCompile("^" + pattern.String() + regexp.QuoteMeta(phrase[end:]) + "$")
}

func tokenPattern(token string) string {
	switch token {
	case " [":
		return "(?: "
	case "]":
		return ")?"
	case "N":
		return `(?P<NUMBER>\S+)`
	case "KIND":
		return `(?P<KIND>[A-Z]\w*)`
	case "SUBJECT":
		return `(?P<KIND>subscription|extension|[A-Z]\w*)`
	case `"TEXT"`, `"M"`:
		// Only a namespace can follow these, so they can hold quotes, as OLM's messages do.
		return `"(?P<` + strings.Trim(token, `"`) + `>.*?)"`
	}
	name := strings.Trim(token, `"`)
	if slices.Contains(versionArguments, name) {
		return `(?:"(?P<` + name + `>[^"]*)"|(?P<` + name + `>` + strings.Join(symbolicVersions, "|") + `))`
	}
	return `"(?P<` + argumentName(name) + `>[^"]*)"`
}

// argumentName is the name of a quoted placeholder's group in the pattern.
func argumentName(placeholder string) string {
	if strings.ContainsAny(placeholder, "|,") {
		return "CHOICE"
	}
	return placeholder
}
