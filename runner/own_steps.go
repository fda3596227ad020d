package runner

import (
	"regexp"
	"strings"

	"github.com/cucumber/godog"
	"github.com/cucumber/godog/colors"

	"github.com/olmspec/olmspec/steps"
)

// vocabulary returns the steps of the dialect. A text that one of the user's own steps matches stays theirs, though a
// newer step of ours matches it too, or it could be reworded into one.
func (o *Options) vocabulary() (*steps.Vocabulary, error) {
	vocabulary, err := steps.Dialect(o.Dialect)
	if err != nil || o.Steps == nil {
		return vocabulary, err
	}
	return vocabulary.Beside(patternsOf(o.Steps)), nil
}

// patternsOf reads godog's listing of step definitions, "PATTERN # PLACE", since it has no other way to tell them.
func patternsOf(register func(*godog.ScenarioContext)) []*regexp.Regexp {
	var listing strings.Builder
	godog.TestSuite{
		ScenarioInitializer: register,
		Options:             &godog.Options{ShowStepDefinitions: true, Format: "progress", Output: colors.Uncolored(&listing)},
	}.Run()
	var patterns []*regexp.Regexp
	for line := range strings.Lines(listing.String()) {
		if end := strings.LastIndex(line, " # "); end >= 0 {
			if pattern, err := regexp.Compile(strings.TrimRight(line[:end], " ")); err == nil {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}
