package reports

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Style is how the text format looks. Trace adds every step of every scenario, with its transitions.
type Style struct{ Color, Trace bool }

// StyleFor has colour if w is a terminal and NO_COLOR is empty.
func StyleFor(w io.Writer) Style {
	return Style{Color: os.Getenv("NO_COLOR") == "" && isTerminal(w)}
}

// isTerminal says whether w understands escape sequences. Windows' old console does not; Windows Terminal does.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" {
		return false
	}
	return term.IsTerminal(int(file.Fd()))
}

// color is the parameter of an ANSI escape sequence.
type color string

const (
	plain  color = ""
	bold   color = "1"
	faint  color = "2"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
)

func (s Status) color() color {
	switch s {
	case Passed:
		return green
	case Failed:
		return red
	}
	return yellow
}

// span is a run of text in one colour.
type span struct {
	color color
	text  string
}

// printer writes indented lines. All text passes through it, so none can drive a terminal or a CI log.
type printer struct {
	w     io.Writer
	color bool
}

// WriteMessage writes a text that may quote users' files, with the care that reports take.
func WriteMessage(w io.Writer, text string) { printer{w: w}.block(0, plain, text) }

// line writes one line, whatever the spans hold.
func (p printer) line(indent int, spans ...span) {
	var line strings.Builder
	atStart := true
	for _, span := range spans {
		text := printable(span.text)
		// GitHub Actions obeys a line that starts with "::", and "##[" anywhere.
		if atStart && strings.HasPrefix(strings.TrimSpace(text), "::") {
			text = strings.Replace(text, "::", `\::`, 1)
		}
		text = strings.ReplaceAll(text, "##[", `##\[`)
		atStart = atStart && strings.TrimSpace(text) == ""
		if p.color && span.color != plain && text != "" {
			text = "\x1b[" + string(span.color) + "m" + text + "\x1b[0m"
		}
		line.WriteString(text)
	}
	fmt.Fprintln(p.w, strings.TrimRight(strings.Repeat(" ", indent)+line.String(), " "))
}

// block writes texts whose line breaks are meant.
func (p printer) block(indent int, color color, texts ...string) {
	for _, line := range splitLines(texts...) {
		p.line(indent, span{color, line})
	}
}

// section writes a blank line, a heading and its lines, if there are any.
func (p printer) section(indent int, heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.line(0)
	p.line(indent, span{faint, heading})
	p.block(indent+2, plain, lines...)
}

func splitLines(texts ...string) []string {
	var lines []string
	for _, text := range texts {
		for line := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\n") {
			lines = append(lines, strings.TrimSuffix(line, "\r"))
		}
	}
	return lines
}

// printable spells out the characters that would move the cursor, break the line or reorder it.
func printable(text string) string {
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

// printableLines is printable for texts whose line breaks are meant.
func printableLines(texts ...string) string {
	lines := splitLines(texts...)
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
