// Package variables fills in the ${NAME}s that a user gives values with --set.
package variables

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Values are the user's own variables: what each ${NAME} stands for.
type Values map[string]string

// Pattern matches ${NAME} and ${NAME:DETAIL}, with a group for each part.
var Pattern = regexp.MustCompile(`\$\{(\w+)(?::([^}]*))?\}`)

var valueName = regexp.MustCompile(`^\w+$`)

func isBuiltIn(name string) bool { return name == "NAMESPACE" || name == "IMAGE" }

// Names are in order.
func (v Values) Names() []string { return slices.Sorted(maps.Keys(v)) }

// Check refuses a name that no variable could have, and a value that would break out of its line in a doc string.
func (v Values) Check() error {
	for _, name := range v.Names() {
		switch {
		case !valueName.MatchString(name):
			return fmt.Errorf("%q cannot name a variable: use letters, digits and _", name)
		case isBuiltIn(name):
			return fmt.Errorf("${%s} is olmspec's own variable, and cannot be set", name)
		case strings.ContainsAny(v[name], "\r\n"):
			return fmt.Errorf("the value of ${%s} has a line break", name)
		}
	}
	return nil
}

// Before returns an expander that fills in the values, and leaves the text around them to expand. A value is never
// expanded in its turn.
func (v Values) Before(expand func(string) (string, error)) func(string) (string, error) {
	if len(v) == 0 {
		return expand
	}
	return func(text string) (string, error) {
		var filled strings.Builder
		end := 0
		for _, span := range Pattern.FindAllStringSubmatchIndex(text, -1) {
			value, isSet := v[text[span[2]:span[3]]]
			if !isSet || span[4] >= 0 {
				continue
			}
			between, err := expand(text[end:span[0]])
			if err != nil {
				return "", err
			}
			filled.WriteString(between + value)
			end = span[1]
		}
		rest, err := expand(text[end:])
		return filled.String() + rest, err
	}
}

// CheckSet finds the first variable of a text that has no value.
func (v Values) CheckSet(text string) error {
	if !strings.Contains(text, "${") {
		return nil
	}
	for _, parts := range Pattern.FindAllStringSubmatch(text, -1) {
		written, name := parts[0], parts[1]
		if _, isSet := v[name]; isBuiltIn(name) || isSet && written == "${"+name+"}" {
			continue
		}
		if meant, found := suggest.Nearest(name, append(v.Names(), "NAMESPACE")); found {
			return fmt.Errorf("%s is not set; did you mean %q?", written, meant)
		}
		return fmt.Errorf("%s is not set; give it a value with --set %s=VALUE", written, name)
	}
	return nil
}
