package feature

import (
	"iter"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	gherkin "github.com/cucumber/gherkin/go/v42"
)

// plain undoes typography: curly quotes, odd spaces and invisible characters.
func plain(line string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("“”„‟«»″＂", r):
			return '"'
		case strings.ContainsRune("‘’‚", r):
			return '\''
		case unicode.Is(unicode.Cf, r):
			return -1
		default:
			return r
		}
	}, line)), " ")
}

// listMarker is a bullet, a number, a tick box, or Markdown's emphasis, or several of those.
var listMarker = regexp.MustCompile(`^(?:\[[xX]\]|[^\pL\pN"'` + "`" + `]|(?i:step )?\pN+|[a-zA-Z][.)] |[ivx]+[.)] )+`)

func cutMarker(line string) (marker, rest string) {
	marker = listMarker.FindString(line)
	return strings.TrimSpace(marker), line[len(marker):]
}

// everyKeyword has the step keywords of all Gherkin's languages. Most end in a space; those of Chinese, say, do not.
var everyKeyword = sync.OnceValue(func() []string {
	var keywords []string
	dialects := gherkin.DialectsBuiltin()
	// The library has no list of its languages but the keys of this map.
	for _, language := range reflect.ValueOf(dialects).MapKeys() {
		keywords = append(keywords, dialects.GetDialect(language.String()).StepKeywords()...)
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
})

var filler = regexp.MustCompile(`(?i)^(?:that|then|when|given) `)

// afterKeywords yields each keyword that a text starts with in any letter case, as it is written, and what follows it.
func afterKeywords(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, keyword := range everyKeyword() {
			word := strings.TrimSpace(keyword)
			if len(text) < len(word) || !strings.EqualFold(text[:len(word)], word) {
				continue
			}
			rest := strings.TrimLeft(text[len(word):], "*_:,- ")
			if word != keyword && len(rest) == len(text)-len(word) {
				continue // The keyword is only the start of a longer word.
			}
			if !yield(text[:len(word)], filler.ReplaceAllString(rest, "")) {
				return
			}
		}
	}
}
