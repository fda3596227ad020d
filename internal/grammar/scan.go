package grammar

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// part is a word or an argument. As a sentence is parsed, an argument takes in the words that only introduce it:
// `on the "lts" channel` ends as one part.
type part struct {
	// word is in its plain form, and is empty for an argument.
	word string
	// typed is the word as it was written, or for an argument its noun.
	typed string

	value       string
	shape       shape
	preposition string
	noun        string
	tie         tie
	// symbol says that the value is written with no quotes, and guessed that it may be no argument at all.
	symbol, guessed bool
	// split says that a bundle's name stands twice, for its package and for its version.
	split bool
	// slot is set in a phrase.
	slot *slot
}

// tie is how an argument's noun is joined to it.
type tie int

const (
	before tie = iota // subscription "app"
	after             // the "app" subscription
	linked            // the subscription of "app"
)

func (p part) isArgument() bool { return p.word == "" }

func word(typed string) part { return part{word: plain(typed), typed: typed} }

func argument(value string) part { return part{value: value, shape: shapeOf(value)} }

// scan cuts a text into words and arguments. What is inside quotes stays as it is.
func scan(text string) []part {
	var parts []part
	for text = strings.TrimSuffix(text, "."); len(parts) <= longestText; {
		if text = strings.TrimLeft(text, " ,"); text == "" {
			break
		}
		if end := closingQuote(text); end > 0 {
			parts = append(parts, argument(text[1:end]))
			text = strings.TrimPrefix(text[end+1:], "'s")
			continue
		}
		end := strings.IndexAny(text, " ,")
		if end < 0 {
			end = len(text)
		}
		if end == len(text) && end > 1 && text[end-1] == ':' {
			end--
		}
		parts, text = append(parts, unquoted(text[:end])...), text[end:]
	}
	return parts
}

// closingQuote finds the end of the argument that starts a text, or returns 0. Quotes may nest, as in OLM's messages.
func closingQuote(text string) int {
	quote := text[0]
	if !strings.ContainsRune("\"'`", rune(quote)) {
		return 0
	}
	depth := 1
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] != quote || text[i-1] == '\\':
		case text[i-1] == ' ' && i+1 < len(text) && text[i+1] != ' ':
			depth++
		case depth > 1:
			depth--
		default:
			return i
		}
	}
	return 0
}

// unquoted takes for an argument only what no word could be.
func unquoted(typed string) []part {
	if shapeOf(typed) != aName {
		return []part{argument(typed)}
	}
	if number := slices.Index(numbers, typed); number >= 0 {
		return []part{argument(strconv.Itoa(number))}
	}
	if verb, ok := strings.CutSuffix(typed, "n't"); ok && verb != "" {
		return []part{word(verb), word("not")}
	}
	return []part{word(typed)}
}

// plain is a word in lower case, without the "s" of a plural or a third person, and as its first synonym.
func plain(typed string) string {
	w := strings.ToLower(typed)
	if same, ok := synonyms[w]; ok {
		return same
	}
	switch {
	case len(w) <= 3 || strings.HasSuffix(w, "ss") || strings.HasSuffix(w, "us"):
	case strings.HasSuffix(w, "ies"):
		w = strings.TrimSuffix(w, "ies") + "y"
	case strings.HasSuffix(w, "ches") || strings.HasSuffix(w, "shes"):
		w = strings.TrimSuffix(w, "es")
	default:
		w = strings.TrimSuffix(w, "s")
	}
	if same, ok := synonyms[w]; ok {
		return same
	}
	return w
}

func isCapitalized(typed string) bool {
	return len(typed) > 1 && unicode.IsUpper(rune(typed[0]))
}

// set is a set of plain words.
type set map[string]bool

func setOf(words string) set {
	s := set{}
	for w := range strings.FieldsSeq(words) {
		s[plain(w)] = true
	}
	return s
}
