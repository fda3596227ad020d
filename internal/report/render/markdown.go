package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
)

// markup matches the characters that Markdown, or GitHub's dialect of it, could act on within a line.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#@$]")

// Inline is a text as Markdown has to write it within a line.
func Inline(text string) string { return markup.ReplaceAllString(usertext.Printable(text), `\$0`) }

// Fenced is a Markdown code block, which none of its lines can end.
func Fenced(language string, lines ...string) string {
	text, fence := usertext.PrintableLines(lines...), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + "\n" + fence
}

func writeMarkdown(w io.Writer, r *Report) error {
	fmt.Fprintf(w, "# %s\n\n**%s**\n", Inline(r.Title), Inline(r.Summary))
	for _, s := range r.sections() {
		if s.table != nil {
			s.table.writeMarkdown(w)
		} else if _, err := fmt.Fprintf(w, "\n## %s\n\n%s\n", Inline(s.Heading), Fenced("text", s.Lines...)); err != nil {
			return err
		}
	}
	return nil
}

// sections is the report as texts under headings: what was asked, the warnings, each entry that has a text, and the appendix.
func (r *Report) sections() []Section {
	sections := []Section{{Heading: "Asked", Lines: r.Asked.Lines()}, {Heading: "Warnings", Lines: linesOf(r.Warnings)}}
	for _, t := range r.Tables {
		sections = append(sections, t.Section())
	}
	for _, e := range r.Entries {
		if heading := e.title(); e.Text != "" {
			if r.Tests && e.Status == Failed {
				heading = "Failed: " + heading
			}
			sections = append(sections, Section{Heading: heading, Lines: []string{e.Text}})
		}
	}
	return slices.DeleteFunc(append(sections, r.Appendix...), func(s Section) bool { return len(s.Lines) == 0 })
}
