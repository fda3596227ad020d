// Package released knows the steps of the first release. Any other text was then free for a program's own step, or for
// prose, and a file that used it so has to go on working.
package released

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

// phrases are in the notation of docs/steps.md. The list never changes.
//
//go:embed phrases.txt
var phrases string

// Phrases lists them.
func Phrases() []string { return strings.Split(strings.TrimSpace(phrases), "\n") }

var token = regexp.MustCompile(`"[^"]*"| \[|\]|\b(?:N|KIND|SUBJECT)\b`)

var anyPhrase = sync.OnceValue(func() *regexp.Regexp {
	patterns := map[string]string{
		" [": `(?: `, "]": `)?`, "N": `\S+`, "KIND": `[A-Z]\w*`, "SUBJECT": `(?:subscription|extension|[A-Z]\w*)`, `"TEXT"`: `".*"`, `"M"`: `".*"`,
	}
	all := token.ReplaceAllStringFunc(strings.Join(Phrases(), "|"), func(token string) string {
		if pattern, ok := patterns[token]; ok {
			return pattern
		}
		return `"[^"]*"`
	})
	return regexp.MustCompile("^(?:" + all + ")$")
})

// IsStep reports whether a text was one of those steps.
func IsStep(text string) bool { return anyPhrase().MatchString(text) }
