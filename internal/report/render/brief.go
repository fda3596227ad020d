package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Messages have their lists whole, and so has every format but "text", which cuts them short here.

// listEnd is how many items are kept at each end of a list.
const listEnd = 3

// longList matches nine or more words as english.And joins them, or as a path.
var longList = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s,]+, ){7,}[^\s,]+ and [^\s,]+|(\S+ -> ){8,}\S+`)
})

// Brief keeps both ends of each long list in the texts.
func (p Printer) Brief(texts ...string) []string {
	if p.whole {
		return texts
	}
	brief := make([]string, len(texts))
	for i, text := range texts {
		brief[i] = longList().ReplaceAllStringFunc(text, func(list string) string {
			separator, last := ", ", listEnd-1 // The two items around "and" stay together.
			if strings.Contains(list, " -> ") {
				separator, last = " -> ", listEnd
			}
			items := strings.Split(list, separator)
			return strings.Join(slices.Replace(items, listEnd, len(items)-last, fmt.Sprintf("(%d more)", len(items)-listEnd-last)), separator)
		})
	}
	return brief
}

// LinesOf returns a section's lines. If it says how many to show, those are made brief too.
func (p Printer) LinesOf(s Section) []string {
	if p.whole || s.Most == 0 {
		return s.Lines
	}
	if end := len(s.Lines) - s.Last; end > s.Most {
		s.Lines = slices.Concat(s.Lines[:s.Most], []string{fmt.Sprintf("and %d more, which --format markdown lists", end-s.Most)}, s.Lines[end:])
	}
	return p.Brief(s.Lines...)
}
