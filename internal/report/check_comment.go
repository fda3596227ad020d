package report

import (
	"fmt"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report/render"
)

// These keep a comment under the 65,536 characters above which GitHub refuses it.
const (
	commentBudget    = 60_000
	mostUnchecked    = 20
	longestUnchecked = 1000
)

// comment is Markdown for a pull request. Errors stand open, and all else is folded.
func (r *Check) comment() string {
	var blocks []string
	if r.Error != "" {
		blocks = append(blocks, render.Fenced("text", r.Error))
	}
	for _, c := range r.Causes {
		blocks = append(blocks, c.comment())
	}
	// These come last, but take their room first: a comment must not hide what was left out.
	var ending []string
	if len(r.Unchecked) > 0 {
		list := "**Not checked**\n"
		for _, line := range r.Unchecked[:min(len(r.Unchecked), mostUnchecked)] {
			list += fmt.Sprintf("\n- %.*s", longestUnchecked, render.Inline(line))
		}
		if more := len(r.Unchecked) - mostUnchecked; more > 0 {
			list += fmt.Sprintf("\n- and %d more, which the other formats list", more)
		}
		ending = append(ending, list)
	}
	if asked := r.Asked.Lines(); len(asked) > 0 {
		ending = append(ending, folded("Asked", render.Fenced("text", asked...)))
	}
	kept := []string{"## " + render.Inline(r.Title), "**" + render.Inline(r.summary()) + "**"}
	room := commentBudget - len(strings.Join(kept, "")) - len(strings.Join(ending, ""))
	for i, block := range blocks {
		if room -= len(block) + len("\n\n"); room < 0 {
			kept = append(kept, english.Count(len(blocks)-i, "more finding")+" did not fit in a comment. The other formats have them all.")
			break
		}
		kept = append(kept, block)
	}
	return strings.Join(append(kept, ending...), "\n\n") + "\n"
}

func (c Cause) comment() string {
	head := fmt.Sprintf("### %s: %s\n\n%s", c.Severity(), render.Inline(c.name()), render.Inline(strings.TrimPrefix(c.Cases[0].place()+"; ", "; ")+c.Scope))
	var body []string
	if text := render.Capture(func(p render.Printer) {
		for _, section := range c.sections() {
			p.Section(0, section)
		}
	}); text != "" {
		body = append(body, render.Fenced("text", text))
	}
	for i, fix := range c.fixes() {
		if diff := render.Fenced("diff", fix); i == 0 {
			body = append(body, fixHeading, diff)
		} else {
			body = append(body, folded("The same in another file", diff))
		}
	}
	if c.Severity() == SeverityWarning && len(body) > 0 {
		body = []string{folded("Details", strings.Join(body, "\n\n"))}
	}
	return strings.Join(append([]string{head}, body...), "\n\n")
}

func folded(title, markdown string) string {
	return "<details><summary>" + title + "</summary>\n\n" + markdown + "\n\n</details>"
}
