package usertext

import (
	"strconv"
	"strings"
	"unicode"
)

// Lines splits texts at their line breaks, LF or CRLF. Those at the end of a text make no empty line.
func Lines(texts ...string) []string {
	var lines []string
	for _, text := range texts {
		for line := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\n") {
			lines = append(lines, strings.TrimSuffix(line, "\r"))
		}
	}
	return lines
}

// Printable spells out the characters that would move the cursor, break the line or reorder it.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		if isControl(r) {
			spelled.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

// PrintableLines is Printable for texts whose line breaks are meant.
func PrintableLines(texts ...string) string {
	lines := Lines(texts...)
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
