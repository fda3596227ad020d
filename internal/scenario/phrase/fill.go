package phrase

import (
	"regexp"
	"strings"
)

type (
	// Of1 is a phrase with one argument. One with none is a plain string.
	Of1 string
	// Of2 has two.
	Of2 string
	// Of3 has three.
	Of3 string
	// Of4 has four.
	Of4 string
	// Of5 has five.
	Of5 string
	// OfSubscription has the clauses of a Subscription.
	OfSubscription string
	// OfExtension has the clauses of a ClusterExtension.
	OfExtension string
)

// With returns the step's text.
func (p Of1) With(a string) string { return fill(p, a) }

// With returns the step's text.
func (p Of2) With(a, b string) string { return fill(p, a, b) }

// With returns the step's text.
func (p Of3) With(a, b, c string) string { return fill(p, a, b, c) }

// With returns the step's text.
func (p Of4) With(a, b, c, d string) string { return fill(p, a, b, c, d) }

// With returns the step's text.
func (p Of5) With(a, b, c, d, e string) string { return fill(p, a, b, c, d, e) }

// With returns the step's text.
func (p OfSubscription) With(pkg, channel, catalog, start string, manual bool) string {
	if manual {
		return fill(p, pkg, channel, catalog, start, "manual")
	}
	return fill(p, pkg, channel, catalog, start, "")
}

// With returns the step's text.
func (p OfExtension) With(pkg, name, versions, channels, catalog, policy string) string {
	return fill(p, pkg, name, versions, channels, catalog, policy)
}

var (
	// slot is an optional clause, a quoted argument or a bare one.
	slot = regexp.MustCompile(` \[[^\]]*\]|"[^"]*"|\b(?:N|KIND|SUBJECT)\b`)
	// escaper keeps users' text on its line, and its backslash from being read as the escape of a quote.
	escaper = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", `\"`, `\\"`)
)

func fill[P ~string](phrase P, args ...string) string {
	return slot.ReplaceAllStringFunc(string(phrase), func(written string) (arg string) {
		switch arg, args = args[0], args[1:]; {
		case written[0] == '"':
			return `"` + escaper.Replace(arg) + `"`
		case written[0] == ' ' && arg != "":
			return " " + fill(strings.Trim(written, " []"), arg)
		default:
			return arg
		}
	})
}
