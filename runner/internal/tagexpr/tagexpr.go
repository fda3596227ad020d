// Package tagexpr evaluates Cucumber's tag expressions. They have the grammar of Go's build constraints in other
// words, so that parser does the work.
package tagexpr

import (
	"fmt"
	"go/build/constraint"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var token = regexp.MustCompile(`[()]|(?:\\.|[^\s()\\])+`)

// Parse returns a test of a scenario's tags. The empty expression passes all.
func Parse(expression string) (func(tags []string) bool, error) {
	var named, words []string
	for _, word := range token.FindAllString(expression, -1) {
		switch word {
		case "(", ")":
		case "and":
			word = "&&"
		case "or":
			word = "||"
		case "not":
			// Go refuses a double negation, so two cancel out here.
			if last := len(words) - 1; last >= 0 && words[last] == "!" {
				words = words[:last]
				continue
			}
			word = "!"
		default:
			if !strings.HasPrefix(word, "@") || strings.Contains(word, ",") {
				return nil, fmt.Errorf(`bad tag expression %q: %q is not a tag; join tags such as @smoke with "and", "or", "not" and brackets`, expression, word)
			}
			named = append(named, strings.ReplaceAll(word, `\`, ""))
			word = strconv.Itoa(len(named) - 1)
		}
		words = append(words, word)
	}
	if strings.TrimSpace(expression) == "" {
		return func([]string) bool { return true }, nil
	}
	parsed, err := constraint.Parse("//go:build " + strings.Join(words, " "))
	if err != nil {
		return nil, fmt.Errorf(`bad tag expression %q: a tag, a bracket, an "and" or an "or" is missing`, expression)
	}
	return func(tags []string) bool {
		return parsed.Eval(func(number string) bool {
			i, _ := strconv.Atoi(number)
			return slices.Contains(tags, named[i])
		})
	}, nil
}
