package render

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/usertext"
)

// Color is the parameter of an ANSI escape sequence.
type Color string

// The colours.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
)

// Span is a run of text in one colour.
type Span struct {
	color Color
	text  string
}

// On gives a text the colour.
func (c Color) On(text string) Span { return Span{c, text} }

// Printer writes indented lines. All text passes through it, so none can drive a terminal or a CI log.
type Printer struct {
	W     io.Writer
	Color bool
	// whole keeps long lists as they are. Otherwise they are cut short, as suits a terminal.
	whole bool
}

// Capture returns what write writes, without colour or the last line break, and with every list whole.
func Capture(write func(Printer)) string {
	var text strings.Builder
	write(Printer{W: &text, whole: true})
	return strings.Trim(text.String(), "\n")
}

// Line writes one line, whatever the spans hold.
func (p Printer) Line(indent int, spans ...Span) {
	var line strings.Builder
	atStart := true
	for _, span := range spans {
		text := usertext.Printable(span.text)
		// GitHub Actions obeys a line that starts with "::", and "##[" anywhere.
		if atStart && strings.HasPrefix(strings.TrimSpace(text), "::") {
			text = strings.Replace(text, "::", `\::`, 1)
		}
		text = strings.ReplaceAll(text, "##[", `##\[`)
		atStart = atStart && strings.TrimSpace(text) == ""
		if p.Color && span.color != Plain && text != "" {
			text = "\x1b[" + string(span.color) + "m" + text + "\x1b[0m"
		}
		line.WriteString(text)
	}
	fmt.Fprintln(p.W, strings.TrimRight(strings.Repeat(" ", indent)+line.String(), " "))
}

// Block writes texts whose line breaks are meant.
func (p Printer) Block(indent int, color Color, texts ...string) {
	for _, line := range usertext.Lines(texts...) {
		p.Line(indent, color.On(line))
	}
}

// Section writes a blank line, a heading if it has one, and its lines. Without lines it writes nothing.
func (p Printer) Section(indent int, s Section) {
	if len(s.Lines) == 0 {
		return
	}
	p.Line(0)
	if s.Heading != "" {
		p.Line(indent, Faint.On(s.Heading))
	}
	p.Block(indent+2, Plain, p.LinesOf(s)...)
}

// Place is "file:line", or the file alone for line 0.
func Place(file string, line int) string {
	if line == 0 {
		return filepath.ToSlash(file)
	}
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), line)
}

// Rounded is a duration with the digits that matter.
func Rounded(d time.Duration) string {
	switch {
	case d >= time.Minute:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return d.Round(100 * time.Millisecond).String()
	case d >= 10*time.Millisecond:
		return d.Round(time.Millisecond).String()
	}
	return fmt.Sprintf("%.1fms", d.Seconds()*1000)
}
