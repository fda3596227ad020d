// Package shell writes commands for people to paste.
package shell

import (
	"regexp"
	"strings"
)

// Word quotes text, if it has to, so that a POSIX shell takes it as one word.
func Word(text string) string {
	if plain, _ := regexp.MatchString(`^\w[\w./:@=-]*$`, text); plain {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
